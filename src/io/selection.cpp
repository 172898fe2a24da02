#include <algorithm>
#include <set>

#include "base/input_error.hpp"
#include "base/sample.hpp"
#include "base/text.hpp"
#include "io/task_set.hpp"

namespace arcbatt::io {
namespace {

std::vector<std::size_t> positions_of(const TaskSet& set, const std::vector<std::string>& ids) {
  if (ids.empty()) return sample_positions(set.tasks.size(), set.tasks.size(), 0);
  std::set<std::size_t> positions;
  for (const std::string& id : ids) {
    const auto position = find_task(set, id);
    if (!position) {
      throw InputError("-i " + id + ": no such ID among the " + count_of(set.tasks.size(), "task") +
                       (set.files.empty()
                            ? ", which are the embedded examples; TASKS go before the options"
                            : ""));
    }
    positions.insert(*position);
  }
  return {positions.begin(), positions.end()};
}

}  // namespace

std::optional<std::size_t> find_task(const TaskSet& set, const std::string& id) {
  const auto at = std::partition_point(set.tasks.begin(), set.tasks.end(),
                                       [&](const arc::Task& task) { return task.id < id; });
  if (at == set.tasks.end() || at->id != id) return std::nullopt;
  return at - set.tasks.begin();
}

TaskSet select_tasks(TaskSet all, const Selection& selection) {
  std::vector<std::size_t> positions = positions_of(all, selection.ids);
  if (selection.start < 0 || selection.start >= std::ssize(positions)) {
    throw InputError("-s " + std::to_string(selection.start) + ": out of range for " +
                     count_of(positions.size(), "task") + ", which count from 0");
  }
  positions.erase(positions.begin(), positions.begin() + selection.start);
  const auto count = static_cast<std::size_t>(selection.count);
  if (selection.count > 0) positions.resize(std::min(positions.size(), count));
  const std::size_t wanted = selection.count < 0 ? 0 - count : positions.size();

  TaskSet chosen;
  chosen.files = std::move(all.files);
  chosen.questions = std::move(all.questions);
  chosen.further = std::move(all.further);
  for (const std::size_t i : sample_positions(positions.size(), wanted, selection.seed)) {
    chosen.tasks.push_back(std::move(all.tasks[positions[i]]));
    chosen.solutions.push_back(std::move(all.solutions[positions[i]]));
  }
  return chosen;
}

}  // namespace arcbatt::io
