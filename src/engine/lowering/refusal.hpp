#pragma once

#include <string_view>

namespace arcbatt::engine::lowering {

/// Thrown to leave a program to the interpreter.
struct Refusal {
  std::string_view reason;
};

constexpr Refusal kIllTyped{"an argument is not of the type that its primitive usually takes"};
constexpr Refusal kMixedTypes{"values of different types meet in a container or a branch"};
constexpr Refusal kUnordered{"values are compared that a tape cannot order"};
constexpr Refusal kOddConstant{"a constant is None or beyond 32 bits"};
constexpr Refusal kEscapingFunction{"a choice among functions outlives the loop that made them"};
constexpr Refusal kAlwaysFails{"a call on constants fails"};
constexpr Refusal kNotGrid{"the result is not a grid"};
constexpr Refusal kTooLarge{"the tape would be too large"};

[[noreturn]] inline void refuse(Refusal refusal) { throw refusal; }

inline void refuse_unless(bool holds, Refusal refusal = kIllTyped) {
  if (!holds) refuse(refusal);
}

}  // namespace arcbatt::engine::lowering
