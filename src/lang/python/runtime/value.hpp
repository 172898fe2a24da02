#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "lang/value.hpp"

namespace arcbatt::lang::python {

/// A value of the straight-line language, on which the primitives' plain definitions work.
using Plain = lang::Value;

/// How a value is stored. The first five forms of a tuple are the plain values' own, so grids and
/// places pass to the primitives as they are.
enum class Tag : std::uint8_t {
  kUnbound,  ///< No value: an empty variable, slot or argument.
  kNone,
  kBool,
  kInt,
  kFloat,
  kPair,
  kTriple,
  kCell,
  kRow,
  kGrid,
  kTuple,  ///< `extra` is 0, or a named tuple's class.
  kList,
  kDeque,
  kRange,  ///< `extra` is 1 if it is longer than its size can say.
  kStr,    ///< `extra` is 1 unless it is ASCII.
  kSet,
  kFrozenset,
  kDict,
  kView,  ///< `extra` is the `View`.
  kIterator,
  kSlice,  ///< Of three parts.
  kError,
  kBox,  ///< A variable that an inner function shares.
  kKey,  ///< From `cmp_to_key`: the function and an item.
  kFunction,
  kNative,
  kPrimitive,
  kBound,  ///< A function of its parts. `extra` is the `Binder`.
  kErrorClass,
  kRecordClass,
};

/// Two words, which point into the memory of one evaluation or into its script.
class Value {
 public:
  constexpr Value() = default;

  static Value none() { return word(Tag::kNone, 0); }
  static Value boolean(bool truth) { return word(Tag::kBool, truth ? 1 : 0); }
  template <class Integer>
  static Value integer(Integer number) {
    return word(Tag::kInt, static_cast<std::int64_t>(number));
  }
  static Value real(double number) {
    return word(Tag::kFloat, std::bit_cast<std::int64_t>(number));
  }
  /// A pair, a triple, a cell or a range.
  static Value packed(Tag tag, std::int64_t i, std::int64_t j, std::size_t size, int extra = 0) {
    return word(tag, i << 32 | static_cast<std::uint32_t>(j), size, extra);
  }
  static Value pair(std::int64_t i, std::int64_t j) { return packed(Tag::kPair, i, j, 2); }
  static Value word(Tag tag, std::int64_t number, std::size_t size = 0, int extra = 0) {
    Value value;
    value.header_ = static_cast<std::uint64_t>(tag) | size << 32 |
                    std::uint64_t{static_cast<std::uint16_t>(extra)} << 16;
    value.number_ = number;
    return value;
  }
  static Value of(Tag tag, const void* data, std::size_t size = 0, int extra = 0) {
    return word(tag, std::bit_cast<std::int64_t>(data), size, extra);
  }
  static Value empty_tuple() { return word(Tag::kTuple, 0); }

  [[nodiscard]] Tag tag() const { return static_cast<Tag>(header_ & 0xff); }
  [[nodiscard]] bool is(Tag wanted) const { return tag() == wanted; }
  [[nodiscard]] bool is(Tag first, Tag last) const { return tag() >= first && tag() <= last; }
  [[nodiscard]] bool is_given() const { return !is(Tag::kUnbound); }
  /// Neither left out nor None.
  [[nodiscard]] bool is_something() const { return tag() > Tag::kNone; }
  [[nodiscard]] bool is_integer() const { return is(Tag::kBool, Tag::kInt); }
  [[nodiscard]] bool is_number() const { return is(Tag::kBool, Tag::kFloat); }
  [[nodiscard]] bool is_tuple() const { return is(Tag::kPair, Tag::kTuple); }
  [[nodiscard]] bool is_list() const { return is(Tag::kList, Tag::kDeque); }
  [[nodiscard]] bool is_sequence() const { return is(Tag::kPair, Tag::kStr); }
  [[nodiscard]] bool is_set() const { return is(Tag::kSet, Tag::kFrozenset); }
  [[nodiscard]] bool is_function() const { return tag() >= Tag::kFunction; }
  /// Python's `is`. Numbers, pairs, triples and cells have no identity but their value.
  [[nodiscard]] bool is_same(Value other) const {
    return header_ == other.header_ && number_ == other.number_;
  }

