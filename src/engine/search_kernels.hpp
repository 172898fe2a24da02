#pragma once

#include <cstddef>

#include "kernels/search/runner.hpp"

namespace arcbatt::engine {

/// The search's kernels on one device, and memory there that is kept from one search to the next.
class SearchKernels {
 public:
  explicit SearchKernels(kernels::SearchDevice& device) : runner_(device) {}

  [[nodiscard]] kernels::search::Runner& runner() { return runner_; }

  /// All arenas share one block, so this invalidates any earlier one.
  kernels::search::Arena arena(std::size_t bytes) {
    if (bytes > bytes_) {
      memory_.reset();
      bytes_ = 0;
      memory_ = runner_.device().allocate(bytes);
      bytes_ = bytes;
    }
    return {runner_, memory_.get(), bytes};
  }

 private:
  kernels::search::Runner runner_;
  kernels::SearchDevice::Memory memory_;
  std::size_t bytes_ = 0;
};

}  // namespace arcbatt::engine
