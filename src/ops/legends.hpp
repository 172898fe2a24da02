#pragma once

#include "ops/picture.hpp"

namespace arcbatt::ops {

/// The help is in `legends_family`.
Grid by_legend(const Grid& layer, const Grid& legend, Offset step);

}  // namespace arcbatt::ops
