#pragma once

#include <cstdint>
#include <string_view>

#include "lang/value.hpp"

namespace arcbatt::lang {

/// Journals store the numbers, so a new reason goes last.
enum class Reason : std::uint8_t {
  kNone,
  kNotInteger,
  kNotContainer,
  kNotTuple,
  kNotSet,
  kNotFunction,
  kNotPair,
  kNotGrid,
  kNotPatch,
  kNotIndices,
  kNotObject,
  kNotComparable,
  kArity,
  kEmpty,
  kNoMatch,
  kOutOfRange,
  kZeroDivision,
  kZeroStep,
  kBadPower,
  kOverflow,
  kShapesDiffer,
  kWorkLimit,
  kMemoryLimit,
  kNestingLimit,
  kDeadline,
  kSetOrder,  ///< No failure of the program: it is to be run again, with Python's order of sets.
  // Of ordinary Python.
  kUnsupported,
  kTypeError,
  kValueError,
  kKeyError,
  kAttributeError,
  kNameError,
  kAssertionError,
  kStopIteration,
  kChangedSize,
  kRaised,
};

std::string_view reason_text(Reason reason);

/// Whether the reason is a limit of ours, not a fault of the program.
constexpr bool is_limit(Reason reason) {
  return reason >= Reason::kWorkLimit && reason <= Reason::kSetOrder;
}

constexpr PrimitiveId kNoPrimitive = 0;

/// Why and where a program gave no value. It is false if there was no failure.
struct Failure {
  Reason reason = Reason::kNone;
  PrimitiveId primitive = kNoPrimitive;
  std::uint32_t line = 0;

  explicit operator bool() const { return reason != Reason::kNone; }
  bool operator==(const Failure&) const = default;
};

}  // namespace arcbatt::lang
