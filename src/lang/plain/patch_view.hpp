#pragma once

#include <cstdint>

#include "lang/builders.hpp"
#include "lang/machine.hpp"

namespace arcbatt::lang::plain {

/// Wide enough that no sum or product of two of the language's integers overflows.
__extension__ using Wide = __int128;

/// `number` as one of the language's integers, or an overflow.
inline std::int64_t narrow(Machine& machine, Wide number) {
  const auto narrowed = static_cast<std::int64_t>(number);
  if (narrowed != number) machine.fail(Reason::kOverflow);
  return narrowed;
}

inline Wide floor_divide(Wide a, Wide b) {
  return a / b - (a % b != 0 && (a < 0) != (b < 0) ? 1 : 0);
}

struct Point {
  std::int64_t i = 0;
  std::int64_t j = 0;
  Value colour = Value::integer(0);
};

/// Python's `i, j = value`, for integers.
Point unpack_pair(Machine& machine, Value value);
/// Python's `value[0], value[1]`, for integers.
Point leading_pair(Machine& machine, Value value);

struct Bounds {
  std::int64_t top = 0;
  std::int64_t left = 0;
  std::int64_t bottom = 0;
  std::int64_t right = 0;

  [[nodiscard]] Wide height() const { return Wide{bottom} - top + 1; }
  [[nodiscard]] Wide width() const { return Wide{right} - left + 1; }
};

/// Whether a container's first item has the form of a coloured cell, which is how the language
/// tells objects from indices.
bool is_coloured(Machine& machine, Value patch);

/// Any container of places or of coloured cells. One that is neither fails, and reads as empty.
class PatchView {
 public:
  PatchView(Machine& machine, Value patch) : machine_(machine), patch_(patch) {
    if (patch.kind() == object_kind(machine)) {
      kind_ = patch.kind();
    } else if (patch.kind() != Kind::kIndices) {
      examine();
    }
  }
  /// Also fails unless the cells, if there are any, have colours.
  static PatchView object(Machine& machine, Value patch);

  [[nodiscard]] std::size_t size() const { return patch_.size(); }
  [[nodiscard]] bool empty() const { return patch_.size() == 0; }
  /// The kind for a `PatchBuilder` that is to make a patch like this one.
  [[nodiscard]] Kind kind() const { return kind_; }
  /// Fails on an empty patch.
  [[nodiscard]] Bounds bounds() const;

  template <class Visit>
  void for_each(Visit visit) const {
    if (patch_.has_keys()) {
      for (const Key key : patch_.keys()) {
        visit(Point{key_i(key), key_j(key), Value::integer(key_colour(key))});
      }
    } else {
      for (const Value item : patch_) visit(decode(item));
    }
  }

  /// The patch with each place moved by `move`, which returns wide coordinates.
  template <class Move>
  Value moved(Move move) const {
    PatchBuilder result(machine_, kind_);
    for_each([&](const Point& cell) {
      const auto [i, j] = move(Wide{cell.i}, Wide{cell.j});
      result.add(narrow(machine_, i), narrow(machine_, j), cell.colour);
    });
    return result.finish();
  }

 private:
  void examine();
  [[nodiscard]] Point decode(Value item) const;

  Machine& machine_;
  Value patch_;
  Kind kind_ = Kind::kIndices;
};

}  // namespace arcbatt::lang::plain
