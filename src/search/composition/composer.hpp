#pragma once

#include "search/enumeration/enumerator.hpp"

namespace arcbatt::search {

/// Stacks the values in masked layers, so that each paints no cell wrong and mends many. It
/// proposes the stacks that fit, and the nearest misses.
void compose(kernels::search::Arena& arena, const Enumeration& enumeration, CandidateSink& sink,
             Budget& budget, Shard shard = {});

}  // namespace arcbatt::search
