#pragma once

#include <cstdint>

namespace arcbatt::lang {

/// `kArcDsl` has cells `(colour, (i, j))`. `kDialect`, of `(S, I, C)` solvers, has `(i, j,
/// colour)`.
enum class Language : std::uint8_t { kArcDsl, kDialect };

}  // namespace arcbatt::lang
