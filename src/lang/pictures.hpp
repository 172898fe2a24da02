#pragma once

#include <string_view>

namespace arcbatt::lang {

/// The part of the prelude that names the picture primitives. Each calls `_picture` with its
/// position, so that a new one needs nothing but its plain definition.
std::string_view picture_prelude();

}  // namespace arcbatt::lang
