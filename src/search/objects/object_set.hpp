#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

namespace arcbatt::search::objects {

constexpr int kMostObjects = 512;

/// Some of a table's objects.
struct ObjectSet {
  std::array<std::uint64_t, kMostObjects / 64> words{};

  bool operator==(const ObjectSet&) const = default;
  bool operator[](int n) const { return (words[n >> 6] >> (n & 63) & 1) != 0; }
  void insert(int n, bool is_in = true) { words[n >> 6] |= std::uint64_t{is_in} << (n & 63); }

  friend ObjectSet operator&(ObjectSet a, const ObjectSet& b) {
    for (std::size_t n = 0; n < a.words.size(); ++n) a.words[n] &= b.words[n];
    return a;
  }
  friend ObjectSet operator-(ObjectSet a, const ObjectSet& b) {
    for (std::size_t n = 0; n < a.words.size(); ++n) a.words[n] &= ~b.words[n];
    return a;
  }

  [[nodiscard]] bool any() const {
    std::uint64_t all = 0;
    for (const std::uint64_t word : words) all |= word;
    return all != 0;
  }
  [[nodiscard]] int count() const {
    int sum = 0;
    for (const std::uint64_t word : words) sum += word == 0 ? 0 : std::popcount(word);
    return sum;
  }
};

/// The objects whose values pass `test`.
template <class Test>
ObjectSet objects_where(const std::vector<std::int8_t>& values, Test test) {
  ObjectSet set;
  for (std::size_t first = 0; first < values.size(); first += 64) {
    std::uint64_t word = 0;
    for (std::size_t n = std::min(first + 64, values.size()); n-- > first;) {
      word = 2 * word + (test(values[n]) ? 1 : 0);
    }
    set.words[first / 64] = word;
  }
  return set;
}

}  // namespace arcbatt::search::objects
