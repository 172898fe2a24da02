#include "report/job_report.hpp"

#include <map>

#include "base/text.hpp"
#include "io/results/measures.hpp"
#include "report/engine_report.hpp"
#include "report/text_table.hpp"

namespace arcbatt::report {
namespace {

std::string phases_text(const std::vector<io::RankReport>& ranks, const io::RunTimes& times) {
  TextTable table("rlrrrrrrr", {"rank", "device", "tasks", "start-up", "load", "work", "wait",
                                "gather", "write"});
  for (const io::RankReport& rank : ranks) {
    std::vector cells{std::to_string(rank.rank), rank.device, with_commas(rank.tasks)};
    for (const io::Phase& phase : io::kPhases)
      cells.push_back(duration_text(rank.phases.*phase.second));
    if (rank.rank == 0) cells.push_back(duration_text(times.writing));
    table.add(std::move(cells));
  }
  return "\n" + table.text();
}

/// Which ranks' cards did any work.
std::string calls_text(const std::vector<io::RankReport>& ranks) {
  if (ranks.size() == 1) return "";
  TextTable table("rrrrr",
                  {"rank", "GPU calls", "CPU calls", "GPU evaluations", "CPU evaluations"});
  for (const io::RankReport& rank : ranks) {
    const engine::Statistics& counts = rank.statistics;
    table.add({std::to_string(rank.rank), with_commas(counts.gpu_kernel_calls),
               with_commas(counts.cpu_kernel_calls), with_commas(counts.gpu_tape_evaluations),
               with_commas(counts.cpu_tape_evaluations + counts.interpreted_evaluations)});
  }
  return "\n" + table.text();
}

void add_ranks(io::JsonWriter& json, const std::vector<io::RankReport>& ranks) {
  json.key("ranks").begin_list();
  for (const io::RankReport& rank : ranks) {
    add_rank_identity(json.begin_object(), rank);
    json.key("tasks").count(rank.tasks);
    for (const auto& [name, phase] : io::kPhases) json.key(name).number(rank.phases.*phase);
    add_statistics(json, rank.statistics);
    json.end_object();
  }
  json.end_list();
}

}  // namespace

std::string score_text(const arc::Scoreboard& board, std::size_t tasks) {
  std::string text = "Score    " + fixed(board.score, 2) + " of " + with_commas(tasks) + " (" +
                     fixed(100 * board.score / static_cast<double>(tasks), 1) +
                     "%): " + with_commas(board.outputs_right) + " of " +
                     count_of(board.outputs, "output") + " right, " +
                     count_of(board.tasks_right, "task") + " wholly right";
  if (board.tasks_unknown > 0) {
    text += "; solutions unknown for " + count_of(board.tasks_unknown, "task");
  }
  return text + "\n";
}

std::string devices_text(const std::vector<io::RankReport>& ranks) {
  std::map<std::string, std::uint64_t> counts;
  for (const io::RankReport& rank : ranks)
    ++counts[device_text(rank.device, rank.isa, rank.device_note)];
  std::string text;
  for (const auto& [device, count] : counts) {
    text += "Device   " + count_of(count, "rank") + " on " + device + "\n";
  }
  return text;
}

std::string progress_text(const io::JobProgress& course, const io::TaskSet& set) {
  std::string text;
  if (course.runs > 1) text += "Resumed  the job has had " + count_of(course.runs, "run") + "\n";
  for (const auto& [task, round] : course.skipped) {
    text.append("Skipped  ").append(set.tasks[task].id).append(", which crashed the job\n");
  }
  return course.is_finished ? text : text + "Stopped  before the end\n";
}

std::string effort_text(const io::Effort& effort, const io::RunTimes& times) {
  return phases_text(effort.ranks, times) + calls_text(effort.ranks) +
         timing_text(effort.statistics, effort.lowering);
}

void add_score(io::JsonWriter& json, const arc::Scoreboard& board) {
  json.key("score").number(board.score);
  json.key("outputs").count(board.outputs).key("outputs_right").count(board.outputs_right);
  json.key("tasks_right").count(board.tasks_right).key("tasks_unknown").count(board.tasks_unknown);
}

void add_calibration(io::JsonWriter& json, const arc::Calibration& calibration) {
  if (calibration.all.answers == 0) return;
  const auto add_band = [&](const arc::Calibration::Band& band) {
    json.begin_object().key("answers").count(band.answers).key("right").count(band.right);
    json.key("expected").number(band.confidence).end_object();
  };
  json.key("calibration").begin_object().key("error").number(calibration.error());
  json.key("all");
  add_band(calibration.all);
  json.key("sure");
  add_band(calibration.sure);
  json.key("bins").begin_list();
  for (const arc::Calibration::Band& bin : calibration.bins) add_band(bin);
  json.end_list().end_object();
}

void add_progress(io::JsonWriter& json, const io::JobProgress& course, const io::TaskSet& set) {
  json.key("finished").flag(course.is_finished).key("runs").count(course.runs);
  json.key("earlier_seconds").number(course.earlier_seconds).key("skipped").begin_object();
  for (const auto& [task, round] : course.skipped) json.key(set.tasks[task].id).count(round);
  json.end_object();
}

void add_effort(io::JsonWriter& json, const io::Effort& effort) {
  const io::RankReport& root = effort.ranks.front();
  json.key("device").text(root.device).key("device_note").text(root.device_note);
  json.key("isa").text(root.isa).key("collectives").text(root.collectives);
  add_ranks(json, effort.ranks);
  add_statistics(json, effort.statistics);
  add_lowering(json, effort.lowering);
}

}  // namespace arcbatt::report
