#include "kernels/cpu/lanes_avx512.hpp"
#include "kernels/cpu/make_routines.hpp"

namespace arcbatt::kernels {
namespace {

struct Avx512Codec {
  static constexpr bool kExact = true;
  using Bytes [[gnu::vector_size(32)]] = std::uint8_t;

  static __m256i plane_bit(int p) { return _mm256_set1_epi8(static_cast<char>(1 << p)); }

  static std::uint32_t split(const std::int8_t* cells, int width, std::uint32_t* bits) {
    const __m256i row = _mm256_maskz_loadu_epi8(low_bits(width), cells);
    for (int p = 0; p < kPlanes; ++p) bits[p] = _mm256_test_epi8_mask(row, plane_bit(p));
    return _mm256_cmpgt_epu8_mask(__m256i(Bytes(row) + 1), _mm256_set1_epi8(15));
  }

  static void join(const std::uint32_t* bits, int width, std::int8_t* cells) {
    Bytes row{};
    for (int p = 0; p < kPlanes; ++p) row |= Bytes(_mm256_maskz_mov_epi8(bits[p], plane_bit(p)));
    _mm256_mask_storeu_epi8(cells, low_bits(width), __m256i(((row + 1) & 15) - 1));
  }
};

}  // namespace

constinit const CpuRoutines kAvx512Routines = make_routines<Avx512Lanes, Avx512Codec>();

}  // namespace arcbatt::kernels
