#include "python/core/programs.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "arc/score.hpp"
#include "python/core/card_choice.hpp"

namespace arcbatt::python {
namespace {

using engine::Outcome;

constexpr auto kRight = static_cast<std::uint8_t>(Outcome::kRight);

/// Evaluations and their results, in buffers that serve batch after batch.
struct Evaluations {
  void add(engine::Evaluation evaluation, std::size_t owner) {
    batch.push_back(evaluation);
    owners.push_back(owner);
  }

  /// Calls `take(n)` for each evaluation, and forgets them.
  template <class Take>
  void run(Take take) {
    // The engine does not tick while it lowers, which takes seconds for a card's batch.
    constexpr std::size_t kBetweenTicks = 1024;
    for (std::size_t first = 0; first + kBetweenTicks < batch.size(); first += kBetweenTicks) {
      engine.prepare(std::span(batch).subspan(first, kBetweenTicks));
      tick();
    }
    engine.evaluate(batch, scores, &outputs);
    for (std::size_t n = 0; n < batch.size(); ++n) take(n);
    batch.clear();
    owners.clear();
  }

  engine::Engine& engine;
  const std::function<void()>& tick;
  std::vector<engine::Evaluation> batch{};
  std::vector<std::size_t> owners{};
  std::vector<engine::Score> scores{};
  std::vector<arc::Grid> outputs{};
};

/// Gathers attempts, and makes a window of them together, demo by demo.
class AttemptWindow {
 public:
  AttemptWindow(Evaluations& evaluations, const Trial& trial, Verdicts& verdicts)
      : evaluations_(evaluations), trial_(trial), verdicts_(verdicts) {}

  /// Attempts on one task share most when they are adjacent.
  void add(std::int32_t solver, std::uint32_t task, std::size_t position) {
    if (solver == Programs::kRejected) {
      verdicts_.outcomes[position] = kInvalid;
      return;
    }
    window_.push_back({static_cast<std::uint32_t>(solver), task, position});
    if (window_.size() >= evaluations_.engine.preferred_batch()) finish();
  }

  void finish() {
    for (std::uint32_t demo = 0; try_demo(demo);) ++demo;
    answer_tests();
    window_.clear();
  }

 private:
  struct Attempt {
    std::uint32_t solver;
    std::uint32_t task;
    std::size_t position;
  };

  [[nodiscard]] bool is_right(std::size_t position) const {
    return verdicts_.outcomes[position] == kRight;
  }

  void stop(std::size_t position, std::uint32_t grid, Outcome outcome, std::uint32_t reason) {
    verdicts_.outcomes[position] = static_cast<std::uint8_t>(outcome);
    verdicts_.stopped_at[position] = static_cast<std::int32_t>(grid);
    verdicts_.reason_numbers[position] = reason;
  }

  /// Returns whether any attempt had that demo to try.
  bool try_demo(std::uint32_t demo) {
    for (const auto& [solver, task, position] : window_) {
      if (demo < trial_.tasks[task].demos.size() && (is_right(position) || !trial_.stop_early)) {
        evaluations_.add({solver, task, demo}, position);
      }
    }
    if (evaluations_.batch.empty()) return false;
    evaluations_.run([&](std::size_t n) {
      const std::vector<arc::Pair>& demos = trial_.tasks[evaluations_.batch[n].task].demos;
      const arc::Grid& expected = demos[demo].output;
      const engine::Score& score = evaluations_.scores[n];
      const std::size_t position = evaluations_.owners[n];
      const float share =
          static_cast<float>(score.cells_right) / static_cast<float>(expected.cells.size());
      verdicts_.cells_right[position] += share;
      if (score.outcome == Outcome::kRight) {
        ++verdicts_.demos_right[position];
      } else if (is_right(position)) {
        stop(position, demo, score.outcome,
             verdicts_.reasons.of_demo(score, evaluations_.outputs[n], expected));
      }
    });
    return true;
  }

  void answer_tests() {
    for (const auto& [solver, task, position] : window_) {
      const auto demos = static_cast<std::uint32_t>(trial_.tasks[task].demos.size());
      verdicts_.cells_right[position] /= static_cast<float>(std::max(demos, 1U));
      if (!is_right(position)) continue;
      for (std::uint32_t test = 0; test < trial_.tasks[task].test_inputs.size(); ++test) {
        evaluations_.add({solver, task, demos + test}, position);
      }
    }
    if (!evaluations_.batch.empty()) evaluations_.run([&](std::size_t n) { take_answer(n); });
  }

