#include <bit>
#include <cstring>

#include "kernels/cpu/lanes_portable.hpp"
#include "kernels/cpu/make_routines.hpp"

namespace arcbatt::kernels {
namespace {

static_assert(std::endian::native == std::endian::little);

/// Eight cells at a time in a 64-bit word.
struct PortableCodec {
  static constexpr bool kExact = false;
  static constexpr std::uint64_t kOnes = 0x0101010101010101;

  /// Bit k of the result is bit 0 of byte k.
  static std::uint32_t collect(std::uint64_t bytes) {
    return static_cast<std::uint32_t>((bytes & kOnes) * 0x0102040810204080 >> 56);
  }

  /// Byte k of the result is bit k of `bits`.
  static std::uint64_t spread(std::uint32_t bits) {
    const std::uint64_t own_bit = (bits & 0xFF) * kOnes & 0x8040201008040201;
    return (own_bit + 0x7F * kOnes) >> 7 & kOnes;
  }

  /// Gives the bytes that are 15 the high nibble of -1.
  static std::uint64_t to_colors(std::uint64_t nibbles) {
    return nibbles | ((nibbles + kOnes) & 0x10 * kOnes) * 15;
  }

  static std::uint32_t split(const std::int8_t* cells, int width, std::uint32_t* bits) {
    std::uint32_t misfits = 0;
    for (int p = 0; p < kPlanes; ++p) bits[p] = 0;
    for (int j = 0; j < width; j += 8) {
      std::uint64_t bytes = 0;
      std::memcpy(&bytes, cells + j, sizeof bytes);
      for (int p = 0; p < kPlanes; ++p) bits[p] |= collect(bytes >> p) << j;
      const std::uint64_t lost = (bytes ^ to_colors(bytes & 15 * kOnes)) >> 4;
      misfits |= collect((lost + 15 * kOnes) >> 4) << j;
    }
    return misfits;
  }

  static void join(const std::uint32_t* bits, int width, std::int8_t* cells) {
    for (int j = 0; j < width; j += 8) {
      std::uint64_t nibbles = 0;
      for (int p = 0; p < kPlanes; ++p) nibbles |= spread(bits[p] >> j) << p;
      const std::uint64_t bytes = to_colors(nibbles);
      std::memcpy(cells + j, &bytes, sizeof bytes);
    }
  }
};

}  // namespace

constinit const CpuRoutines kPortableRoutines = make_routines<PortableLanes, PortableCodec>();

}  // namespace arcbatt::kernels
