#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>

namespace arcbatt::lang {

/// How a value is stored. The language has only None, integers, tuples, sets and functions: the
/// other kinds are compact forms of those, and nothing a solver does can tell them apart.
enum class Kind : std::uint8_t {
  kNone,
  kInteger,
  kPair,     ///< (i, j)
  kTriple,   ///< (i, j, colour)
  kCell,     ///< (colour, (i, j))
  kRow,      ///< A tuple of bytes.
  kGrid,     ///< A tuple of equally long rows of bytes, flat.
  kTuple,    ///< Any tuple.
  kIndices,  ///< A set of pairs, as ascending keys.
  kTriples,  ///< A set of triples, as ascending keys.
  kObject,   ///< A set of cells, as ascending keys.
  kSet,      ///< Any set, ascending.
  kFunction,
};

/// A function is a primitive, or a closure over the values that made it.
enum class Closure : std::uint8_t {
  kPrimitive,
  kCompose,
  kFork,
  kLeftBound,
  kRightBound,
  kPower,
  kScript,  ///< Of ordinary Python. Its one part is a number for `Machine::call_script`.
};

using PrimitiveId = std::uint16_t;

template <class Narrow>
constexpr bool fits(std::int64_t number) {
  return number == static_cast<Narrow>(number);
}

/// A cell in 32 bits, which sort as the language sorts cells: 12 for i, 12 for j, 8 for the colour.
using Key = std::uint32_t;
constexpr int kKeyBias = 2048;

constexpr bool fits_key(std::int64_t i, std::int64_t j) {
  return i >= -kKeyBias && i < kKeyBias && j >= -kKeyBias && j < kKeyBias;
}
constexpr Key make_key(std::int64_t i, std::int64_t j, std::int64_t colour) {
  return static_cast<Key>((i + kKeyBias) << 20 | (j + kKeyBias) << 8 | (colour + 128));
}
constexpr int key_i(Key key) { return static_cast<int>(key >> 20) - kKeyBias; }
constexpr int key_j(Key key) { return static_cast<int>(key >> 8 & 0xfff) - kKeyBias; }
constexpr int key_colour(Key key) { return static_cast<int>(key & 0xff) - 128; }

/// An immutable value, two words wide. What it points to lives in an arena.
class Value {
 public:
  constexpr Value() = default;

  static Value integer(std::int64_t number) { return {Kind::kInteger, 0, 0, 0, number}; }
  /// Equal to 0 or 1 in every way but how it prints.
  static Value boolean(bool truth) { return {Kind::kInteger, 1, 0, 0, truth ? 1 : 0}; }
  static Value pair(std::int32_t i, std::int32_t j) { return {Kind::kPair, 0, 0, 2, join(i, j)}; }
  static Value triple(std::int32_t i, std::int32_t j, int colour) {
    return {Kind::kTriple, 0, static_cast<std::uint16_t>(colour), 3, join(i, j)};
  }
  static Value cell(int colour, std::int32_t i, std::int32_t j) {
    return {Kind::kCell, 0, static_cast<std::uint16_t>(colour), 2, join(i, j)};
  }
  static Value grid(const std::int8_t* cells, std::size_t height, std::size_t width) {
    return {Kind::kGrid, 0, static_cast<std::uint16_t>(width), height, cells};
  }
  static Value row(const std::int8_t* cells, std::size_t size) {
    return {Kind::kRow, 0, 1, size, cells};
  }
  static Value patch(Kind kind, const Key* keys, std::size_t count) {
    return {kind, 0, 0, count, keys};
  }
  /// A tuple or a set. `items[-1]` holds their `summary`.
  static Value collection(Kind kind, const Value* items, std::size_t count) {
    return {kind, 0, 0, count, items};
  }
  static Value empty_tuple() { return collection(Kind::kTuple, nullptr, 0); }
  static Value empty_set() { return patch(Kind::kIndices, nullptr, 0); }
  static Value primitive(PrimitiveId id) { return {Kind::kFunction, 0, id, 0, std::int64_t{0}}; }
  /// `parts[-1]` holds their `summary`.
  static Value closure(Closure closure, int arity, const Value* parts, std::size_t count) {
    return {Kind::kFunction, static_cast<std::uint8_t>(closure), static_cast<std::uint16_t>(arity),
            count, parts};
  }
  /// The weight and depth of a collection of `items`, kept so that neither needs a traversal.
  static Value summary(std::span<const Value> items);

  static constexpr std::size_t kMaxGridWidth = std::numeric_limits<std::uint16_t>::max();

