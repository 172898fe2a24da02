#pragma once

#include <chrono>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "arc/task.hpp"
#include "base/stopwatch.hpp"
#include "engine/battery.hpp"
#include "engine/options.hpp"
#include "engine/records.hpp"
#include "engine/resident.hpp"
#include "engine/statistics.hpp"
#include "kernels/board.hpp"

namespace arcbatt::engine {

struct EngineContext;

/// One solver on one grid.
struct Evaluation {
  std::uint32_t solver = 0;
  std::uint32_t task = 0;
  std::uint32_t grid = 0;  ///< Counts the task's demos, then its test inputs.
};

/// An evaluation's result. On a test input there is nothing to compare with: a value is `kWrong`,
/// with no cells right.
struct Score {
  Outcome outcome = Outcome::kWrong;
  std::uint32_t cells_right = 0;  ///< 0 when the shape is wrong.
  std::uint32_t nanoseconds = 0;
  Fault fault;
};

/// The one door to the executors: programs and grids in, scores or outputs out. Where a result
/// was computed never shows in it.
class Engine {
 public:
  /// `battery` and `tasks` must outlive the engine. Throws `InputError` for an instruction
  /// set that this CPU lacks, and under `DeviceChoice::kCuda` for a card that cannot be opened.
  Engine(const Battery& battery, std::span<const arc::Task> tasks, Options options);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;

  /// Lowers the solvers and packs the grids of a batch, which `evaluate` otherwise does on first
  /// use. Throws `std::out_of_range` if an evaluation names no solver or no grid.
  void prepare(std::span<const Evaluation> batch);

  /// Scores a batch. Evaluations on one grid share most when they are adjacent. `outputs`, if
  /// given, receives each evaluation's grid, which is empty where the value is no grid. Without
  /// `counts_cells`, a wrong score's `cells_right` means nothing.
  void evaluate(std::span<const Evaluation> batch, std::vector<Score>& scores,
                std::vector<arc::Grid>* outputs = nullptr, Deadline deadline = {},
                bool counts_cells = true);

  /// `expression` is in the solver language and reads the grid `I`, as in `rot90(I)`, and perhaps
  /// a second grid `J`. Throws `InputError` if it is malformed.
  [[nodiscard]] Operation compile(std::string_view expression);
  [[nodiscard]] ResidentBatch load(std::span<const arc::Grid> grids);
  /// The operation's result on each value. It returns when the work is done.
  [[nodiscard]] ResidentBatch apply(const Operation& operation, const ResidentBatch& batch);
  /// For an operation that reads `J`, which takes each of `others` in turn, and then starts again.
  [[nodiscard]] ResidentBatch apply(const Operation& operation, const ResidentBatch& batch,
                                    std::span<const arc::Grid> others);
  /// The values on the host, for as long as the batch lives. One that is marked, or does not fit
  /// a board, has no height.
  [[nodiscard]] std::span<const kernels::Board> boards(const ResidentBatch& batch);
  /// Compares each value with the one at its place in `expected`, a batch of the same size. A
  /// marked value's score has the outcome and the fault of the operation that gave no grid.
  void score(const ResidentBatch& batch, const ResidentBatch& expected, std::vector<Score>& scores);
  /// A marked value gives an empty grid.
  void fetch(const ResidentBatch& batch, std::vector<arc::Grid>& grids);

  /// How many evaluations a batch should hold to keep the device busy.
  [[nodiscard]] std::size_t preferred_batch() const;

  [[nodiscard]] const Battery& battery() const;
  [[nodiscard]] std::span<const arc::Task> tasks() const;
  [[nodiscard]] std::string isa() const;
  /// "cpu", or the name of the card while it is in use.
  [[nodiscard]] std::string device() const;
  /// Why a card that was offered is not in use, or empty.
  [[nodiscard]] std::string device_note() const;
  [[nodiscard]] Statistics statistics() const;
  /// After `deadline` it counts only the solvers that were lowered before.
  [[nodiscard]] LoweringSummary lowering_summary(Deadline deadline = {});
  /// For executors that bring their own programs.
  [[nodiscard]] EngineContext& context();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arcbatt::engine
