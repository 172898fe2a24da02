#include "io/submission.hpp"

#include "io/json/writer.hpp"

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

}  // namespace

Questions questions_of(const TaskSet& set) {
  Questions questions;
  for (const arc::Task& task : set.tasks) questions[task.id] = task.test_inputs.size();
  return questions;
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
