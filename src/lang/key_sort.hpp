#pragma once

#include <vector>

#include "lang/value.hpp"

namespace arcbatt::lang {

/// Makes the keys ascend, without repeats.
void sort_keys(std::vector<Key>& keys);

}  // namespace arcbatt::lang
