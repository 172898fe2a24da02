#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <utility>

namespace arcbatt::search {

/// One of several units that divide a search among them. Each works out its own part from these two
/// numbers, so they need no word from each other.
struct Shard {
  std::uint32_t index = 0;
  std::uint32_t count = 1;

  /// Shares the shards out among parts of these weights, and returns the half-open range of parts
  /// that falls to this one. It becomes one of those that have the same range, which are several
  /// only if that is a single part.
  std::pair<std::size_t, std::size_t> narrow(std::span<const double> weights);
};

inline constexpr std::uint32_t kMostShards = 1 << 20;

/// How many shards a round of this budget has. The ranks play no part, so the results are the same
/// on any number of them.
std::uint32_t shards_for(double evaluations);

}  // namespace arcbatt::search
