#pragma once

#include "search/term.hpp"

namespace arcbatt::search::evolution {

/// For a call that is no step of the table. Such calls come several to a production, so one is less
/// than a free choice.
constexpr int kPlainCallBits = 4;

/// A program's description length. A call that is a step of the table of operations has that step's
/// bits, and a common part counts once.
int bits_of(const Term& term);

}  // namespace arcbatt::search::evolution
