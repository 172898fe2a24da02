#include "io/run_report.hpp"

#include <map>

#include "io/measures.hpp"
#include "io/text.hpp"
#include "io/text_table.hpp"

namespace arcbatt::io {
namespace {

std::vector<ProfileRow> solver_rows(const RunResult& result) {
  std::vector<ProfileRow> rows;
  rows.reserve(result.solvers.size());
  for (std::size_t i = 0; i < result.solvers.size(); ++i) {
    const SolverTotals& totals = result.totals[i];
    rows.push_back({result.solvers[i].label, totals.evaluations, to_seconds(totals.nanoseconds)});
  }
  return rows;
}

std::string score_text(const Run& run) {
  const arc::Scoreboard& board = run.summary.board;
  const std::size_t tasks = run.set.tasks.size();
  std::string text = fixed(board.score, 2) + " of " + with_commas(tasks) + " (" +
                     fixed(100 * board.score / static_cast<double>(tasks), 1) +
                     "%): " + with_commas(board.outputs_right) + " of " +
                     count_of(board.outputs, "output") + " right, " +
                     count_of(board.tasks_right, "task") + " wholly right";
  if (board.tasks_unknown > 0) {
    text += "; solutions unknown for " + count_of(board.tasks_unknown, "task");
  }
  return text;
}

/// A line for each distinct device, with how many ranks use it.
std::string devices_text(const std::vector<RankReport>& ranks) {
  std::map<std::string, std::uint64_t> counts;
  for (const RankReport& rank : ranks)
    ++counts[device_text(rank.device, rank.isa, rank.device_note)];
  std::string text;
  for (const auto& [device, count] : counts) {
    text += "Device   " + count_of(count, "rank") + " on " + device + "\n";
  }
  return text;
}

std::string summary_text(const Run& run, const RunTimes& times) {
  const RunSummary& summary = run.summary;
  std::string text = "Fitted   " + with_commas(summary.fitted) + " of " +
                     count_of(run.set.tasks.size(), "task") + " with " +
                     count_of(run.result.solvers.size(), "solver") + "\n";
  text += "Score    " + score_text(run) + "\n";
  text += "Work     " + count_of(summary.attempts, "attempt") + " and " +
          count_of(summary.evaluations, "evaluation") + " in " + duration_text(times.total);
  if (summary.failed_attempts > 0) {
    text += "; in " + count_of(summary.failed_attempts, "attempt") + " the solver did not apply";
  }
  text += "\n";
  if (summary.over_budget_attempts > 0) {
    text += "Limits   " + count_of(summary.over_budget_attempts, "attempt") +
            " over budget, the first being " + summary.first_over_budget + "\n";
  }
  if (summary.timed_out > 0) {
    text += "Limits   " + count_of(summary.timed_out, "task") + " timed out\n";
  }
  return text + devices_text(run.result.ranks) + "Digest   " + summary.digest + "\n";
}

std::string phases_text(const std::vector<RankReport>& ranks, const RunTimes& times) {
  TextTable table("rlrrrrrrr", {"rank", "device", "tasks", "start-up", "load", "work", "wait",
                                "gather", "write"});
  for (const RankReport& rank : ranks) {
    std::vector cells{std::to_string(rank.rank), rank.device, with_commas(rank.tasks)};
    for (const Phase& phase : kPhases) cells.push_back(duration_text(rank.phases.*phase.second));
    if (rank.rank == 0) cells.push_back(duration_text(times.writing));
    table.add(std::move(cells));
  }
  return "\n" + table.text();
}

void add_ranks(JsonWriter& json, const std::vector<RankReport>& ranks) {
  json.key("ranks").begin_list();
  for (const RankReport& rank : ranks) {
    add_rank_identity(json.begin_object(), rank);
    json.key("tasks").count(rank.tasks);
    for (const auto& [name, phase] : kPhases) json.key(name).number(rank.phases.*phase);
    add_statistics(json, rank.statistics);
    json.end_object();
  }
  json.end_list();
}

void add_fits(JsonWriter& json, const Run& run) {
  json.key("fits").begin_object();
  for (const engine::TaskRecord& record : run.result.records) {
    if (record.solver < 0) continue;
    json.key(run.set.tasks[record.task].id).text(run.result.solvers[record.solver].label);
  }
  json.end_object();
}

}  // namespace

std::string run_text(const Run& run, const RunTimes& times, const Detail& detail) {
  const RunResult& result = run.result;
  std::string text = summary_text(run, times);
  if (detail.timing) {
    text += phases_text(result.ranks, times) + timing_text(result.statistics, result.lowering);
  }
  if (detail.profile) text += profile_text(solver_rows(result), result.statistics);
  return text;
}

std::string run_json(const Run& run, const RunTimes& times, const Detail& detail) {
  const RunSummary& summary = run.summary;
  const RunResult& result = run.result;
  JsonWriter json;
  json.key("tasks").count(run.set.tasks.size()).key("fitted").count(summary.fitted);
  json.key("score").number(summary.board.score).key("evaluations").count(summary.evaluations);
  json.key("seconds").number(times.total).key("digest").text(summary.digest);
  json.key("solvers").count(result.solvers.size()).key("attempts").count(summary.attempts);
  json.key("failed_attempts").count(summary.failed_attempts);
  json.key("over_budget_attempts").count(summary.over_budget_attempts);
  json.key("outputs").count(summary.board.outputs);
  json.key("outputs_right").count(summary.board.outputs_right);
  json.key("tasks_right").count(summary.board.tasks_right);
  json.key("tasks_unknown").count(summary.board.tasks_unknown);
  json.key("timed_out").count(summary.timed_out).key("write_seconds").number(times.writing);
  json.key("data_hash").text(summary.data_hash).key("seed").count(run.provenance.seed);
  json.key("version").text(run.provenance.version);
  const RankReport& root = result.ranks.front();
  json.key("device").text(root.device).key("device_note").text(root.device_note);
  json.key("isa").text(root.isa).key("collectives").text(root.collectives);
  add_fits(json, run);
  add_ranks(json, result.ranks);
  add_statistics(json, result.statistics);
  add_lowering(json, result.lowering);
  if (detail.profile) add_profile(json, solver_rows(result), result.statistics);
  return json.finish();
}

}  // namespace arcbatt::io