  [[nodiscard]] Kind kind() const { return static_cast<Kind>(header_ & 0xff); }
  [[nodiscard]] bool is_none() const { return kind() == Kind::kNone; }
  [[nodiscard]] bool is_integer() const { return kind() == Kind::kInteger; }
  [[nodiscard]] bool is_boolean() const { return is_integer() && tag() != 0; }
  [[nodiscard]] bool is_tuple() const { return kind() >= Kind::kPair && kind() <= Kind::kTuple; }
  [[nodiscard]] bool is_set() const { return kind() >= Kind::kIndices && kind() <= Kind::kSet; }
  [[nodiscard]] bool is_container() const { return kind() >= Kind::kPair && kind() <= Kind::kSet; }
  [[nodiscard]] bool has_keys() const {
    return kind() >= Kind::kIndices && kind() <= Kind::kObject;
  }
  [[nodiscard]] bool is_function() const { return kind() == Kind::kFunction; }
  [[nodiscard]] bool is_true() const {
    return is_integer() ? number_ != 0 : is_function() || size() != 0;
  }

  [[nodiscard]] std::int64_t number() const { return number_; }
  /// A container's length, or how many parts a closure has.
  [[nodiscard]] std::size_t size() const { return header_ >> 32; }
  /// A container's item at `position`, in the language's order. It never allocates.
  [[nodiscard]] Value operator[](std::size_t position) const {
    return kind() == Kind::kTuple || kind() == Kind::kSet ? items()[position] : unpack(position);
  }

  // Of a pair, a triple or a cell.
  [[nodiscard]] int i() const { return static_cast<std::int32_t>(number_ >> 32); }
  [[nodiscard]] int j() const { return static_cast<std::int32_t>(number_); }
  [[nodiscard]] int colour() const { return static_cast<std::int16_t>(extra()); }

  // Of a flat grid. A row has `cells` too.
  [[nodiscard]] std::size_t width() const { return extra(); }
  [[nodiscard]] std::span<const std::int8_t> cells() const {
    return {static_cast<const std::int8_t*>(data_), size() * extra()};
  }

  [[nodiscard]] std::span<const Key> keys() const {
    return {static_cast<const Key*>(data_), size()};
  }
  /// Of `kTuple`, `kSet` or a closure.
  [[nodiscard]] std::span<const Value> items() const {
    return {static_cast<const Value*>(data_), size()};
  }

  [[nodiscard]] Closure closure_kind() const { return static_cast<Closure>(tag()); }
  [[nodiscard]] PrimitiveId primitive_id() const { return extra(); }
  [[nodiscard]] int closure_arity() const { return extra(); }

  /// The logical size: cells and items at every level, shared ones as often as they occur.
  [[nodiscard]] std::uint64_t weight() const {
    if (kind() == Kind::kGrid) return cells().size();
    return has_summary() ? (items().data() - 1)->size() : size();
  }
  /// How many collections and closures are nested in it.
  [[nodiscard]] int depth() const { return has_summary() ? (items().data() - 1)->extra() : 0; }

  class Iterator;
  [[nodiscard]] Iterator begin() const;
  [[nodiscard]] Iterator end() const;

 private:
  Value(Kind kind, std::uint8_t tag, std::uint16_t extra, std::size_t count, std::int64_t number)
      : header_(header(kind, tag, extra, count)), number_(number) {}
  Value(Kind kind, std::uint8_t tag, std::uint16_t extra, std::size_t count, const void* data)
      : header_(header(kind, tag, extra, count)), data_(data) {}

  static std::uint64_t header(Kind kind, std::uint64_t tag, std::uint64_t extra,
                              std::uint64_t count) {
    return static_cast<std::uint64_t>(kind) | tag << 8 | extra << 16 | count << 32;
  }
  [[nodiscard]] std::uint8_t tag() const { return static_cast<std::uint8_t>(header_ >> 8); }
  [[nodiscard]] std::uint16_t extra() const { return static_cast<std::uint16_t>(header_ >> 16); }
  static std::int64_t join(std::int32_t i, std::int32_t j) {
    return std::int64_t{i} << 32 | static_cast<std::uint32_t>(j);
  }
  [[nodiscard]] bool has_summary() const {
    return size() != 0 && (kind() == Kind::kTuple || kind() >= Kind::kSet);
  }
  [[nodiscard]] Value unpack(std::size_t position) const;

  /// One word, as compilers take separate fields apart and put them together again at every call.
  std::uint64_t header_ = 0;
  union {
    std::int64_t number_ = 0;
    const void* data_;
  };
};

inline Value Value::summary(std::span<const Value> items) {
  std::uint64_t weight = items.size();
  int depth = 0;
  for (const Value item : items) {
    weight += item.weight();
    depth = std::max(depth, item.depth());
  }
  return {Kind::kNone, 0, static_cast<std::uint16_t>(depth + 1),
          std::min<std::uint64_t>(weight, std::numeric_limits<std::uint32_t>::max()),
          std::int64_t{0}};
}

class Value::Iterator {
 public:
  Iterator(Value container, std::size_t position) : container_(container), position_(position) {}
  Value operator*() const { return container_[position_]; }
  Iterator& operator++() {
    ++position_;
    return *this;
  }
  bool operator!=(const Iterator& other) const { return position_ != other.position_; }

 private:
  Value container_;
  std::size_t position_;
};

inline Value::Iterator Value::begin() const { return {*this, 0}; }
inline Value::Iterator Value::end() const { return {*this, size()}; }

}  // namespace arcbatt::lang