  void take_answer(std::size_t n) {
    const engine::Evaluation& evaluation = evaluations_.batch[n];
    const std::size_t position = evaluations_.owners[n];
    const arc::Grid& output = evaluations_.outputs[n];
    if (!is_right(position)) return;
    if (!arc::is_picture(output)) {
      return stop(position, evaluation.grid, Outcome::kNoAnswer,
                  output.cells.empty() ? verdicts_.reasons.of_missing(evaluations_.scores[n])
                                       : verdicts_.reasons.of_colours());
    }
    const arc::Task& task = trial_.tasks[evaluation.task];
    const std::size_t tests = task.test_inputs.size();
    if (evaluation.grid + 1 < task.demos.size() + tests) return;
    const auto answers = std::span(evaluations_.outputs).subspan(n + 1 - tests, tests);
    verdicts_.first_answers[position] = std::ssize(verdicts_.answers.offsets);
    for (const arc::Grid& answer : answers) verdicts_.answers.append(answer);
    verdicts_.scores[position] =
        static_cast<float>(arc::score_task(trial_.solutions[evaluation.task], answers, {}).share());
  }

  Evaluations& evaluations_;
  const Trial& trial_;
  Verdicts& verdicts_;
  std::vector<Attempt> window_;
};

}  // namespace

Verdicts::Verdicts(std::size_t count)
    : outcomes(count, kRight),
      demos_right(count),
      stopped_at(count, -1),
      cells_right(count),
      scores(count),
      first_answers(count),
      reason_numbers(count) {}

Programs::Programs(std::span<const std::string_view> texts, const std::function<void()>& tick) {
  solvers_.reserve(texts.size());
  for (const std::string_view text : texts) {
    tick();
    const auto next = static_cast<std::int32_t>(battery_.solvers().size());
    solvers_.push_back(battery_.add_program(text, {}) ? next : kRejected);
  }
}

Verdicts Programs::evaluate(const Trial& trial, const engine::Options& options) const {
  const bool is_paired = !trial.own_tasks.empty();
  const std::size_t columns = is_paired ? 1 : trial.tasks.size();
  Verdicts verdicts(solvers_.size() * columns);
  engine::Engine engine(battery_, trial.tasks, with_card(options, verdicts.outcomes.size()));
  Evaluations evaluations{engine, options.tick};
  AttemptWindow examiner(evaluations, trial, verdicts);
  if (is_paired) {
    std::vector<std::uint32_t> order(solvers_.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::uint32_t n) { return trial.own_tasks[n]; });
    for (const std::uint32_t n : order) examiner.add(solvers_[n], trial.own_tasks[n], n);
  } else {
    for (std::uint32_t task = 0; task < columns; ++task) {
      for (std::size_t n = 0; n < solvers_.size(); ++n) {
        examiner.add(solvers_[n], task, n * columns + task);
      }
    }
  }
  examiner.finish();
  return verdicts;
}

GridList Programs::run(const arc::Task& task, const engine::Options& options) const {
  const std::size_t columns = task.test_inputs.size();
  const auto demos = static_cast<std::uint32_t>(task.demos.size());
  GridList results(solvers_.size() * columns);
  engine::Engine engine(battery_, {&task, 1}, with_card(options, results.offsets.size()));
  Evaluations evaluations{engine, options.tick};
  const auto take = [&](std::size_t n) {
    results.set(evaluations.owners[n], evaluations.outputs[n], evaluations.scores[n]);
  };
  for (std::uint32_t grid = 0; grid < columns; ++grid) {
    for (std::size_t n = 0; n < solvers_.size(); ++n) {
      if (solvers_[n] == kRejected) continue;
      evaluations.add({static_cast<std::uint32_t>(solvers_[n]), 0, demos + grid},
                      n * columns + grid);
      if (evaluations.batch.size() >= engine.preferred_batch()) evaluations.run(take);
    }
  }
  evaluations.run(take);
  return results;
}

}  // namespace arcbatt::python
