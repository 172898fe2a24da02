#pragma once

#include <optional>

#include "kernels/ops/step.hpp"
#include "lang/term.hpp"

namespace arcbatt::lang {

/// Compiles `term`, which reads `I` and perhaps `J`, to calls of board definitions. Nothing if one
/// of its operations has none, or if it has too many.
std::optional<kernels::board::Step> board_step(const Term& term);

}  // namespace arcbatt::lang
