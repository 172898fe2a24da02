#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "engine/lowering/tape.hpp"
#include "lang/language.hpp"
#include "lang/value.hpp"

namespace arcbatt::engine {

/// A type, coarsely.
enum class Sort : std::uint8_t {
  kOther,
  kInteger,
  kPair,
  kGrid,
  kIndices,
  kObject,
  kObjects,  ///< Any container of patches.
  kGrids,
  kIntegers,
  kFunction,
  kEnd,
};

/// Lowers programs that have most of their calls in common, without text and without a graph.
///
/// A type is all that lowering knows of a value but its registers, so a constant or a closure is a
/// type of its own. A call is lowered once for the types of its parts. After that, to type it is
/// one look-up, and to lower it is to copy its code. What is remembered never shows in a tape.
class Linker {
 public:
  /// 0 is no type.
  using Type = std::uint32_t;
  static constexpr Type kGrid = 1;
  static constexpr Type kDemos = 2;  ///< Calls on it can be typed, and not linked.
  static constexpr std::size_t kMostParts = 7;

  struct Call {
    std::uint32_t recipe = 0;
    Type result = 0;  ///< 0 if the call is ill typed, or no tape can make it.
  };

  /// Where a value's registers are listed. A constant has none.
  struct Slot {
    std::uint16_t first = 0;
    std::uint16_t count = 0;
  };

  Linker();
  ~Linker();
  Linker(const Linker&) = delete;
  Linker& operator=(const Linker&) = delete;

  /// What `value` points to must outlive the linker.
  Type constant(lang::Value value);
  /// `parts` are the callee and then its arguments.
  Call call(lang::Language language, std::span<const Type> parts);
  /// The call that ends a tape with a value of this type, and grades it.
  Call ending(Type result) { return call(lang::Language::kArcDsl, {&result, 1}); }
  [[nodiscard]] Sort sort(Type type) const;
  [[nodiscard]] bool is_constant(Type type) const;

  /// Forgets every type and call if they take much memory, and returns whether it did.
  bool trim();

  /// Starts a tape, and returns its input.
  Slot begin();
  /// The grid that lies `distance` boards after the input.
  Slot board(int distance);
  /// Asks for the call's code ahead of `add`, which otherwise mostly waits for memory.
  void prefetch(Call call) const;
  Slot add(Call call, std::span<const Slot> parts);
  /// Appends the tape, whose last call was an ending, and returns its start unless it is too large.
  std::optional<std::uint32_t> finish(Tapes& tapes);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arcbatt::engine
