#pragma once

#include <cstddef>

#include "engine/lowering/code.hpp"
#include "engine/lowering/tape.hpp"

// What is done to a whole program's code, in this order. Each takes how many registers it has.

namespace arcbatt::engine::lowering {

/// Drops pure lines whose results nothing reads.
void drop_unused(Code& code, std::size_t registers);

/// Sets `kMayClip` and `kMayCover` wherever no reader of a patch could tell.
void allow_clipping(Code& code, std::size_t registers, bool may_cover = true);

/// Shares the machine's registers by liveness, settles the jumps and appends the instructions.
void encode(const Code& code, std::size_t registers, Tapes& tapes);

}  // namespace arcbatt::engine::lowering
