#pragma once

// A warp emulator and a fake CUDA runtime, on which the .cu sources run as C++ from one thread.
// It checks logic only, and says nothing of speed. docs/kernels.md lists what it catches.

#include <cstdint>
#include <limits>
#include <stdexcept>

namespace arcbatt::emulator {

/// A bug in the code under test, such as divergent lanes or a copy out of bounds. It is thrown by
/// the runtime call that meets it, and is no CUDA error, so that a fallback cannot hide it.
class Fault : public std::logic_error {
 public:
  using std::logic_error::logic_error;
};

/// Until `configure` is called, ARCBATT_EMULATOR_CARDS, ARCBATT_EMULATOR_FREE_BYTES and so on set
/// the members of those names.
struct Settings {
  bool driver = true;
  int cards = 1;
  std::uint64_t free_bytes = 256 << 20;  ///< On each card, before anything is allocated.
  /// Larger allocations on a card fail, whatever is free.
  std::uint64_t max_allocation = std::numeric_limits<std::uint64_t>::max();
  /// This launch, counting from 1, fails as it runs, and so does every call after it. 0: none.
  std::uint64_t fail_launch = 0;
  std::uint64_t seed = 1;
};

struct Counters {
  std::uint64_t launches = 0;
  std::uint64_t failed_allocations = 0;
  std::uint64_t bytes_uploaded = 0;
  std::uint64_t bytes_downloaded = 0;
};

Settings settings_from_environment();

/// Also clears the counters and any error.
void configure(const Settings& settings);

Counters counters();

}  // namespace arcbatt::emulator
