#include "learn/bits.hpp"

#include <algorithm>
#include <bit>

#include "base/also_avx2.hpp"

namespace arcbatt::learn {
namespace {

ARCBATT_ALSO_AVX2 int count_both(const std::uint64_t* a, const std::uint64_t* b,
                                 std::size_t words) {
  int total = 0;
  for (std::size_t n = 0; n < words; ++n) total += std::popcount(a[n] & b[n]);
  return total;
}

ARCBATT_ALSO_AVX2 void sample_evenly(const std::uint64_t* bits, std::uint32_t total,
                                     std::uint16_t* sample, std::uint32_t size) {
  const std::uint64_t stride = (std::uint64_t{total} << 32) / size;
  std::uint64_t left = bits[0];
  std::uint32_t word = 0;
  std::uint32_t passed = 0;
  for (std::uint32_t n = 0; n < size; ++n) {
    const auto rank = static_cast<std::uint32_t>((n * stride + stride / 2) >> 32);
    for (; passed + std::popcount(left) <= rank; left = bits[++word]) passed += std::popcount(left);
    for (; passed < rank; ++passed) left &= left - 1;
    sample[n] = static_cast<std::uint16_t>(64 * word + std::countr_zero(left));
  }
}

}  // namespace

int count_common(BitSpan a, BitSpan b) {
  return count_both(a.data(), b.data(), std::min(a.size(), b.size()));
}

void take_sample(BitSpan bits, std::span<std::uint16_t> sample) {
  sample_evenly(bits.data(), count(bits), sample.data(), static_cast<std::uint32_t>(sample.size()));
}

}  // namespace arcbatt::learn
