#pragma once

// What the parts of the fake runtime share.

#include <cuda_runtime.h>

#include <functional>

#include "tests/emulator/emulator.hpp"

namespace arcbatt::emulator {

struct Machine {
  Settings settings;
  Counters counters;
  int card = 0;
  cudaError_t last_error = cudaSuccess;
  cudaError_t sticky_error = cudaSuccess;
};

Machine& machine();

/// Records `error` for `cudaGetLastError`, and returns it.
cudaError_t report(cudaError_t error);

/// `work` runs as late as CUDA allows, so that a missing wait shows.
cudaError_t enqueue(cudaStream_t stream, std::function<void()> work);

/// Throws if a kernel wrote just outside an allocation.
void check_guards();

}  // namespace arcbatt::emulator
