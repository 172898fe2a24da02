#pragma once

#include <cstddef>
#include <cstdint>

namespace arcbatt {

/// SplitMix64. The standard distributions differ between libraries.
class Random {
 public:
  explicit Random(std::uint64_t seed = 0) : state_(seed) {}

  std::uint32_t below(std::size_t count) {
    state_ += 0x9e3779b97f4a7c15;
    std::uint64_t word = (state_ ^ state_ >> 30) * 0xbf58476d1ce4e5b9;
    word = (word ^ word >> 27) * 0x94d049bb133111eb;
    return static_cast<std::uint32_t>((word >> 32) * count >> 32);
  }
  bool chance(std::uint32_t percent) { return below(100) < percent; }
  /// The lower numbers are the likelier.
  std::uint32_t early(std::size_t count) {
    const std::uint64_t share = below(1 << 16);
    return static_cast<std::uint32_t>(share * share * count >> 32);
  }
  template <class Items>
  auto& among(Items& items) {
    return items[below(items.size())];
  }

  /// For an archive.
  [[nodiscard]] std::uint64_t& state() { return state_; }

 private:
  std::uint64_t state_;
};

}  // namespace arcbatt
