#include "report/report.hpp"

#include <algorithm>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "io/json/writer.hpp"
#include "report/job_report.hpp"

namespace arcbatt::report {
namespace {

constexpr std::size_t kMostListed = 5;

/// "7 tasks: a, b, c, d, e and 2 more".
std::string listing(const io::StoredRun& run, const std::vector<std::size_t>& tasks) {
  std::string text = count_of(tasks.size(), "task");
  for (std::size_t n = 0; n < std::min(tasks.size(), kMostListed); ++n) {
    text.append(n == 0 ? ": " : ", ").append(printable(run.tasks[tasks[n]].id));
  }
  if (tasks.size() <= kMostListed) return text;
  return text + " and " + with_commas(tasks.size() - kMostListed) + " more";
}

void warn_if_unfinished(Report& report, const io::StoredRun& run) {
  if (!run.is_finished) report.warnings.push_back(run.path + " is of a job that has not finished");
}

void add_warnings(Report& report) {
  const io::StoredRun& run = report.run;
  warn_if_unfinished(report, run);
  std::vector<std::size_t> unplayed;
  for (std::size_t task = 0; task < report.tasks.size() && run.has_grids; ++task) {
    const auto is_unplayed = [](const Replay& replay) { return replay.outputs.empty(); };
    if (std::ranges::any_of(report.tasks[task].replays, is_unplayed)) unplayed.push_back(task);
  }
  if (!run.has_grids) {
    report.warnings.push_back(run.path +
                              " was written without the tasks' grids, so the page has no "
                              "differences or nearest misses");
  }
  if (!unplayed.empty()) {
    report.warnings.push_back(
        "a program's stored text does not reproduce its results, so its demo outputs are left "
        "out, in " +
        listing(run, unplayed));
  }
  if (!report.baseline) return;
  const auto& [before, comparison] = *report.baseline;
  warn_if_unfinished(report, before);
  if (!comparison.altered.empty()) {
    report.warnings.push_back("the two runs have different cells for, and so do not compare, " +
                              listing(run, comparison.altered));
  }
  if (!comparison.added.empty() || !comparison.dropped.empty()) {
    report.warnings.push_back("the runs differ in their tasks: the earlier alone has " +
                              with_commas(comparison.dropped.size()) + ", and the later " +
                              with_commas(comparison.added.size()));
  }
}

void add_run(io::JsonWriter& json, const io::StoredRun& run) {
  json.key("kind").text(run.kind).key("tasks").count(run.tasks.size());
  json.key("finished").flag(run.is_finished);
  add_score(json, scoreboard_of(run));
  add_calibration(json, calibration_of(run));
}

}  // namespace

Report read_report(const std::vector<std::string>& paths) {
  Report report;
  report.run = io::read_results(paths.back(), kMostMisses);
  if (paths.size() > 1) {
    io::StoredRun before = io::read_results(paths.front(), 0);
    Comparison comparison = compare(before, report.run);
    report.baseline = Report::Baseline{std::move(before), std::move(comparison)};
  }
  report.tasks = replay(report.run);
  report.misses = nearest_misses(report.tasks);
  add_warnings(report);
  return report;
}

arc::Scoreboard scoreboard_of(const io::StoredRun& run) {
  arc::Scoreboard board;
  for (const io::StoredTask& task : run.results) board.add(task.score);
  return board;
}

arc::Calibration calibration_of(const io::StoredRun& run) {
  arc::Calibration calibration;
  for (std::size_t task = 0; task < run.results.size() && run.has_grids; ++task) {
    for (const io::StoredAnswer& answer : run.results[task].answers) {
      const std::optional<arc::Grid>& output = run.solutions[task][answer.test];
      if (output && answer.confidence) calibration.add(*answer.confidence, *output == answer.grid);
    }
  }
  return calibration;
}

std::string report_text(const Report& report) {
  const io::StoredRun& run = report.run;
  std::string text = score_text(scoreboard_of(run), run.tasks.size());
  if (!report.misses.empty()) text += "Nearest  " + listing(run, report.misses) + "\n";
  if (!report.baseline) return text;
  const auto& [before, comparison] = *report.baseline;
  text += "Earlier  " + fixed(scoreboard_of(before).score, 2) + " of " +
          with_commas(before.tasks.size()) + "\n";
  text += "Gained   " + listing(run, comparison.gained) + "\n";
  text += "Lost     " + listing(run, comparison.lost) + "\n";
  return text + "Slowed   " + listing(run, comparison.slowed) + "\n";
}

std::string report_json(const Report& report) {
  io::JsonWriter json;
  const auto id_of = [&](std::size_t task) { return printable(report.run.tasks[task].id); };
  add_run(json, report.run);
  json.key("misses").begin_list();
  for (const std::size_t task : report.misses) {
    const TaskReplays& replays = report.tasks[task];
    const Miss miss = replays.miss.value_or(Miss{});
    const io::StoredProgram& program =
        report.run.programs[replays.replays[miss.replay].attempt.program];
    json.begin_object().key("task").text(id_of(task));
    json.key("program").text(printable(program.name));
    json.key("cells_wrong").count(miss.wrong).key("cells").count(miss.cells).end_object();
  }
  json.end_list();
  if (!report.baseline) return json.finish();

  const auto& [before, comparison] = *report.baseline;
  add_run(json.key("earlier").begin_object(), before);
  json.end_object();
  for (const auto& [key, tasks] : {std::pair{"gained", &comparison.gained},
                                   {"lost", &comparison.lost},
                                   {"slowed", &comparison.slowed},
                                   {"quickened", &comparison.quickened},
                                   {"altered", &comparison.altered},
                                   {"added", &comparison.added}}) {
    json.key(key).begin_list();
    for (const std::size_t task : *tasks) json.text(id_of(task));
    json.end_list();
  }
  json.key("dropped").begin_list();
  for (const std::string& id : comparison.dropped) json.text(printable(id));
  return json.end_list().finish();
}

}  // namespace arcbatt::report
