#pragma once

// The steps of the table of operations, with their choices filled in and compiled for boards.

#include <array>
#include <cstdint>
#include <vector>

#include "kernels/ops/step.hpp"
#include "ops/table.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// What a value holds, which decides the steps that are tried on it: one colour a grid, several
/// colours, no clear cell, or numbers.
enum class Sort : std::uint8_t { kPlain, kMixed, kFull, kNumbers, kEnd };
constexpr std::string_view kSortLetters = "pmfn";

/// What a step reads as `J`. A model is a value that has the outputs' shapes, or shapes that give
/// those.
enum class SecondOperand : std::uint8_t { kNone, kInput, kFigure, kPart, kModel };

/// A step of the enumeration: its term, its code for the kernels, its cost and where it applies.
struct BoardStep {
  Term term;
  kernels::board::Step code{};
  int bits = 0;
  std::uint8_t takes = 0;  ///< A bit for each `Sort`.
  SecondOperand second = SecondOperand::kNone;
  ops::Step::Gives gives = ops::Step::kLayer;
  int colour = -1;  ///< That a task must have for the step to be tried, if any.
  bool reads_context = false;
  bool is_learned = false;
  /// The guide's numbers for the last two operations that it calls and the guide knows, or -1.
  std::array<int, 2> operations = {-1, -1};
};

/// A step that is in no table. Throws `std::logic_error` if it has no board definition.
BoardStep step_for(const Term& term, int bits);

/// Every step. One that reads a model has the hole `_0` for the outputs' shape, and no code yet.
const std::vector<BoardStep>& board_steps();

/// A value for a step's `$colour` or `$shape`.
struct StepArgument {
  Term term;
  int bits = 0;
};
/// The colours that most inputs have.
std::vector<StepArgument> colour_fillings(const Problem& problem);
/// Expressions for the shape of the output, from the input `J`.
std::vector<StepArgument> shape_fillings(const Problem& problem);

}  // namespace arcbatt::search
