#include "kernels/cpu/lanes_avx2.hpp"
#include "kernels/cpu/make_routines.hpp"

namespace arcbatt::kernels {
namespace {

struct Avx2Codec {
  static constexpr bool kExact = false;
  using Bytes [[gnu::vector_size(32)]] = std::uint8_t;

  static std::uint32_t split(const std::int8_t* cells, int /*width*/, std::uint32_t* bits) {
    const __m256i row = _mm256_loadu_si256(reinterpret_cast<const __m256i*>(cells));
    for (int p = 0; p < kPlanes; ++p) bits[p] = _mm256_movemask_epi8(_mm256_slli_epi16(row, 7 - p));
    return _mm256_movemask_epi8(__m256i(Bytes(row) + 1 > 15));
  }

  static void join(const std::uint32_t* bits, int /*width*/, std::int8_t* cells) {
    constexpr long long kOnes = 0x0101010101010101;
    const __m256i own_byte = _mm256_setr_epi64x(0, kOnes, 2 * kOnes, 3 * kOnes);
    const auto own_bit = Bytes(_mm256_set1_epi64x(static_cast<long long>(0x8040201008040201)));
    Bytes row{};
    for (int p = kPlanes - 1; p >= 0; --p) {
      const __m256i word = _mm256_set1_epi32(static_cast<int>(bits[p]));
      // A true comparison is -1, so subtracting it brings in a 1.
      row = row + row - Bytes((Bytes(_mm256_shuffle_epi8(word, own_byte)) & own_bit) == own_bit);
    }
    _mm256_storeu_si256(reinterpret_cast<__m256i*>(cells), __m256i(row | Bytes(row == 15)));
  }
};

}  // namespace

constinit const CpuRoutines kAvx2Routines = make_routines<Avx2Lanes, Avx2Codec>();

}  // namespace arcbatt::kernels
