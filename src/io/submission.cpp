#include "io/submission.hpp"

#include "io/json_writer.hpp"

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

}  // namespace

Questions questions_of(const TaskSet& set) {
  Questions questions;
  for (const arc::Task& task : set.tasks) questions[task.id] = task.test_inputs.size();
  return questions;
}

std::string submission_text(const Questions& questions, const TaskSet& attempted,
                            std::span<const engine::TaskRecord> records) {
  const arc::Grid blank{2, 2, {0, 0, 0, 0}};
  const engine::TaskRecord unattempted;
  JsonWriter json;
  for (const auto& [id, tests] : questions) {
    const auto position = find_task(attempted, id);
    const engine::TaskRecord& record = position ? records[*position] : unattempted;
    json.key(id).begin_list();
    for (std::size_t test = 0; test < tests; ++test) {
      const arc::Grid& first = valid_or(record.answers, test, blank);
      write_grid(json.begin_object().key("attempt_1"), first);
      write_grid(json.key("attempt_2"), valid_or(record.runners_up, test, first));
      json.end_object();
    }
    json.end_list();
  }
  return json.finish();
}

}  // namespace arcbatt::io
