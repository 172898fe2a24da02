#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "arc/grid.hpp"

namespace arcbatt::engine {

/// How an evaluation or an attempt ended. The numbers are stored in result files.
enum class Outcome : std::uint8_t {
  kRight = 0,       ///< Of an attempt: it fits every demo and answers every test input.
  kWrong = 1,       ///< It returned something other than a demo's output.
  kFailed = 2,      ///< A primitive failed, where Python would raise.
  kOverBudget = 3,  ///< It met the limit on work, memory or nesting.
  kTimedOut = 4,    ///< The task's wall-clock limit cut it short.
  kNoAnswer = 5,    ///< It fits every demo, and gave no grid for a test input.
};

/// Why an evaluation gave no value. All zero when it gave one.
struct Fault {
  std::uint32_t line = 0;       ///< In the solver's file.
  std::uint16_t primitive = 0;  ///< See `primitive_name`.
  std::uint16_t reason = 0;     ///< See `reason_text`.

  bool operator==(const Fault&) const = default;
};

std::string outcome_name(Outcome outcome);
std::string primitive_name(const Fault& fault);
std::string reason_text(const Fault& fault);
/// "line 7: argmax: the container is empty".
std::string describe(const Fault& fault);

/// One solver on one task. Plain bytes, as millions of them cross between ranks.
struct AttemptRecord {
  std::uint32_t solver = 0;       ///< Position in the battery.
  std::uint32_t evaluations = 0;  ///< Grids that it ran on, were the attempts made one by one.
  std::uint32_t demos_right = 0;
  std::uint32_t stopped_at = 0;  ///< The first grid that went badly: demos, then test inputs.
  float cells_right = 0;         ///< With `all`: the mean over demos of the share of cells right.
  float seconds = 0;
  Fault fault;
  Outcome outcome = Outcome::kWrong;
};

/// One cell of the matrix that `all` keeps: one solver on one demo.
struct DemoRecord {
  float cells_right = 0;  ///< The share of the output's cells; 0 when the shape is wrong.
  Outcome outcome = Outcome::kWrong;
};

/// Attempts that are counted, and not kept one by one.
struct AttemptCounts {
  std::uint64_t attempts = 0;
  std::uint64_t evaluations = 0;
  std::uint64_t failed = 0;
  std::uint64_t over_budget = 0;

  void add(const AttemptRecord& attempt);
  void add(const AttemptCounts& more);
};

/// A run of a task's attempts in a large job. A rank has packed them, and has reduced them to what
/// a summary needs, so that nobody else need unpack them.
struct PackedAttempts {
  AttemptCounts counts;
  std::uint64_t cells = 0;  ///< Of the matrix.
  std::uint64_t hash = 0;   ///< A sum over the attempts, so it does not show where a run ends.
  std::optional<AttemptRecord> first_over_budget;
  std::vector<std::byte> bytes;  ///< Until a file has them.
  std::uint64_t offset = 0;      ///< In that file.
  std::uint64_t size = 0;
};

/// All that a unit of work learns about one task. Only the `seconds` vary between runs.
struct TaskRecord {
  std::uint32_t task = 0;          ///< Position among the job's tasks.
  std::int32_t solver = -1;        ///< The first with `Outcome::kRight`, or -1.
  bool timed_out = false;          ///< The wall-clock limit left solvers untried or unfinished.
  std::vector<arc::Grid> answers;  ///< `solver`'s, one per test input; empty without one.
  std::vector<arc::Grid>
      runners_up;  ///< With `all`: the next fitting solver's that differ, or empty.
  std::vector<AttemptRecord> attempts;
  std::vector<DemoRecord> matrix;            ///< With `all`: attempts by demos, row by row.
  std::vector<std::uint16_t> differ_scores;  ///< For each cell of the matrix, each differ's.
  double seconds = 0;
  AttemptCounts left_out;  ///< Those that `AttemptOptions::most_kept` took from `attempts`.
  std::uint32_t first_solver = 0;
  bool is_partial = false;  ///< Later solvers have yet to be tried.
  /// In place of `attempts`, `matrix` and `differ_scores`.
  std::vector<PackedAttempts> packed;

  /// Of all its attempts, kept or not.
  [[nodiscard]] AttemptCounts counts() const;
  /// Adds the record of the solvers that come next.
  void append(TaskRecord next);
};

}  // namespace arcbatt::engine
