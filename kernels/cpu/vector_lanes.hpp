#pragma once

#include <cstdint>
#include <utility>

#include "kernels/lanes.hpp"

namespace arcbatt::kernels {

/// `kRows` rows in the compiler's vector type `Target::Vector`.
template <class Target, int kRows>
struct VectorRows {
  static constexpr int kParts = kRows / Target::kWidth;
  typename Target::Vector part[kParts];

  // g++ copies a trivial struct 16 bytes at a time, and a wider load of that copy then stalls.
  VectorRows() = default;
  ARCBATT_INLINE VectorRows(const VectorRows& other) { *this = other; }
  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it is harmless.
  ARCBATT_INLINE VectorRows& operator=(const VectorRows& other) {
    for (int p = 0; p < kParts; ++p) part[p] = other.part[p];
    return *this;
  }

#define ARCBATT_ROW_OPERATOR(op, Operand, operand)                        \
  ARCBATT_INLINE VectorRows& operator op##=(Operand b) {                  \
    for (int p = 0; p < kParts; ++p) part[p] = part[p] op operand;        \
    return *this;                                                         \
  }                                                                       \
  ARCBATT_INLINE VectorRows operator op(Operand b) const {                \
    VectorRows result;                                                    \
    for (int p = 0; p < kParts; ++p) result.part[p] = part[p] op operand; \
    return result;                                                        \
  }
  ARCBATT_ROW_OPERATOR(&, const VectorRows&, b.part[p])
  ARCBATT_ROW_OPERATOR(|, const VectorRows&, b.part[p])
  ARCBATT_ROW_OPERATOR(^, const VectorRows&, b.part[p])
  ARCBATT_ROW_OPERATOR(+, const VectorRows&, b.part[p])
  ARCBATT_ROW_OPERATOR(-, const VectorRows&, b.part[p])
  ARCBATT_ROW_OPERATOR(*, const VectorRows&, b.part[p])
  ARCBATT_ROW_OPERATOR(<<, int, b)
  ARCBATT_ROW_OPERATOR(>>, int, b)
#undef ARCBATT_ROW_OPERATOR

  ARCBATT_INLINE VectorRows operator~() const {
    VectorRows result;
    for (int p = 0; p < kParts; ++p) result.part[p] = ~part[p];
    return result;
  }
};

/// `Lanes` on CPU vectors. `Target` supplies what the compiler's vector types cannot say well.
template <class Target, int kRows = kSide>
class VectorLanes {
  using Vector = typename Target::Vector;
  using Signed = typename Target::Signed;
  using Word = std::uint32_t;
  static constexpr int kWidth = Target::kWidth;
  static constexpr int kParts = kRows / kWidth;
  using Indices = std::make_integer_sequence<int, kWidth>;

 public:
  static constexpr int kRowCount = kRows;
  static constexpr bool kIsWarp = false;
  using Rows = VectorRows<Target, kRows>;
  using Half = VectorLanes<Target, kSide / 2>;

  ARCBATT_INLINE static Rows zero() { return splat(0); }

  ARCBATT_INLINE static Rows splat(Word word) {
    Rows result;
    for (int p = 0; p < kParts; ++p) result.part[p] = Vector{} + word;
    return result;
  }

  ARCBATT_INLINE static Rows row_index() {
    Rows result;
    for (int p = 0; p < kParts; ++p) result.part[p] = iota(Indices{}) + Word(p * kWidth);
    return result;
  }

  ARCBATT_INLINE static Rows load(const Mask& mask) { return read(mask.rows); }
  ARCBATT_INLINE static void store(Mask& mask, const Rows& a) { write(mask.rows, a); }
  ARCBATT_INLINE static void sync() {}

  template <class T, class Value>
  ARCBATT_INLINE static void store_word(T* place, const Value& value) {
    *place = value;
  }

  ARCBATT_INLINE static Rows load_words(const Word* words) { return read(words); }
  ARCBATT_INLINE static void store_words(Word* words, int /*count*/, const Rows& a) {
    write(words, a);
  }

  template <class Function>
  ARCBATT_INLINE static Rows tabulate(int count, Function function) {
    alignas(64) Word rows[kRows];
    write(rows, zero());
    for (int i = 0; i < count; ++i) rows[i] = function(i);
    return read(rows);
  }

  ARCBATT_INLINE static Word fetch_add(Word* place, Word amount) {
    return (*place += amount) - amount;
  }
  ARCBATT_INLINE static Word fetch_max(Word* place, Word word) {
    const Word before = *place;
    if (word > before) *place = word;
    return before;
  }
  ARCBATT_INLINE static std::uint64_t fill_if_zero(std::uint64_t* place, std::uint64_t key) {
    const std::uint64_t before = *place;
    if (before == 0) *place = key;
    return before;
  }