  [[nodiscard]] std::int64_t number() const { return number_; }
  [[nodiscard]] double real() const {
    return is(Tag::kFloat) ? std::bit_cast<double>(number_) : static_cast<double>(number_);
  }
  [[nodiscard]] std::size_t size() const { return header_ >> 32; }
  /// Also a flat grid's width.
  [[nodiscard]] std::uint16_t extra() const { return static_cast<std::uint16_t>(header_ >> 16); }
  // Also a range's start and step.
  [[nodiscard]] std::int64_t i() const { return number_ >> 32; }
  [[nodiscard]] std::int64_t j() const { return static_cast<std::int32_t>(number_); }
  [[nodiscard]] int colour() const { return static_cast<std::int16_t>(extra()); }

  template <class T>
  [[nodiscard]] T* data() const {
    return std::bit_cast<T*>(number_);
  }
  template <class T>
  [[nodiscard]] T& as() const {
    return *data<T>();
  }
  [[nodiscard]] std::span<const Value> parts() const { return {data<const Value>(), size()}; }
  /// Of a row or a flat grid.
  [[nodiscard]] std::span<const std::int8_t> bytes() const {
    return {data<const std::int8_t>(), is(Tag::kGrid) ? size() * extra() : size()};
  }
  [[nodiscard]] std::string_view text() const { return {data<const char>(), size()}; }

  /// A tuple's item.
  [[nodiscard]] Value operator[](std::size_t n) const {
    switch (tag()) {
      case Tag::kRow: return integer(data<const std::int8_t>()[n]);
      case Tag::kGrid: return row(data<const std::int8_t>() + n * extra(), extra());
      case Tag::kTuple: return data<const Value>()[n];
      case Tag::kCell: return n == 0 ? integer(colour()) : pair(i(), j());
      default: return integer(n == 0 ? i() : n == 1 ? j() : colour());
    }
  }

  static Value row(const std::int8_t* cells, std::size_t size) {
    if (size == 2) return pair(cells[0], cells[1]);
    if (size == 3) return packed(Tag::kTriple, cells[0], cells[1], 3, cells[2]);
    return of(Tag::kRow, cells, size);
  }

 private:
  std::uint64_t header_ = 0;
  std::int64_t number_ = 0;
};

using Values = std::span<const Value>;

/// The tuple of `items` if it fits in a value itself. Otherwise it is not given.
inline Value inline_tuple(Values items) {
  const auto is_small = [&]<class Narrow>(std::size_t n, Narrow /*kind*/) {
    return items[n].is(Tag::kInt) && fits<Narrow>(items[n].number());
  };
  if (items.size() != 2 && items.size() != 3) return items.empty() ? Value::empty_tuple() : Value();
  if (is_small(0, std::int32_t{}) && is_small(1, std::int32_t{})) {
    if (items.size() == 2) return Value::pair(items[0].number(), items[1].number());
    if (!is_small(2, std::int16_t{})) return {};
    return Value::packed(Tag::kTriple, items[0].number(), items[1].number(), 3,
                         static_cast<int>(items[2].number()));
  }
  if (items.size() == 3 || !is_small(0, std::int16_t{}) || !items[1].is(Tag::kPair)) return {};
  return Value::packed(Tag::kCell, items[1].i(), items[1].j(), 2,
                       static_cast<int>(items[0].number()));
}

enum class Operator : std::uint8_t {
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kFloorDivide,
  kModulo,
  kPower,
  kShiftLeft,
  kShiftRight,
  kAnd,
  kOr,
  kXor,
};

enum class Sign : std::uint8_t { kMinus, kPlus, kInvert, kNot };

enum class Relation : std::uint8_t {
  kEqual,
  kNotEqual,
  kLess,
  kLessEqual,
  kGreater,
  kGreaterEqual,
  kIn,
  kNotIn,
  kIs,
  kIsNot,
};

}  // namespace arcbatt::lang::python
