#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <vector>

#include "kernels/tape/format.hpp"
#include "lang/failure.hpp"

namespace arcbatt::engine::lowering {

namespace tape = kernels::tape;
using tape::Opcode;

/// One of any number of registers, nearly all of which are written once. 0 is none.
using Register = std::uint32_t;
using Label = std::int32_t;

enum class Effect : std::uint8_t { kPure, kChecked, kFailing, kControl };

inline constexpr std::array kEffects = {
#define OPCODE(name, effect) Effect::k##effect,
#include "kernels/tape/opcodes.def"
#undef OPCODE
};

/// An instruction before its registers and jumps are settled, or a place to jump to.
struct Line {
  Opcode opcode = Opcode::kJump;
  std::array<Register, 3> in{};
  std::uint8_t variant = 0;
  std::uint8_t flags = 0;
  std::int32_t x = 0;
  std::int32_t y = 0;
  Register out = 0;
  Label label = 0;  ///< Where it jumps or, if `is_label`, which place it is.
  bool is_label = false;
  lang::Failure failure{};

  [[nodiscard]] Effect effect() const {
    const Effect declared = kEffects[static_cast<std::size_t>(opcode)];
    if (declared == Effect::kControl) return declared;
    return failure ? Effect::kFailing : std::min(declared, Effect::kChecked);
  }

  template <class Variant>
  Line& as(Variant which) {
    variant = static_cast<std::uint8_t>(which);
    return *this;
  }
  Line& with(std::uint8_t flag, bool wanted = true) {
    if (wanted) flags |= flag;
    return *this;
  }
  /// Without a failure, the instruction leaves the board instead.
  Line& failing(lang::Failure meaning) {
    failure = meaning;
    return with(tape::kMayFail, static_cast<bool>(meaning));
  }
  Line& constants(std::int32_t first, std::int32_t second = 0) {
    x = first;
    y = second;
    return *this;
  }
  Line& to(Label target) {
    label = target;
    return *this;
  }
  Line& into(Register result) {
    out = result;
    return *this;
  }
};

inline Line line(Opcode opcode, Register a = 0, Register b = 0, Register c = 0) {
  return {opcode, {a, b, c}};
}

inline Line place(Label label) { return {.label = label, .is_label = true}; }

using Code = std::vector<Line>;

}  // namespace arcbatt::engine::lowering
