#include "report/merge_report.hpp"

#include <algorithm>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "report/job_report.hpp"
#include "report/text_table.hpp"

namespace arcbatt::report {
namespace {

struct SourceTotals {
  std::uint64_t answered = 0;  ///< Test inputs.
  std::array<std::uint64_t, 2> chosen{};
  arc::Scoreboard alone;  ///< By its own first two.
};

struct MergeTotals {
  std::vector<SourceTotals> sources;
  arc::Scoreboard board;
  std::uint64_t agreed = 0;  ///< First answers that several files give.
  std::vector<std::string> unanswered;

  [[nodiscard]] bool is_scored(const Merge& merge) const {
    return board.tasks_unknown < merge.set.tasks.size() && board.outputs > 0;
  }
};

void add_source_task(SourceTotals& totals, const io::TaskAnswers& own,
                     const arc::Solution& solution) {
  std::array grids{std::vector<arc::Grid>(solution.size()),
                   std::vector<arc::Grid>(solution.size())};
  for (std::size_t test = 0; test < own.size(); ++test) {
    const auto is_meant = [](const io::GivenAnswer& answer) { return answer.confidence != 0; };
    totals.answered += std::ranges::any_of(own[test], is_meant) ? 1 : 0;
    for (std::size_t n = 0; n < 2 && n < own[test].size(); ++n) grids[n][test] = own[test][n].grid;
  }
  totals.alone.add(arc::score_task(solution, grids[0], grids[1]));
}

MergeTotals totals_of(const Merge& merge) {
  MergeTotals totals{std::vector<SourceTotals>(merge.sources.size()), {}, 0, {}};
  for (std::size_t task = 0; task < merge.tasks.size(); ++task) {
    const std::string& id = merge.set.tasks[task].id;
    std::array<std::vector<arc::Grid>, 2> grids;
    bool has_gap = false;
    for (const std::array<jobs::MergedAnswer, 2>& pair : merge.tasks[task]) {
      totals.agreed += pair[0].sources.size() > 1 ? 1 : 0;
      has_gap = has_gap || pair[0].sources.empty();
      for (const std::size_t n : {0, 1}) {
        grids[n].push_back(pair[n].grid);
        for (const std::size_t source : pair[n].sources) ++totals.sources[source].chosen[n];
      }
    }
    if (has_gap) totals.unanswered.push_back(id);
    totals.board.add(arc::score_task(merge.set.solutions[task], grids[0], grids[1]));
    for (std::size_t n = 0; n < merge.sources.size(); ++n) {
      const auto own = merge.sources[n].answers.find(id);
      add_source_task(totals.sources[n],
                      own == merge.sources[n].answers.end() ? io::TaskAnswers() : own->second,
                      merge.set.solutions[task]);
    }
  }
  return totals;
}

void add_merged_tasks(io::JsonWriter& json, const Merge& merge) {
  json.key("answers").begin_object();
  for (std::size_t task = 0; task < merge.tasks.size(); ++task) {
    json.key(merge.set.tasks[task].id).begin_list();
    for (const std::array<jobs::MergedAnswer, 2>& pair : merge.tasks[task]) {
      json.begin_list();
      for (const jobs::MergedAnswer& answer : pair) {
        json.begin_object().key("confidence").number(answer.confidence).key("files").begin_list();
        for (const std::size_t source : answer.sources) json.count(source);
        json.end_list().end_object();
      }
      json.end_list();
    }
    json.end_list();
  }
  json.end_object();
}

}  // namespace

std::string merge_text(const Merge& merge) {
  const MergeTotals totals = totals_of(merge);
  const bool is_scored = totals.is_scored(merge);
  TextTable table("lrrrrrr", {"file", "weight", "answered", "faults", "taken first", "taken second",
                              is_scored ? "score alone" : ""});
  for (std::size_t n = 0; n < merge.sources.size(); ++n) {
    const SourceTotals& own = totals.sources[n];
    table.add({printable(merge.sources[n].path), fixed(merge.sources[n].weight, 2),
               with_commas(own.answered), with_commas(merge.sources[n].faults.size()),
               with_commas(own.chosen[0]), with_commas(own.chosen[1]),
               is_scored ? fixed(own.alone.score, 2) : ""});
  }
  std::string text = table.text() + "\nMerged   " + count_of(totals.board.outputs, "test input") +
                     " of " + count_of(merge.tasks.size(), "task") + "; files agree on " +
                     count_of(totals.agreed, "first answer") + "\n";
  if (!totals.unanswered.empty()) {
    text += "Fillers  stand in for " + count_of(totals.unanswered.size(), "task") +
            " that no file answers, such as " + totals.unanswered[0] + "\n";
  }
  return is_scored ? text + score_text(totals.board, merge.tasks.size()) : text;
}

std::string merge_json(const Merge& merge) {
  const MergeTotals totals = totals_of(merge);
  io::JsonWriter json;
  json.key("tasks").count(merge.tasks.size());
  add_score(json, totals.board);
  json.key("agreed").count(totals.agreed).key("unanswered").begin_list();
  for (const std::string& id : totals.unanswered) json.text(id);
  json.end_list().key("files").begin_list();
  for (std::size_t n = 0; n < merge.sources.size(); ++n) {
    const SourceTotals& own = totals.sources[n];
    json.begin_object().key("path").text(printable(merge.sources[n].path));
    json.key("weight").number(merge.sources[n].weight).key("answered").count(own.answered);
    json.key("first").count(own.chosen[0]).key("second").count(own.chosen[1]);
    json.key("score").number(own.alone.score).key("faults").begin_list();
    for (const io::SubmissionFault& fault : merge.sources[n].faults) {
      json.begin_object().key("task").text(printable(fault.task));
      if (fault.test > 0) json.key("test").count(fault.test);
      if (fault.attempt > 0) json.key("attempt").count(fault.attempt);
      json.key("why").text(printable(fault.cause)).end_object();
    }
    json.end_list().end_object();
  }
  add_merged_tasks(json.end_list(), merge);
  return json.finish();
}

}  // namespace arcbatt::report
