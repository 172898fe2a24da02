#include "report/submission_check.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <tuple>

#include "base/printable.hpp"
#include "base/text.hpp"
#include "io/task_json.hpp"
#include "report/job_report.hpp"

namespace arcbatt::report {
namespace {

using rapidjson::Value;
using std::size_t;

constexpr size_t kLargestSide = 30;
constexpr std::array<std::string_view, 2> kAttempts{"attempt_1", "attempt_2"};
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

/// Reads one task's entry, noting every fault.
class EntryReader {
 public:
  EntryReader(const arc::Task& task, const arc::Solution& solution,
              std::vector<SubmissionFault>& faults)
      : task_(task), solution_(solution), faults_(faults) {}

  arc::TaskScore score(std::span<const Value* const> entries) {
    const size_t tests = task_.test_inputs.size();
    std::array answers{std::vector<arc::Grid>(tests), std::vector<arc::Grid>(tests)};
    if (entries.empty() && tests > 0) note({}, "it is missing");
    if (entries.size() > 1) note({}, "its ID appears " + count_of(entries.size(), "time"));
    // Of several, Python reads the last.
    if (!entries.empty()) read_list(*entries.back(), answers);
    return arc::score_task(solution_, answers[0], answers[1]);
  }

 private:
  using Place = std::array<size_t, 4>;  ///< Test, attempt, row and column.

  void note(const Place& place, std::string cause) {
    faults_.push_back({task_.id, place[0], place[1], place[2], place[3], std::move(cause)});
  }

  void read_list(const Value& list, std::array<std::vector<arc::Grid>, 2>& answers) {
    if (!list.IsArray()) {
      return note({},
                  "expected a list with an item for each test input, found " + io::describe(list));
    }
    const size_t tests = task_.test_inputs.size();
    if (list.Size() != tests) {
      note({}, "the list has " + count_of(list.Size(), "item") + ", and the task has " +
                   count_of(tests, "test input"));
    }
    for (rapidjson::SizeType test = 0; test < list.Size(); ++test) {
      std::array<arc::Grid, 2> grids = read_item(list[test], test + 1);
      for (size_t n = 0; n < 2 && test < tests; ++n) answers[n][test] = std::move(grids[n]);
    }
  }

  std::array<arc::Grid, 2> read_item(const Value& item, size_t test) {
    std::array<arc::Grid, 2> grids;
    if (!item.IsObject()) {
      note({test},
           R"(expected an object with "attempt_1" and "attempt_2", found )" + io::describe(item));
      return grids;
    }
    std::array<size_t, 2> counts{};
    for (const auto& [key, value] : item.GetObject()) {
      const auto n =
          static_cast<size_t>(std::ranges::find(kAttempts, io::text_of(key)) - &kAttempts[0]);
      if (n == kAttempts.size()) {
        note({test}, std::string("the key \"")
                         .append(io::text_of(key).substr(0, 40))
                         .append("\" is neither attempt_1 nor attempt_2"));
        continue;
      }
      if (++counts[n] == 2) note({test, n + 1}, "it appears more than once");
      grids[n] = read_grid(value, test, n + 1);
    }
    for (size_t n = 0; n < 2; ++n) {
      if (counts[n] == 0) note({test, n + 1}, "it is missing");
    }
    return grids;
  }

  /// Empty if it has a fault.
  arc::Grid read_grid(const Value& rows, size_t test, size_t attempt) {
    if (!rows.IsArray() || rows.Empty()) {
      note({test, attempt}, rows.IsArray()
                                ? "the grid is empty"
                                : "expected a list of rows, found " + io::describe(rows));
      return {};
    }
    const size_t earlier_faults = faults_.size();
    arc::Grid grid;
    for (const Value& row : rows.GetArray()) {
      read_row(row, {test, attempt, static_cast<size_t>(++grid.height)}, grid);
    }
    if (std::max<size_t>(grid.height, grid.width) > kLargestSide &&
        !is_oversize(task_, solution_)) {
      note({test, attempt}, "the grid is " + std::to_string(grid.height) + "x" +
                                std::to_string(grid.width) + ", and a side may be at most 30");
    }
    return faults_.size() == earlier_faults ? grid : arc::Grid();
  }

  void read_row(const Value& row, Place place, arc::Grid& grid) {
    if (!row.IsArray())
      return note(place, "expected a list of colours, found " + io::describe(row));
    if (row.Empty()) return note(place, "the row is empty");
    const auto width = static_cast<int>(row.Size());
    if (grid.width == 0) grid.width = width;
    if (width != grid.width) {
      note(place, "ragged grid: this row has " + count_of(width, "cell") + ", and the first has " +
                      std::to_string(grid.width));
    }
    for (const Value& cell : row.GetArray()) {
      ++place[3];
      grid.cells.push_back(static_cast<std::int8_t>(io::colour_of(cell)));
      if (grid.cells.back() >= 0) continue;
      note(place, io::describe(cell).append(" is not a colour, a whole number from 0 to 9"));
    }
  }

  const arc::Task& task_;
  const arc::Solution& solution_;
  std::vector<SubmissionFault>& faults_;
};

std::string fault_line(const std::string& path, const SubmissionFault& fault) {
  std::string text = path + ": task " + fault.task;
  if (fault.test > 0) text += ", test " + std::to_string(fault.test);
  if (fault.attempt > 0) text += ", attempt_" + std::to_string(fault.attempt);
  if (fault.row > 0) text += ", row " + std::to_string(fault.row);
  if (fault.column > 0) text += ", column " + std::to_string(fault.column);
  return printable(text + ": " + fault.cause) + "\n";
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

SubmissionCheck check_submission(const std::string& path, const std::string& text,
                                 const io::TaskSet& set, const io::Questions& others) {
  SubmissionCheck check{path, {}, {}, {}};
  const rapidjson::Document document = io::submission_document(path, text);
  std::map<std::string, std::vector<const Value*>> entries;
  for (const auto& [id, entry] : document.GetObject()) {
    entries[std::string(io::text_of(id))].push_back(&entry);
  }
  for (size_t n = 0; n < set.tasks.size(); ++n) {
    EntryReader reader(set.tasks[n], set.solutions[n], check.faults);
    check.board.add(check.scores.emplace_back(reader.score(entries[set.tasks[n].id])));
  }
  for (const auto& [id, entry] : entries) {
    if (others.contains(id) || io::find_task(set, id)) continue;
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
  if (board.tasks_unknown == 0) return text;
  return text + "Unknown  solutions for " + count_of(board.tasks_unknown, "task") +
         ", which count as wrong\n";
}

std::string submission_check_json(const SubmissionCheck& check, const io::TaskSet& set) {
  io::JsonWriter json;
  json.key("valid").flag(check.faults.empty()).key("tasks").count(set.tasks.size());
  add_score(json, check.board);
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
