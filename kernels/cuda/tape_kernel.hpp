#pragma once

// The tape kernel has a file of its own, as it is most of nvcc's work.

#include <cstddef>
#include <cstdint>

#include "kernels/cuda/runtime.hpp"
#include "kernels/tape/format.hpp"

namespace arcbatt::kernels::cuda {

/// All the pointers are to the card's memory.
struct TapeLaunch {
  tape::Context context;
  const tape::Job* jobs;
  tape::Result* results;
  Board* outputs;        ///< By job, or null.
  Board* target;         ///< By the job's input, or null. At most one of the two is set.
  tape::Arena* arenas;   ///< One for each warp.
  std::uint32_t* drawn;  ///< Counts the jobs that warps have taken, from 0.
  std::uint32_t job_count;
  std::uint32_t warps;
};

/// How many warps of the tape kernel a multiprocessor of the current card runs at once.
std::size_t tape_warps_per_multiprocessor();

void launch_tapes(Stream& stream, const TapeLaunch& launch);

}  // namespace arcbatt::kernels::cuda
