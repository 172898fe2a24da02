#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

namespace arcbatt {

/// `count` distinct positions below `size`, ascending; all of them if `count` is no less. The same
/// on every platform.
std::vector<std::size_t> sample_positions(std::size_t size, std::size_t count, std::uint64_t seed);

}  // namespace arcbatt