  ARCBATT_INLINE static Rows shift_left(Rows a, const Rows& counts) {
    for (int p = 0; p < kParts; ++p) a.part[p] = Target::shift_left(a.part[p], counts.part[p]);
    return a;
  }

  ARCBATT_INLINE static Rows shift_right(Rows a, const Rows& counts) {
    for (int p = 0; p < kParts; ++p) a.part[p] = Target::shift_right(a.part[p], counts.part[p]);
    return a;
  }

  ARCBATT_INLINE static Rows where_equal(Rows a, const Rows& b) {
    for (int p = 0; p < kParts; ++p) a.part[p] = Vector(a.part[p] == b.part[p]);
    return a;
  }

  ARCBATT_INLINE static Rows where_less(Rows a, const Rows& b) {
    for (int p = 0; p < kParts; ++p) a.part[p] = Vector(Signed(a.part[p]) < Signed(b.part[p]));
    return a;
  }

  ARCBATT_INLINE static Rows reverse_bits(Rows a) {
    for (int p = 0; p < kParts; ++p) a.part[p] = Target::reverse_bits(a.part[p]);
    return a;
  }

  ARCBATT_INLINE static Rows shift_columns(const Rows& a, int n) {
    if (n <= -kSide || n >= kSide) return zero();
    return (a << (n > 0 ? n : 0)) >> (n < 0 ? -n : 0);
  }

  ARCBATT_INLINE static Rows shift_rows(const Rows& a, int n) {
    if (n <= -kRows || n >= kRows) return zero();
    if constexpr (Target::kPermutesAllRows) {
      const Rows source = row_index() - splat(n);
      return gather(a, source) & where_equal(source & splat(-kRows), zero());
    } else if constexpr (Target::kPermutesOneVector) {
      return n == 0 ? a : shift_by_parts(a, n);
    } else {
      alignas(64) Word padded[3 * kRows];
      write(padded, zero());
      write(padded + kRows, a);
      write(padded + kRows + kRows, zero());
      return read(padded + kRows - n);
    }
  }

  ARCBATT_INLINE static Rows up(const Rows& a) {
    Rows result;
    for (int p = 0; p < kParts; ++p) {
      result.part[p] = Target::template window<1>(a.part[p], part_or_zero(a, p + 1));
    }
    return result;
  }

  ARCBATT_INLINE static Rows down(const Rows& a) {
    Rows result;
    for (int p = 0; p < kParts; ++p) {
      result.part[p] = Target::template window<kWidth - 1>(part_or_zero(a, p - 1), a.part[p]);
    }
    return result;
  }

  ARCBATT_INLINE static Rows reverse_rows(const Rows& a) { return exchange<kRows - 1>(a); }

  ARCBATT_INLINE static Rows transpose(Rows a) {
    a = swap_blocks<16>(a, 0x0000FFFF);
    a = swap_blocks<8>(a, 0x00FF00FF);
    a = swap_blocks<4>(a, 0x0F0F0F0F);
    a = swap_blocks<2>(a, 0x33333333);
    return swap_blocks<1>(a, 0x55555555);
  }

  ARCBATT_INLINE static Rows gather(const Rows& a, Rows index) {
    if constexpr (Target::kPermutesAllRows) {
      for (Vector& part : index.part) part = Target::permute(a.part[0], a.part[kParts - 1], part);
      return index;
    } else if constexpr (Target::kPermutesOneVector) {
      for (Vector& part : index.part) {
        const Vector home = part / kWidth % kParts;
        Vector picked{};
        for (int p = 0; p < kParts; ++p) {
          picked |= Target::permute(a.part[p], part) & Vector(home == Word(p));
        }
        part = picked;
      }
      return index;
    } else {
      alignas(64) Word rows[kRows];
      alignas(64) Word picked[kRows];
      write(rows, a);
      write(picked, index);
      for (Word& word : picked) word = rows[word % kRows];
      index = read(picked);
      return index;
    }
  }

  ARCBATT_INLINE static Word row(const Rows& a, int i) {
    alignas(64) Word rows[kRows];
    write(rows, a);
    return rows[i];
  }

  ARCBATT_INLINE static Word occupied_rows(const Rows& a) {
    Word bitmap = 0;
    for (int p = 0; p < kParts; ++p) bitmap |= Target::nonzero(a.part[p]) << (p * kWidth);
    return bitmap;
  }

  ARCBATT_INLINE static Word or_rows(const Rows& a) { return or_across<kWidth / 2>(or_parts(a)); }

