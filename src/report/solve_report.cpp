#include "report/solve_report.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "report/text_table.hpp"

namespace arcbatt::report {
namespace {

bool knows_solutions(const io::SolveSummary& summary) {
  return std::ranges::any_of(summary.scores, [](const auto& score) { return score.known > 0; });
}

std::string rounds_text(const io::Solve& solve) {
  const bool scored = knows_solutions(solve.summary);
  TextTable table("rrrrrrr", {"round", "tasks", "cut short", "evaluations", "ended at", "fitted",
                              scored ? "score" : ""});
  std::size_t number = 0;
  for (const io::RoundReport& round : solve.result.rounds) {
    table.add({std::to_string(number++), with_commas(round.tasks), with_commas(round.timed_out),
               with_commas(round.evaluations), duration_text(round.seconds),
               with_commas(round.fitted), scored ? fixed(round.score, 2) : ""});
  }
  return table.text() + "\n";
}

std::string scores_text(const io::SolveSummary& summary) {
  if (!knows_solutions(summary)) return "Score    unknown, as no test output is given\n";
  std::string stages;
  for (const auto& [stage, outputs] : summary.right_by_stage) {
    stages.append(stages.empty() ? "Right    " : ", ").append(with_commas(outputs));
    stages.append(" from ").append(stage);
  }
  return score_text(summary.board, summary.scores.size()) + stages + (stages.empty() ? "" : "\n");
}

std::string confidences_text(const io::SolveSummary& summary) {
  const arc::Calibration::Band& sure = summary.calibration.sure;
  std::string text = "Expected " + fixed(summary.expected_score, 2) +
                     " by the confidences: " + with_commas(summary.sure) + " of " +
                     count_of(summary.board.outputs, "output") + " at 90% or more";
  if (sure.answers > 0) {
    text += ", and of those " + with_commas(sure.answers - sure.right) + " wrong";
  }
  return text + "\n";
}

std::string summary_text(const io::Solve& solve, const io::RunTimes& times) {
  const io::SolveSummary& summary = solve.summary;
  std::string text =
      "Fitted   " + with_commas(summary.fitted) + " of " + count_of(solve.set.tasks.size(), "task");
  if (summary.fitted_known > 0) {
    text += "; wrong on the test in " + with_commas(summary.fitted_wrong) + " of them";
  }
  text += "\n" + scores_text(summary) + confidences_text(summary);
  text += "Work     " + count_of(summary.evaluations, "evaluation") + " in " +
          duration_text(times.total);
  if (summary.exhausted > 0) {
    text += "; nothing was left to try on " + count_of(summary.exhausted, "task");
  }
  text += "\n";
  if (summary.timed_out > 0) {
    text += "Limits   " + count_of(summary.timed_out, "task") + " timed out\n";
  }
  text += progress_text(solve.provenance.course, solve.set);
  return text + devices_text(solve.result.effort.ranks) + "Digest   " + summary.digest + "\n";
}

void add_rounds(io::JsonWriter& json, const std::vector<io::RoundReport>& rounds) {
  json.key("rounds").begin_list();
  for (const io::RoundReport& round : rounds) {
    json.begin_object().key("tasks").count(round.tasks).key("timed_out").count(round.timed_out);
    json.key("evaluations").count(round.evaluations).key("seconds").number(round.seconds);
    json.key("fitted").count(round.fitted).key("score").number(round.score).end_object();
  }
  json.end_list();
}

void add_tasks(io::JsonWriter& json, const io::Solve& solve) {
  const io::SolveSummary& summary = solve.summary;
  json.key("fits").begin_object();
  for (std::size_t n = 0; n < summary.answers.size(); ++n) {
    const search::Candidates& programs = summary.answers[n].programs;
    const auto fit = std::ranges::find_if(programs, &search::Candidate::fits);
    if (fit == programs.end()) continue;
    json.key(solve.set.tasks[n].id).text(summary.answers[n].origin(fit - programs.begin()));
  }
  json.end_object().key("scores").begin_object();
  for (std::size_t n = 0; n < summary.scores.size(); ++n) {
    if (summary.scores[n].known == 0) continue;
    json.key(solve.set.tasks[n].id).number(summary.scores[n].share());
  }
  json.end_object().key("confidences").begin_object();
  for (std::size_t n = 0; n < summary.answers.size(); ++n) {
    json.key(solve.set.tasks[n].id).begin_list();
    for (const std::vector<search::RankedAnswer>& ranked : summary.answers[n].choices) {
      json.begin_list().number(ranked[0].confidence).number(ranked[1].confidence).end_list();
    }
    json.end_list();
  }
  json.end_object();
}

}  // namespace

std::string solve_text(const io::Solve& solve, const io::RunTimes& times, const Detail& detail) {
  std::string text = rounds_text(solve) + summary_text(solve, times);
  if (detail.timing) text += effort_text(solve.result.effort, times);
  if (detail.profile) text += profile_text({}, solve.result.effort.statistics);
  return text;
}

std::string solve_json(const io::Solve& solve, const io::RunTimes& times, const Detail& detail) {
  const io::SolveSummary& summary = solve.summary;
  io::JsonWriter json;
  json.key("tasks").count(solve.set.tasks.size()).key("fitted").count(summary.fitted);
  json.key("fitted_wrong").count(summary.fitted_wrong);
  add_score(json, summary.board);
  json.key("expected_score").number(summary.expected_score).key("sure").count(summary.sure);
  add_calibration(json, summary.calibration);
  json.key("evaluations").count(summary.evaluations);
  json.key("seconds").number(times.total).key("digest").text(summary.digest);
  json.key("timed_out").count(summary.timed_out).key("exhausted").count(summary.exhausted);
  json.key("write_seconds").number(times.writing);
  json.key("data_hash").text(summary.data_hash).key("seed").count(solve.provenance.seed);
  json.key("version").text(solve.provenance.version);
  json.key("right_by_stage").begin_object();
  for (const auto& [stage, outputs] : summary.right_by_stage) json.key(stage).count(outputs);
  json.end_object();
  add_rounds(json, solve.result.rounds);
  add_tasks(json, solve);
  add_progress(json, solve.provenance.course, solve.set);
  add_effort(json, solve.result.effort);
  if (detail.profile) add_profile(json, {}, solve.result.effort.statistics);
  return json.finish();
}

}  // namespace arcbatt::report
