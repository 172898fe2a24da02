#pragma once

#include <cstdint>
#include <map>
#include <string>

namespace arcbatt::engine {

struct CallProfile {
  std::uint64_t calls = 0;
  std::uint64_t nanoseconds = 0;
};

/// What an engine has done so far. None of it is part of the results or their digest.
struct Statistics {
  std::uint64_t cpu_kernel_calls = 0;  ///< Batch-kernel and tape-batch calls on CPU vectors.
  std::uint64_t gpu_kernel_calls = 0;  ///< Launches on the card.
  std::uint64_t cpu_o_g_grids = 0;     ///< Grids that the hybrid `o_g` kept on the CPU.
  std::uint64_t gpu_o_g_grids = 0;     ///< Grids that it sent to the card.
  std::uint64_t shared_hits = 0;       ///< Values that a solver found already computed.
  std::uint64_t cpu_tape_evaluations = 0;
  std::uint64_t gpu_tape_evaluations = 0;
  std::uint64_t left_board = 0;  ///< Tape evaluations that the interpreter had to redo.
  std::uint64_t interpreted_evaluations = 0;

  std::uint64_t lowering_nanoseconds = 0;
  std::uint64_t kernel_nanoseconds = 0;
  std::uint64_t tape_nanoseconds = 0;
  std::uint64_t interpreter_nanoseconds = 0;
  std::uint64_t device_start_nanoseconds = 0;

  std::map<std::string, CallProfile> kernels;     ///< By batch kernel; `calls` counts grids.
  std::map<std::string, CallProfile> primitives;  ///< With `Options::profile`.
};

/// How a battery divides between the executors. The same on every rank.
struct LoweringSummary {
  std::uint64_t lowered = 0;
  std::map<std::string, std::uint64_t> refused;  ///< Solvers left to the interpreter, by reason.
};

}  // namespace arcbatt::engine
