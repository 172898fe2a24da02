#pragma once

#include <cstddef>
#include <optional>

#include "search/candidate_sink.hpp"
#include "search/enumeration/values.hpp"
#include "search/guide/guide.hpp"
#include "search/shard.hpp"

namespace arcbatt::search {

/// What the enumeration hands to the composition.
struct Enumeration {
  Values values;
  int bits = 0;  ///< The cost of the last level that it began.
};

/// The framed values of fewest bits, up to `most` of them. With `must_be_full`, none has a clear
/// cell.
std::vector<ValueId> cheapest_frames(const Values& values, std::size_t most, bool must_be_full);

/// The full framed values with the best trade-off of bits and right cells, up to `most` of them.
std::vector<ValueId> nearest_frames(const Values& values, std::size_t most);

/// Grows a table of distinct values from the problem's inputs, the cheapest first, until the budget
/// is spent. They take up to half of the arena. Unless that stage is off, those that are the
/// outputs go to the sink. The sink's near misses join the table at the end. The problem must pass
/// `Values::can_hold`. Shards all make the cheapest values, and each goes on from its own share of
/// them.
Enumeration enumerate(kernels::search::Arena& arena, CandidateSink& sink, Budget& budget,
                      Stages stages, const std::optional<Advice>& advice, Shard shard = {});

}  // namespace arcbatt::search
