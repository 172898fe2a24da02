#pragma once

// Every board definition. Each has the name and the parameters of an entry in the table of
// operations, and gives that entry's result or none: it returns false where the plain definition
// fails, and where a shape, a trait or a count of objects is beyond it.

#include "kernels/ops/context.hpp"
#include "kernels/ops/step.hpp"
#include "kernels/ops/traits.hpp"
#include "kernels/ops/zones.hpp"

// clang-format off
#define ARCBATT_BOARD_OPERATIONS(X) \
  ARCBATT_LAYER_OPERATIONS(X) ARCBATT_STROKE_OPERATIONS(X) ARCBATT_GAUGE_OPERATIONS(X) \
  ARCBATT_REGION_OPERATIONS(X) ARCBATT_ZONE_OPERATIONS(X) ARCBATT_COPY_OPERATIONS(X) \
  ARCBATT_TRAIT_OPERATIONS(X) ARCBATT_FRAMING_OPERATIONS(X) ARCBATT_CONTEXT_OPERATIONS(X)
// clang-format on

namespace arcbatt::kernels::board {

enum class Opcode : std::uint8_t {
#define X(name) name,
  ARCBATT_BOARD_OPERATIONS(X)
#undef X
};

/// One argument of a call, which becomes whatever its parameter takes.
template <class L>
struct Argument {
  const Layer<L>* registers;
  std::int32_t value;
  bool is_register;

  ARCBATT_INLINE operator const Layer<L>&() const { return registers[value]; }
  ARCBATT_INLINE operator int() const { return is_register ? registers[value].height : value; }
  ARCBATT_INLINE operator Trait() const { return {static_cast<std::uint32_t>(value)}; }
  ARCBATT_INLINE operator ops::Ways() const { return static_cast<ops::Ways>(value); }
  ARCBATT_INLINE operator ops::Reading() const { return static_cast<ops::Reading>(value); }
  ARCBATT_INLINE operator ops::Zone() const { return static_cast<ops::Zone>(value); }
  ARCBATT_INLINE operator Point() const {
    if (is_register) return {registers[value].height, registers[value].width};
    return {static_cast<std::int8_t>(value), static_cast<std::int8_t>(value >> 8)};
  }
};

template <class Function>
struct Signature;
template <class Out, class... Rest>
struct Signature<bool(Out, Rest...)> {
  static constexpr int kArity = sizeof...(Rest);
  static constexpr bool kTakesWorkspace = false;
};
template <class Out, class... Rest>
struct Signature<bool(Out, Workspace&, Rest...)> {
  static constexpr int kArity = sizeof...(Rest);
  static constexpr bool kTakesWorkspace = true;
};

/// Calls `function` with `given`, and then with the call's arguments from number `kNext` on.
template <class L, int kNext, int kArity, class Function, class... Given>
ARCBATT_INLINE bool invoke(const Call& call, const Layer<L>* registers, Function function,
                           Given&&... given) {
  if constexpr (kNext == kArity) {
    return function(given...);
  } else {
    const Argument<L> next{registers, call.arguments[kNext], (call.registers >> kNext & 1) != 0};
    return invoke<L, kNext + 1, kArity>(call, registers, function, given..., next);
  }
}

template <class L, class Signature, class Function>
ARCBATT_INLINE bool invoke(const Call& call, const Layer<L>* registers, Layer<L>& out,
                           Workspace& workspace, Function function) {
  if constexpr (Signature::kTakesWorkspace) {
    return invoke<L, 0, Signature::kArity>(call, registers, function, out, workspace);
  } else {
    return invoke<L, 0, Signature::kArity>(call, registers, function, out);
  }
}

template <class L>
ARCBATT_APART bool run_call(const Call& call, const Layer<L>* registers, Layer<L>& out,
                            Workspace& workspace) {
  switch (static_cast<Opcode>(call.opcode)) {
#define X(name)                                            \
  case Opcode::name:                                       \
    return invoke<L, Signature<decltype(board::name<L>)>>( \
        call, registers, out, workspace, [](auto&&... all) { return board::name<L>(all...); });
    ARCBATT_BOARD_OPERATIONS(X)
#undef X
  }
  return false;
}

}  // namespace arcbatt::kernels::board
