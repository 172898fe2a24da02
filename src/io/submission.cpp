#include "io/submission.hpp"

#include "io/json/writer.hpp"
#include "io/submission_file.hpp"
#include "io/task_json.hpp"

namespace arcbatt::io {
namespace {

constexpr int kLargestSide = 30;

const arc::Grid& valid_or(const std::vector<arc::Grid>& answers, std::size_t test,
                          const arc::Grid& otherwise) {
  if (test >= answers.size()) return otherwise;
  const arc::Grid& grid = answers[test];
  const bool valid =
      arc::is_picture(grid) && grid.height <= kLargestSide && grid.width <= kLargestSide;
  return valid ? grid : otherwise;
}

void write_grid(JsonWriter& json, const arc::Grid& grid) {
  json.begin_list();
  for (int i = 0; i < grid.height; ++i) {
    json.begin_list();
    for (int j = 0; j < grid.width; ++j) json.count(grid.cells[i * grid.width + j]);
    json.end_list();
  }
  json.end_list();
}

/// `answer(task, test, attempt)` is asked for the tasks that were attempted.
template <class Answer>
std::string write_submission(const Questions& questions, const TaskSet& attempted, Submission all,
                             Answer answer) {
  for (const auto& [id, tests] : questions) {
    const auto task = find_task(attempted, id);
    const auto [entry, is_new] = all.try_emplace(id);
    for (std::size_t n = 0; is_new && n < 2 * tests; ++n) {
      entry->second.push_back(task ? answer(*task, n / 2, n % 2 == 0 ? 1 : 2) : blank_answer());
    }
  }
  JsonWriter json;
  for (const auto& [id, grids] : all) {
    json.key(id).begin_list();
    for (std::size_t n = 0; n < grids.size(); n += 2) {
      write_grid(json.begin_object().key("attempt_1"), grids[n]);
      write_grid(json.key("attempt_2"), grids[n + 1]);
      json.end_object();
    }
    json.end_list();
  }
  return json.finish();
}

Submission answers_in(const std::string& path, const SubmissionFile& file,
                      const LeaveOut& leave_out) {
  // Each gap is filled, so a stray number must not make millions of them.
  constexpr std::size_t kMostGaps = 16;
  Submission submission;
  for (const auto& entry : file) {
    const SubmittedTask& task = entry.second;
    for (const SubmissionFault& fault : task.faults) {
      if (!fault.is_of_form) read_or(leave_out, [&] { throw InputError(fault.text(path)); });
    }
    if (task.layout == SubmittedTask::Layout::kUnreadable) continue;
    read_or(leave_out, [&] {
      check_task_id(path, entry.first);
      const std::size_t tests = task.tests.empty() ? 0 : task.tests.rbegin()->first + 1;
      if (tests > task.tests.size() + kMostGaps) {
        const SubmissionFault fault{entry.first, tests, 0, 0, 0, "too many before it are missing"};
        throw InputError(fault.text(path));
      }
      std::vector<arc::Grid>& grids = submission[entry.first];
      grids.resize(2 * tests, blank_answer());
      for (const auto& [test, answers] : task.tests) {
        for (const std::size_t n : {0, 1}) {
          const arc::Grid& grid = answers.counted[answers.counted[n].cells.empty() ? 1 - n : n];
          if (!grid.cells.empty()) grids[2 * test + n] = grid;
        }
      }
    });
  }
  return submission;
}

}  // namespace

Submission read_submission(const std::string& path, const LeaveOut& leave_out) {
  return answers_in(path, read_submission_file(path), leave_out);
}

Submission parse_submission(const std::string& path, const std::string& text) {
  const SubmissionFile file = parse_submission_file(path, text);
  for (const auto& [id, task] : file) {
    if (!task.faults.empty()) throw InputError(task.faults[0].text(path));
    if (task.layout != SubmittedTask::Layout::kKaggleList) {
      throw InputError(path + ": it is not in Kaggle's JSON format");
    }
  }
  return answers_in(path, file, {});
}

std::string submission_text(const Questions& questions, const TaskSet& attempted,
                            std::span<const engine::TaskRecord> records, Submission others) {
  const arc::Grid blank = blank_answer();
  return write_submission(questions, attempted, std::move(others),
                          [&](std::size_t task, std::size_t test, int attempt) {
                            const arc::Grid& first = valid_or(records[task].answers, test, blank);
                            return attempt == 1 ? first
                                                : valid_or(records[task].runners_up, test, first);
                          });
}

std::string submission_text(const Questions& questions, const TaskSet& attempted,
                            std::span<const search::Answers> answers, Submission others) {
  return write_submission(
      questions, attempted, std::move(others),
      [&](std::size_t task, std::size_t test, int attempt) {
        return answers[task].programs[answers[task].program_for(test, attempt)].answers[test];
      });
}

}  // namespace arcbatt::io