  ARCBATT_INLINE static Word sum(const Rows& a) {
    Vector total = a.part[0];
    for (int p = 1; p < kParts; ++p) total += a.part[p];
    return add_across<kWidth / 2>(total);
  }

  ARCBATT_INLINE static int count(const Rows& a) {
    Vector bytes = Target::count_by_byte(a.part[0]);
    for (int p = 1; p < kParts; ++p) bytes += Target::count_by_byte(a.part[p]);
    return static_cast<int>(add_across<kWidth / 2>(Target::add_bytes(bytes)));
  }

  ARCBATT_INLINE static bool any(const Rows& a) { return Target::any(or_parts(a)); }
  ARCBATT_INLINE static bool equal(const Rows& a, const Rows& b) { return !any(a ^ b); }

 private:
  ARCBATT_INLINE static Rows read(const Word* rows) {
    Rows result;
    for (int p = 0; p < kParts; ++p, rows += kWidth) {
      result.part[p] = *reinterpret_cast<const typename Target::Unaligned*>(rows);
    }
    return result;
  }

  ARCBATT_INLINE static void write(Word* rows, const Rows& a) {
    for (int p = 0; p < kParts; ++p, rows += kWidth) {
      *reinterpret_cast<typename Target::Unaligned*>(rows) = a.part[p];
    }
  }

  /// It moves rows within parts, and then whole parts. A load that straddled two recent stores
  /// would wait until both had reached the cache.
  ARCBATT_INLINE static Rows shift_by_parts(const Rows& a, int n) {
    const Vector source = iota(Indices{}) - Word(n & (kWidth - 1));
    const auto wraps = Vector(Signed(source) < 0);
    Vector moved[kParts + 2];
    Vector carried{};
    for (int p = 0; p < kParts; ++p) {
      const Vector rotated = Target::permute(a.part[p], source);
      moved[p] = carried | (rotated & ~wraps);
      carried = rotated & wraps;
    }
    moved[kParts] = carried;
    moved[kParts + 1] = Vector{};
    Rows result;
    for (int p = 0; p < kParts; ++p) {
      const auto from = static_cast<unsigned>(p - (n & -kWidth) / kWidth);
      result.part[p] = moved[from <= kParts ? from : kParts + 1];
    }
    return result;
  }

  ARCBATT_INLINE static Vector part_or_zero(const Rows& a, int p) {
    return p >= 0 && p < kParts ? a.part[p] : Vector{};
  }

  template <int... kIndex>
  ARCBATT_INLINE static Vector iota(std::integer_sequence<int, kIndex...> /*indices*/) {
    return Vector{kIndex...};
  }

  /// Element i of the result is element `i ^ kFlip`.
  template <int kFlip, int... kIndex>
  ARCBATT_INLINE static Vector flip(Vector v, std::integer_sequence<int, kIndex...> /*indices*/) {
#ifdef __clang__
    return __builtin_shufflevector(v, v, (kIndex ^ kFlip)...);
#else
    return __builtin_shuffle(v, Vector{(kIndex ^ kFlip)...});
#endif
  }

  /// Row i of the result is row `i ^ kFlip`.
  template <int kFlip>
  ARCBATT_INLINE static Rows exchange(const Rows& a) {
    Rows result;
    for (int p = 0; p < kParts; ++p) {
      result.part[p] = flip<kFlip % kWidth>(a.part[p ^ (kFlip / kWidth)], Indices{});
    }
    return result;
  }

  /// Swaps B and C in every square  A B  of blocks `kSize` a side. `left` is the columns of A.
  ///                                C D
  template <int kSize>
  ARCBATT_INLINE static Rows swap_blocks(const Rows& a, Word left) {
    const Rows upper = where_equal(row_index() & splat(kSize), zero());
    const Rows change = ((a >> kSize) ^ exchange<kSize>(a)) & splat(left) & upper;
    return a ^ (change << kSize) ^ exchange<kSize>(change);
  }

  ARCBATT_INLINE static Vector or_parts(const Rows& a) {
    Vector result = a.part[0];
    for (int p = 1; p < kParts; ++p) result |= a.part[p];
    return result;
  }

  template <int kStep>
  ARCBATT_INLINE static Word or_across(Vector v) {
    if constexpr (kStep == 0) {
      return v[0];
    } else {
      return or_across<kStep / 2>(v | flip<kStep>(v, Indices{}));
    }
  }

  template <int kStep>
  ARCBATT_INLINE static Word add_across(Vector v) {
    if constexpr (kStep == 0) {
      return v[0];
    } else {
      return add_across<kStep / 2>(v + flip<kStep>(v, Indices{}));
    }
  }
};

}  // namespace arcbatt::kernels
