#include "arc/score.hpp"

namespace arcbatt::arc {

double TaskScore::share() const {
  return outputs == 0 ? 0 : static_cast<double>(right) / static_cast<double>(outputs);
}

TaskScore score_task(const Solution& solution, std::span<const Grid> first,
                     std::span<const Grid> second) {
  TaskScore score{.outputs = solution.size()};
  for (std::size_t i = 0; i < solution.size(); ++i) {
    if (!solution[i]) continue;
    ++score.known;
    const auto matches = [&](std::span<const Grid> answers) {
      return i < answers.size() && answers[i] == *solution[i];
    };
    if (matches(first) || matches(second)) ++score.right;
  }
  return score;
}

void Scoreboard::add(const TaskScore& task) {
  score += task.share();
  outputs += task.outputs;
  outputs_right += task.right;
  if (task.outputs == 0 || task.known < task.outputs) {
    ++tasks_unknown;
  } else if (task.right == task.outputs) {
    ++tasks_right;
  }
}

}  // namespace arcbatt::arc
