#pragma once

#include <cuda_runtime.h>

#include <cstdint>

#include "kernels/lanes.hpp"

#define ARCBATT_DEVICE __device__ __forceinline__

namespace arcbatt::kernels {

/// `Lanes` on a warp: lane i holds row i. All 32 lanes take part in every call, and all hold every
/// scalar result. Blocks are one-dimensional and made of whole warps. Nothing here needs more than
/// sm_60.
class WarpLanes {
  using Word = std::uint32_t;
  static constexpr Word kAllLanes = ~0U;

 public:
  /// Not a bare word, so that branching on a value that differs between lanes does not compile.
  struct Rows {
    Word word;

#define ARCBATT_ROW_OPERATOR(op, Operand, operand)                               \
  ARCBATT_INLINE Rows operator op(Operand b) const { return {word op operand}; } \
  ARCBATT_INLINE Rows& operator op##=(Operand b) { return *this = *this op b; }
    ARCBATT_ROW_OPERATOR(&, Rows, b.word)
    ARCBATT_ROW_OPERATOR(|, Rows, b.word)
    ARCBATT_ROW_OPERATOR(^, Rows, b.word)
    ARCBATT_ROW_OPERATOR(+, Rows, b.word)
    ARCBATT_ROW_OPERATOR(-, Rows, b.word)
    ARCBATT_ROW_OPERATOR(*, Rows, b.word)
    ARCBATT_ROW_OPERATOR(<<, int, b)
    ARCBATT_ROW_OPERATOR(>>, int, b)
#undef ARCBATT_ROW_OPERATOR
    ARCBATT_INLINE Rows operator~() const { return {~word}; }
  };
  using Half = WarpLanes;
  static constexpr int kRowCount = kSide;
  static constexpr bool kIsWarp = true;

  ARCBATT_DEVICE static int lane() { return static_cast<int>(threadIdx.x % kSide); }

  ARCBATT_DEVICE static Rows zero() { return {0}; }
  ARCBATT_DEVICE static Rows splat(Word word) { return {word}; }
  ARCBATT_DEVICE static Rows row_index() { return {static_cast<Word>(lane())}; }

  ARCBATT_DEVICE static Rows load(const Mask& mask) { return {mask.rows[lane()]}; }
  ARCBATT_DEVICE static void store(Mask& mask, Rows a) { mask.rows[lane()] = a.word; }
  ARCBATT_DEVICE static void sync() { __syncwarp(kAllLanes); }

  template <class T, class Value>
  ARCBATT_DEVICE static void store_word(T* place, const Value& value) {
    sync();  // A lane that lags may not have read the old value yet.
    if (lane() == 0) *place = value;
    sync();  // A lane that leads must not read before the store.
  }

  ARCBATT_DEVICE static Rows load_words(const Word* words) { return {words[lane()]}; }
  ARCBATT_DEVICE static void store_words(Word* words, int count, Rows a) {
    if (lane() < count) words[lane()] = a.word;
  }

  template <class Function>
  ARCBATT_DEVICE static Rows tabulate(int count, Function function) {
    return {lane() < count ? static_cast<Word>(function(lane())) : 0};
  }

  ARCBATT_DEVICE static Word fetch_add(Word* counter, Word amount) {
    Word before = 0;
    if (lane() == 0) before = atomicAdd(counter, amount);
    return row({before}, 0);
  }

  ARCBATT_DEVICE static Word fetch_max(Word* place, Word word) {
    Word before = 0;
    if (lane() == 0) before = atomicMax(place, word);
    return row({before}, 0);
  }

  ARCBATT_DEVICE static std::uint64_t fill_if_zero(std::uint64_t* place, std::uint64_t key) {
    unsigned long long before = 0;
    if (lane() == 0) before = atomicCAS(reinterpret_cast<unsigned long long*>(place), 0, key);
    const std::uint64_t high = row({static_cast<Word>(before >> kSide)}, 0);
    return high << kSide | row({static_cast<Word>(before)}, 0);
  }

  ARCBATT_DEVICE static Rows shift_left(Rows a, Rows counts) {
    return {counts.word < kSide ? a.word << counts.word : 0};
  }
  ARCBATT_DEVICE static Rows shift_right(Rows a, Rows counts) {
    return {counts.word < kSide ? a.word >> counts.word : 0};
  }
  ARCBATT_DEVICE static Rows where_equal(Rows a, Rows b) { return {all_bits_if(a.word == b.word)}; }
  ARCBATT_DEVICE static Rows where_less(Rows a, Rows b) {
    return {all_bits_if(static_cast<int>(a.word) < static_cast<int>(b.word))};
  }
  ARCBATT_DEVICE static Rows reverse_bits(Rows a) { return {__brev(a.word)}; }

  ARCBATT_DEVICE static Rows shift_columns(Rows a, int n) {
    const auto count = static_cast<Word>(n);
    return n >= 0 ? shift_left(a, {count}) : shift_right(a, {0 - count});
  }
  ARCBATT_DEVICE static Rows shift_rows(Rows a, int n) {
    const Rows source = row_index() - splat(n);
    return gather(a, source) & splat(all_bits_if(source.word < kSide));
  }
  ARCBATT_DEVICE static Rows up(Rows a) { return shift_rows(a, -1); }
  ARCBATT_DEVICE static Rows down(Rows a) { return shift_rows(a, 1); }
  ARCBATT_DEVICE static Rows reverse_rows(Rows a) { return exchange(a, kSide - 1); }

  ARCBATT_DEVICE static Rows transpose(Rows a) {
    Word left = 0x0000FFFF;
    // Swaps the two off-diagonal blocks of every square of four, for ever smaller blocks.
    for (int size = kSide / 2; size > 0; size /= 2, left ^= left << size) {
      const Word other = exchange(a, size).word;
      const bool upper = (lane() & size) == 0;
      a.word = upper ? (a.word & left) | (other & left) << size
                     : (a.word & ~left) | (other >> size & left);
    }
    return a;
  }

  ARCBATT_DEVICE static Rows gather(Rows a, Rows index) {
    return {__shfl_sync(kAllLanes, a.word, static_cast<int>(index.word % kSide))};
  }

  ARCBATT_DEVICE static Word row(Rows a, int i) { return __shfl_sync(kAllLanes, a.word, i); }
  ARCBATT_DEVICE static Word occupied_rows(Rows a) { return __ballot_sync(kAllLanes, a.word != 0); }

  ARCBATT_DEVICE static Word or_rows(Rows a) {
    for (int step = kSide / 2; step > 0; step /= 2) a |= exchange(a, step);
    return a.word;
  }

  ARCBATT_DEVICE static Word sum(Rows a) {
    for (int step = kSide / 2; step > 0; step /= 2) a += exchange(a, step);
    return a.word;
  }

  ARCBATT_DEVICE static int count(Rows a) {
    return static_cast<int>(sum(splat(bit_count(a.word))));
  }

  ARCBATT_DEVICE static bool any(Rows a) { return __any_sync(kAllLanes, a.word != 0) != 0; }
  ARCBATT_DEVICE static bool equal(Rows a, Rows b) { return !any(a ^ b); }

 private:
  /// Row i of the result is row `i ^ flip`.
  ARCBATT_DEVICE static Rows exchange(Rows a, int flip) {
    return {__shfl_xor_sync(kAllLanes, a.word, flip)};
  }
};

static_assert(Lanes<WarpLanes>);

}  // namespace arcbatt::kernels
