#include "report/run_report.hpp"

#include "base/text.hpp"

namespace arcbatt::report {
namespace {

std::vector<ProfileRow> solver_rows(const io::RunResult& result) {
  std::vector<ProfileRow> rows;
  rows.reserve(result.solvers.size());
  for (std::size_t i = 0; i < result.solvers.size(); ++i) {
    const io::SolverTotals& totals = result.totals[i];
    rows.push_back({result.solvers[i].label, totals.evaluations, to_seconds(totals.nanoseconds)});
  }
  return rows;
}

/// The first of the solvers that a differ scores highest on a task.
struct BestByDiffer {
  std::size_t solver = 0;
  double score = 0;  ///< The mean over the demos.
};

BestByDiffer favourite_of(const io::Run& run, const engine::TaskRecord& record,
                          std::size_t differ) {
  const std::size_t differs = run.result.differs.size();
  const std::size_t demos = run.set.tasks[record.task].demos.size();
  BestByDiffer best;
  for (std::size_t solver = 0; solver * demos < record.matrix.size(); ++solver) {
    double sum = 0;
    for (std::size_t demo = 0; demo < demos; ++demo) {
      sum += record.differ_scores[(solver * demos + demo) * differs + differ];
    }
    const double score = sum / static_cast<double>(demos);
    if (score > best.score) best = {solver, score};
  }
  return best;
}

std::string differs_text(const io::Run& run) {
  std::string text;
  for (std::size_t differ = 0; differ < run.result.differs.size(); ++differ) {
    double sum = 0;
    for (const engine::TaskRecord& record : run.result.records) {
      sum += favourite_of(run, record, differ).score;
    }
    text.append("Differ   ")
        .append(run.result.differs[differ])
        .append(" gives a task's best solver ");
    text.append(fixed(sum / static_cast<double>(run.set.tasks.size()), 1)).append(" on average\n");
  }
  return text;
}

void add_differs(io::JsonWriter& json, const io::Run& run) {
  if (run.result.differs.empty()) return;
  json.key("differs").begin_list();
  for (std::size_t differ = 0; differ < run.result.differs.size(); ++differ) {
    json.begin_object().key("name").text(run.result.differs[differ]).key("best").begin_object();
    for (const engine::TaskRecord& record : run.result.records) {
      const BestByDiffer best = favourite_of(run, record, differ);
      json.key(run.set.tasks[record.task].id).begin_object();
      json.key("solver").text(run.result.solvers[best.solver].label);
      json.key("score").number(best.score).end_object();
    }
    json.end_object().end_object();
  }
  json.end_list();
}

std::string summary_text(const io::Run& run, const io::RunTimes& times) {
  const io::RunSummary& summary = run.summary;
  std::string text = "Fitted   " + with_commas(summary.fitted) + " of " +
                     count_of(run.set.tasks.size(), "task") + " with " +
                     count_of(run.result.solvers.size(), "solver") + "\n";
  text += score_text(summary.board, run.set.tasks.size()) + differs_text(run);
  text += "Work     " + count_of(summary.attempts, "attempt") + " and " +
          count_of(summary.evaluations, "evaluation") + " in " + duration_text(times.total);
  if (summary.failed_attempts > 0) {
    text += "; in " + count_of(summary.failed_attempts, "attempt") + " the solver did not apply";
  }
  text += "\n";
  if (summary.over_budget_attempts > 0) {
    text += "Limits   " + count_of(summary.over_budget_attempts, "attempt") + " over budget";
    if (!summary.first_over_budget.empty())
      text += ", the first being " + summary.first_over_budget;
    text += "\n";
  }
  if (summary.timed_out > 0) {
    text += "Limits   " + count_of(summary.timed_out, "task") + " timed out\n";
  }
  text += progress_text(run.provenance.course, run.set);
  return text + devices_text(run.result.effort.ranks) + "Digest   " + summary.digest + "\n";
}

void add_fits(io::JsonWriter& json, const io::Run& run) {
  json.key("fits").begin_object();
  for (const engine::TaskRecord& record : run.result.records) {
    if (record.solver < 0) continue;
    json.key(run.set.tasks[record.task].id).text(run.result.solvers[record.solver].label);
  }
  json.end_object();
}

}  // namespace

std::string run_text(const io::Run& run, const io::RunTimes& times, const Detail& detail) {
  const io::RunResult& result = run.result;
  std::string text = summary_text(run, times);
  if (detail.timing) text += effort_text(result.effort, times);
  if (detail.profile) text += profile_text(solver_rows(result), result.effort.statistics);
  return text;
}

std::string run_json(const io::Run& run, const io::RunTimes& times, const Detail& detail) {
  const io::RunSummary& summary = run.summary;
  const io::RunResult& result = run.result;
  io::JsonWriter json;
  json.key("tasks").count(run.set.tasks.size()).key("fitted").count(summary.fitted);
  add_score(json, summary.board);
  json.key("evaluations").count(summary.evaluations);
  json.key("seconds").number(times.total).key("digest").text(summary.digest);
  json.key("solvers").count(result.solvers.size()).key("attempts").count(summary.attempts);
  json.key("failed_attempts").count(summary.failed_attempts);
  json.key("over_budget_attempts").count(summary.over_budget_attempts);
  json.key("timed_out").count(summary.timed_out).key("write_seconds").number(times.writing);
  json.key("data_hash").text(summary.data_hash).key("seed").count(run.provenance.seed);
  json.key("version").text(run.provenance.version);
  add_fits(json, run);
  add_differs(json, run);
  add_progress(json, run.provenance.course, run.set);
  add_effort(json, result.effort);
  if (detail.profile) add_profile(json, solver_rows(result), result.effort.statistics);
  return json.finish();
}

}  // namespace arcbatt::report
