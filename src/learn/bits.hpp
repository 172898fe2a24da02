#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace arcbatt::learn {

/// A set of examples, such as cells or objects: a bit for each.
using Bits = std::vector<std::uint64_t>;
using BitSpan = std::span<const std::uint64_t>;

inline void insert(Bits& bits, int example) {
  bits[example >> 6] |= std::uint64_t{1} << (example & 63);
}
inline bool has(BitSpan bits, int example) {
  return (bits[example >> 6] >> (example & 63) & 1) != 0;
}
inline Bits no_examples(std::size_t count) { return Bits((count + 63) / 64); }

/// How many examples are in both, as far as the shorter goes.
int count_common(BitSpan a, BitSpan b);
inline int count(BitSpan bits) { return count_common(bits, bits); }

/// Fills `sample` with the numbers of evenly spaced examples, some twice if there are few. `bits`
/// is not empty.
void take_sample(BitSpan bits, std::span<std::uint16_t> sample);

/// The examples of `a` that are in `b`, or with `is_negated` that are not. `b` may be longer.
inline Bits narrowed(Bits a, BitSpan b, bool is_negated = false) {
  const std::uint64_t flip = is_negated ? ~std::uint64_t{0} : 0;
  for (std::size_t n = 0; n < a.size(); ++n) a[n] &= b[n] ^ flip;
  return a;
}

}  // namespace arcbatt::learn
