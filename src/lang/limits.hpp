#pragma once

#include <cstdint>

namespace arcbatt::lang {

/// What one evaluation may spend. Both are charged from logical sizes, never from the clock.
struct Limits {
  std::uint64_t work = 50'000'000;
  std::uint64_t memory = std::uint64_t{64} << 20;  ///< Bytes of values made.
};

}  // namespace arcbatt::lang
