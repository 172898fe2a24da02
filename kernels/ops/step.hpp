#pragma once

// A step of the search, compiled: a few calls of board definitions on the layers I and J.

#include <cstdint>

namespace arcbatt::kernels::board {

constexpr int kMostCalls = 5;
constexpr int kMostArguments = 4;
/// Registers 0 and 1 are I and J, and each call fills the next.
constexpr int kFirstResult = 2;

/// One instruction of a step: a board definition and its arguments.
struct Call {
  std::uint8_t opcode;     ///< See `opcode_of`.
  std::uint8_t registers;  ///< A bit for each argument that is the number of a register.
  /// Or a number, or a tuple's items from the lowest byte: a pair's as they are, a trait's plus 1.
  std::int32_t arguments[kMostArguments];
};

/// Its result is the last call's, or I if there is none.
struct Step {
  Call calls[kMostCalls];
  std::uint8_t count;
  bool reads_second;
  std::uint16_t work;  ///< The part that does not depend on the cells, as in `Workspace`.
};

}  // namespace arcbatt::kernels::board
