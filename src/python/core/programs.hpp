#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <vector>

#include "arc/task.hpp"
#include "engine/engine.hpp"
#include "python/core/grid_list.hpp"

namespace arcbatt::python {

/// The outcome of a program that did not compile. The others are `engine::Outcome`'s.
constexpr std::uint8_t kInvalid = 255;

/// What became of each attempt, as columns.
struct Verdicts {
  explicit Verdicts(std::size_t count);

  std::vector<std::uint8_t> outcomes;
  std::vector<std::int32_t> demos_right;
  std::vector<std::int32_t> stopped_at;  ///< The first grid that went badly, or -1.
  std::vector<float> cells_right;
  std::vector<float> scores;
  std::vector<std::int64_t> first_answers;  ///< Positions in `answers`, where the outcome is right.
  std::vector<std::uint32_t> reason_numbers;
  Reasons reasons;
  GridList answers;
};

struct Trial {
  std::span<const arc::Task> tasks;
  std::span<const arc::Solution> solutions;  ///< Parallel to `tasks`.
  /// A task for each program, or else empty: each program then tries every task.
  std::span<const std::uint32_t> own_tasks;
  bool stop_early = false;
};

/// Program strings, compiled. It never changes, so threads can share it.
class Programs {
 public:
  static constexpr std::int32_t kRejected = -1;

  Programs(std::span<const std::string_view> texts, const std::function<void()>& tick);

  [[nodiscard]] const engine::Battery& battery() const { return battery_; }
  /// Each text's position in the battery. Those that are `kRejected` are its rejections, in order.
  [[nodiscard]] const std::vector<std::int32_t>& solvers() const { return solvers_; }

  /// The results of these two are by program, and then by task or test input.
  [[nodiscard]] Verdicts evaluate(const Trial& trial, const engine::Options& options) const;
  [[nodiscard]] GridList run(const arc::Task& task, const engine::Options& options) const;

 private:
  engine::Battery battery_{{}};
  std::vector<std::int32_t> solvers_;
};

}  // namespace arcbatt::python
