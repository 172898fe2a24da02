#pragma once

#include <cstdint>
#include <functional>

namespace arcbatt::emulator {

constexpr unsigned kMaxThreadsPerBlock = 1024;

enum class Collective : std::uint8_t { kSync, kBallot, kAny, kShuffle, kExit };

struct Index {
  unsigned x;
};

Index running_thread();
Index running_block();
Index block_size();
Index grid_size();

/// Suspends the calling lane until its whole warp has arrived, and gives its share of the result.
/// The return address tells one call site from another.
[[gnu::noinline]] std::uint32_t meet(Collective kind, unsigned mask, std::uint32_t value,
                                     int source_lane);

/// Runs `body` once for each thread. Blocks run one at a time in random order; a block's warps take
/// turns at random, and a warp's lanes go to their next collective in random order.
void run_grid(const std::function<void()>& body, unsigned blocks, unsigned threads,
              std::uint64_t seed);

}  // namespace arcbatt::emulator
