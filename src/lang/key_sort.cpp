#include "lang/key_sort.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <functional>

namespace arcbatt::lang {
namespace {

constexpr std::size_t kFewKeys = 24;
constexpr int kMostBits = 18;

/// The values that one part of the keys takes.
struct Range {
  int low = std::numeric_limits<int>::max();
  int high = std::numeric_limits<int>::min();

  void add(int value) {
    low = std::min(low, value);
    high = std::max(high, value);
  }
  [[nodiscard]] int bits() const {
    return static_cast<int>(std::bit_width(static_cast<unsigned>(high - low)));
  }
};

/// A patch mostly lies in a small box and has few colours, so its keys can be ticked off in a
/// bitmap and read back in order. Returns false if that would be mostly empty.
bool sort_by_bitmap(std::vector<Key>& keys) {
  Range rows;
  Range columns;
  Range colours;
  for (const Key key : keys) {
    rows.add(key_i(key));
    columns.add(key_j(key));
    colours.add(key_colour(key));
  }
  const int j_shift = colours.bits();
  const int i_shift = j_shift + columns.bits();
  if (i_shift + rows.bits() > kMostBits) return false;
  const std::size_t words =
      (static_cast<std::size_t>(rows.high - rows.low + 1) << i_shift) / 64 + 1;
  if (words > 16 * keys.size()) return false;

  std::array<std::uint64_t, (1 << kMostBits) / 64 + 1> seen;
  std::fill_n(seen.begin(), words, 0);
  const Key corner = make_key(rows.low, columns.low, colours.low);
  for (const Key key : keys) {
    const Key offset = key - corner;
    const Key place =
        (offset >> 20) << i_shift | (offset >> 8 & 0xfff) << j_shift | (offset & 0xff);
    seen[place / 64] |= std::uint64_t{1} << place % 64;
  }
  std::size_t count = 0;
  for (std::size_t word = 0; word < words; ++word) {
    for (std::uint64_t bits = seen[word]; bits != 0; bits &= bits - 1) {
      const auto place = static_cast<Key>(word * 64 + std::countr_zero(bits));
      const Key in_row = place & ((1U << i_shift) - 1);
      keys[count++] = corner + ((place >> i_shift) << 20 | (in_row >> j_shift) << 8 |
                                (in_row & ((1U << j_shift) - 1)));
    }
  }
  keys.resize(count);
  return true;
}

}  // namespace

void sort_keys(std::vector<Key>& keys) {
  if (std::ranges::adjacent_find(keys, std::greater_equal()) == keys.end()) return;
  if (keys.size() > kFewKeys && sort_by_bitmap(keys)) return;
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
}

}  // namespace arcbatt::lang
