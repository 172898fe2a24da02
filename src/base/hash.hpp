#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <span>

namespace arcbatt {

/// Adds a word to a hash.
constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  constexpr std::uint64_t kOdd = 0x9e3779b97f4a7c15;
  hash = (std::rotl(hash * kOdd, 21) + word + 2) * kOdd;
  return (hash ^ hash >> 29) * kOdd;
}

/// Of a run of items that have no padding.
template <class Items>
std::uint64_t hash_of(const Items& items, std::uint64_t hash = 0) {
  const auto bytes = std::as_bytes(std::span(items));
  std::size_t n = 0;
  std::uint64_t word = 0;
  for (; n + 8 <= bytes.size(); n += 8) {
    std::memcpy(&word, &bytes[n], 8);
    hash = mix(hash, word);
  }
  for (word = bytes.size(); n < bytes.size(); ++n) word = word << 8 | std::uint64_t(bytes[n]);
  return mix(hash, word);
}

}  // namespace arcbatt
