#include "report/submission_check.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <tuple>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "report/job_report.hpp"

namespace arcbatt::report {
namespace {

using io::SubmissionFault;
using std::size_t;

constexpr size_t kLargestSide = 30;
/// The text lists this many faults of one grid, which can have 900.
constexpr size_t kMostOfGrid = 5;

/// Kaggle's limit cannot bind a task that is beyond it itself.
bool is_oversize(const arc::Task& task, const arc::Solution& solution) {
  const auto is_large = [](const arc::Grid& grid) {
    return static_cast<size_t>(std::max(grid.height, grid.width)) > kLargestSide;
  };
  return std::ranges::any_of(task.test_inputs, is_large) ||
         std::ranges::any_of(solution, [&](const auto& grid) { return grid && is_large(*grid); }) ||
         std::ranges::any_of(task.demos, [&](const arc::Pair& demo) {
           return is_large(demo.input) || is_large(demo.output);
         });
}

/// Notes the test inputs that an entry lacks, or has too many.
void check_count(const arc::Task& task, const io::SubmittedTask& entry,
                 std::vector<SubmissionFault>& faults) {
  using Layout = io::SubmittedTask::Layout;
  const size_t tests = task.test_inputs.size();
  const std::string has = "the task has " + count_of(tests, "test input");
  if (entry.layout == Layout::kUnreadable) return;
  if (entry.layout == Layout::kKaggleList && entry.tests.size() != tests) {
    faults.push_back(
        {.task = task.id,
         .cause = "the list has " + count_of(entry.tests.size(), "item") + ", and " + has});
    return;
  }
  for (size_t test = 0; test < tests; ++test) {
    if (!entry.tests.contains(test))
      faults.push_back({task.id, test + 1, 0, 0, 0, "it is missing"});
  }
  for (auto at = entry.tests.lower_bound(tests); at != entry.tests.end(); ++at) {
    faults.push_back({task.id, at->first + 1, 0, 0, 0, has});
  }
}

/// Adds a task's faults and score. Returns the share of its outputs that only later attempts match.
double check_entry(const arc::Task& task, const arc::Solution& solution,
                   const io::SubmittedTask& entry, SubmissionCheck& check) {
  check_count(task, entry, check.faults);
  check.faults.insert(check.faults.end(), entry.faults.begin(), entry.faults.end());
  const size_t tests = task.test_inputs.size();
  std::array answers{std::vector<arc::Grid>(tests), std::vector<arc::Grid>(tests)};
  double right_later = 0;
  for (const auto& [test, submitted] : entry.tests) {
    if (test >= tests) break;
    for (const size_t n : {0, 1}) {
      const arc::Grid& grid = submitted.counted[n];
      if (std::max<size_t>(grid.height, grid.width) <= kLargestSide ||
          is_oversize(task, solution)) {
        answers[n][test] = grid;
        continue;
      }
      check.faults.push_back({task.id, test + 1, n + 1, 0, 0,
                              "the grid is " + std::to_string(grid.height) + "x" +
                                  std::to_string(grid.width) + ", and a side may be at most 30"});
    }
    if (!submitted.further.empty()) check.score_of_all_attempts = 0;
    if (const auto& output = solution[test]; output &&
                                             std::ranges::count(submitted.counted, *output) == 0 &&
                                             std::ranges::count(submitted.further, *output) > 0) {
      right_later += 1 / static_cast<double>(tests);
    }
  }
  check.board.add(check.scores.emplace_back(arc::score_task(solution, answers[0], answers[1])));
  return right_later;
}

std::string fault_line(const std::string& path, const SubmissionFault& fault) {
  return printable(fault.text(path)) + "\n";
}

std::string faults_text(const SubmissionCheck& check) {
  std::string text;
  for (auto first = check.faults.begin(); first != check.faults.end();) {
    const auto end = std::find_if(first + 1, check.faults.end(), [&](const SubmissionFault& next) {
      return next.row == 0 || std::tie(next.task, next.test, next.attempt) !=
                                  std::tie(first->task, first->test, first->attempt);
    });
    const auto count = static_cast<size_t>(end - first);
    for (const SubmissionFault& fault : std::span(first, std::min(count, kMostOfGrid))) {
      text += fault_line(check.path, fault);
    }
    if (count > kMostOfGrid) {
      text += fault_line(
          check.path,
          {first->task, first->test, first->attempt, 0, 0,
           with_commas(count - kMostOfGrid).append(" more in this grid, which --json lists")});
    }
    first = end;
  }
  return text;
}

std::string share_line(const char* label, const std::string& part, double share, size_t whole,
                       const char* meaning) {
  const double percent = whole == 0 ? 0 : 100 * share / static_cast<double>(whole);
  return label + part + " of " + with_commas(whole) + " (" + fixed(percent, 2) + "%)" + meaning;
}

}  // namespace

SubmissionCheck check_submission(const std::string& path, const io::SubmissionFile& file,
                                 const io::TaskSet& set) {
  SubmissionCheck check{path, {}, {}, {}};
  const io::SubmittedTask none;
  double right_later = 0;
  for (size_t n = 0; n < set.tasks.size(); ++n) {
    const arc::Task& task = set.tasks[n];
    const auto entry = file.find(task.id);
    if (entry == file.end() && !task.test_inputs.empty()) {
      check.faults.push_back({.task = task.id, .cause = "it is missing"});
    }
    right_later +=
        check_entry(task, set.solutions[n], entry == file.end() ? none : entry->second, check);
  }
  if (check.score_of_all_attempts) check.score_of_all_attempts = check.board.score + right_later;
  for (const auto& [id, entry] : file) {
    if (set.questions.contains(id)) continue;
    check.faults.push_back({.task = id, .cause = "no such ID is among the tasks"});
  }
  return check;
}

std::string submission_check_text(const SubmissionCheck& check) {
  const arc::Scoreboard& board = check.board;
  const size_t tasks = check.scores.size();
  std::string text = faults_text(check);
  text += check.faults.empty() ? "Valid    for "
                               : "Invalid  " + count_of(check.faults.size(), "fault") + ", for ";
  text += count_of(tasks, "task") + " and " + count_of(board.outputs, "test input") + "\n";
  if (std::ranges::all_of(check.scores, [](const auto& task) { return task.known == 0; })) {
    return text + "Score    unknown, as the tasks have no test outputs; see --solutions\n";
  }
  text += share_line("Score    ", fixed(board.score, 2), board.score, tasks,
                     ", each task counting its share of outputs right\n");
  text += share_line("Outputs  ", with_commas(board.outputs_right),
                     static_cast<double>(board.outputs_right), board.outputs, " right\n");
  text += share_line("Tasks    ", with_commas(board.tasks_right),
                     static_cast<double>(board.tasks_right), tasks, " wholly right\n");
  if (const auto& score = check.score_of_all_attempts) {
    text += share_line("Or       ", fixed(*score, 2), *score, tasks,
                       ", if attempts after the second counted\n");
  }
  if (board.tasks_unknown == 0) return text;
  return text + "Unknown  solutions for " + count_of(board.tasks_unknown, "task") +
         ", which count as wrong\n";
}

std::string submission_check_json(const SubmissionCheck& check, const io::TaskSet& set) {
  io::JsonWriter json;
  json.key("valid").flag(check.faults.empty()).key("tasks").count(set.tasks.size());
  add_score(json, check.board);
  if (const auto& all = check.score_of_all_attempts) json.key("score_of_all_attempts").number(*all);
  json.key("scores").begin_object();
  for (size_t n = 0; n < set.tasks.size(); ++n) {
    if (check.scores[n].known > 0) json.key(set.tasks[n].id).number(check.scores[n].share());
  }
  json.end_object().key("faults").begin_list();
  for (const SubmissionFault& fault : check.faults) {
    json.begin_object().key("task").text(printable(fault.task));
    for (const auto& [key, number] : {std::pair{"test", fault.test},
                                      {"attempt", fault.attempt},
                                      {"row", fault.row},
                                      {"column", fault.column}}) {
      if (number > 0) json.key(key).count(number);
    }
    json.key("why").text(printable(fault.cause)).end_object();
  }
  return json.end_list().finish();
}

}  // namespace arcbatt::report
