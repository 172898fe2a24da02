#pragma once

#include <cstdint>
#include <span>
#include <string>

#include "arc/task.hpp"
#include "engine/lowering/tape.hpp"
#include "kernels/isa.hpp"
#include "lang/language.hpp"

namespace arcbatt::engine {

/// Runs solvers both as tapes and by the plain definitions, and fails the test where they differ:
/// in a value, in a failure or its place, or by a tape that counts fewer ticks than were charged.
class TapeRig {
 public:
  struct Tally {
    std::uint64_t programs = 0;
    std::uint64_t lowered = 0;
    std::uint64_t finished = 0;
    std::uint64_t failed = 0;
    std::uint64_t left_board = 0;
  };

  /// Runs the one function in `source` on the first `grids` demo inputs of the task. Returns how
  /// the last of them ended on the tape, or `kRunning` if the solver has no tape.
  kernels::tape::Status compare(const std::string& source, const arc::Task& task,
                                std::size_t grids = 1);

  kernels::Isa isa = kernels::best_isa();
  Folding folding = Folding::kOn;
  Tally tally;
  arc::Grid output;  ///< Of the last tape that finished.
};

/// ARC-AGI-1's training tasks if ../shared is there, else the embedded examples.
std::span<const arc::Task> real_tasks();

}  // namespace arcbatt::engine
