#pragma once

#include <array>
#include <cstdint>
#include <span>

#include "lang/value.hpp"

namespace arcbatt::lang {

/// A core operation's number is also its `PrimitiveId`.
enum class Op : PrimitiveId {
  kNone,
#define OP(name, cost, origin, signature, help) k##name,
#include "lang/operations.def"
#undef OP
  kEnd,
};

constexpr PrimitiveId id_of(Op op) { return static_cast<PrimitiveId>(op); }

enum class Cost : std::uint8_t { kFlat, kBulk, kKernel };

inline constexpr std::array<Cost, id_of(Op::kEnd)> kCosts = {
    Cost::kFlat,
#define OP(name, cost, origin, signature, help) Cost::k##cost,
#include "lang/operations.def"
#undef OP
};

class Machine;
using Arguments = std::span<const Value>;

/// The plain definitions, which every other way of computing an operation must equal. One that
/// fails tells the machine, and returns any value.
namespace plain {
#define OP(name, cost, origin, signature, help) Value name(Machine& machine, Arguments args);
#include "lang/operations.def"
#undef OP
}  // namespace plain

}  // namespace arcbatt::lang
