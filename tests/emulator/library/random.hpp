#pragma once

#include <cstdint>
#include <utility>

namespace arcbatt::emulator {

/// A linear congruential generator, since a warp is shuffled at every collective.
class Random {
 public:
  explicit Random(std::uint64_t seed) : state_(seed * 0x9E3779B97F4A7C15) {}

  std::uint32_t next() {
    state_ = state_ * 6364136223846793005 + 1442695040888963407;
    return static_cast<std::uint32_t>(state_ >> 32);
  }

  std::uint64_t below(std::uint64_t limit) { return next() * limit >> 32; }

  template <class Items>
  void shuffle(Items& items) {
    for (auto size = items.size(); size > 1; --size) std::swap(items[size - 1], items[below(size)]);
  }

 private:
  std::uint64_t state_;
};

}  // namespace arcbatt::emulator
