#include "report/check_report.hpp"

#include <algorithm>

#include "base/text.hpp"

namespace arcbatt::report {
namespace {

std::vector<ProfileRow> solver_rows(const jobs::CheckResult& result) {
  std::vector<ProfileRow> rows;
  for (const jobs::Checked& one : result.checked) {
    if (one.grids > 0) rows.push_back({one.solver, one.grids, one.verdict.seconds});
  }
  return rows;
}

/// The lines under a failure's first.
std::string other_pairs_text(const engine::Verdict& verdict) {
  const std::string indent(6, ' ');
  std::string text;
  for (const std::string& why : verdict.more_why) text.append(indent).append(why) += '\n';
  std::size_t count = 0;
  std::string all;
  for (const auto& [list, first, last] : verdict.bad_pairs) {
    count += last - first + 1;
    all.append(all.empty() ? "" : ", ").append(list).append(" ").append(std::to_string(first));
    if (last > first) all.append(" to ").append(std::to_string(last));
  }
  if (count > 1 + verdict.more_why.size()) {
    text += indent + count_of(count, "pair") + " fail: " + all + "\n";
  }
  if (verdict.untried > 0)
    text += indent + count_of(verdict.untried, "later pair") + " not tried\n";
  return text;
}

void add_failures(io::JsonWriter& json, const jobs::CheckResult& result) {
  json.key("failed").begin_list();
  for (const jobs::Checked& one : result.checked) {
    if (!one.verdict.passed) json.text(one.task_id);
  }
  json.end_list().key("failures").begin_list();
  for (const jobs::Checked& one : result.checked) {
    if (one.verdict.passed) continue;
    json.begin_object().key("task").text(one.task_id).key("solver").text(one.solver);
    json.key("why").text(one.verdict.why).key("pairs").begin_list();
    for (const auto& [list, first, last] : one.verdict.bad_pairs) {
      for (std::size_t n = first; n <= last; ++n) json.text(list + " " + std::to_string(n));
    }
    json.end_list().key("untried").count(one.verdict.untried).end_object();
  }
  json.end_list();
}

}  // namespace

std::string check_text(const jobs::CheckResult& result, const Detail& detail, bool quiet) {
  std::string text;
  double seconds = 0;
  for (const jobs::Checked& one : result.checked) {
    seconds += one.verdict.seconds;
    if (!one.verdict.passed) {
      text += "FAIL  " + one.solver + " on " + one.task_id + ": " + one.verdict.why + "\n";
      text += other_pairs_text(one.verdict);
    } else if (!quiet) {
      text += "ok    " + one.solver + "  " + duration_text(one.verdict.seconds) + "\n";
    }
  }
  text += with_commas(result.checked.size() - result.failed) + " passed, " +
          with_commas(result.failed) + " failed";
  if (result.skipped > 0) text += ", " + with_commas(result.skipped) + " skipped (task not given)";
  text += "; solvers took " + duration_text(seconds) + " on " +
          device_text(result.device, result.isa, "") + "\n";
  if (detail.timing) text += timing_text(result.statistics, result.lowering);
  if (detail.profile) text += profile_text(solver_rows(result), result.statistics);
  return text;
}

std::string check_json(const jobs::CheckResult& result, const Detail& detail) {
  io::JsonWriter json;
  json.key("passed").count(result.checked.size() - result.failed);
  add_failures(json, result);
  json.key("skipped").count(result.skipped);
  std::map<std::string, double> seconds;
  for (const jobs::Checked& one : result.checked) {
    if (one.grids > 0) seconds[one.task_id] += one.verdict.seconds;
  }
  json.key("solver_seconds").begin_object();
  for (const auto& [id, time] : seconds) json.key(id).number(time);
  json.end_object().key("isa").text(result.isa).key("device").text(result.device);
  json.key("device_note").text(result.device_note);
  add_statistics(json, result.statistics);
  add_lowering(json, result.lowering);
  if (detail.profile) add_profile(json, solver_rows(result), result.statistics);
  return json.finish();
}

}  // namespace arcbatt::report
