#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "kernels/tape/format.hpp"
#include "lang/failure.hpp"
#include "lang/graph.hpp"

namespace arcbatt::engine {

/// Lowered programs, one after another, as the tape machine reads them. They only grow.
struct Tapes {
  std::vector<kernels::tape::Instruction> code;
  std::vector<kernels::tape::Word> constants;
  std::vector<lang::Failure> failures;  ///< What it means when that instruction fails.
};

/// Where one program's tape starts, or why it has none.
struct Lowered {
  std::string_view refusal;       ///< Why the program is not a tape; empty if it is one.
  std::uint32_t start = 0;        ///< In `Tapes::code`.
  std::uint8_t object_modes = 0;  ///< Bit m: it asks for `o_g(I, m)`.
};

/// Tests switch folding off, so that an expression of literals still runs on the tape.
enum class Folding : std::uint8_t { kOn, kOff };

/// Appends the program's tape, if it has one. Wherever the tape finishes or fails, it gives what
/// the interpreter would.
Lowered lower(const lang::Graph& graph, const lang::Program& program, Tapes& tapes,
              Folding folding = Folding::kOn);

}  // namespace arcbatt::engine
