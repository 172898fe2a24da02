#include "search/enumeration/move_table.hpp"

#include <algorithm>

namespace arcbatt::search {

void MoveTable::add(const BoardStep& step, int bits) {
  if (bits > costs_.dearest) return;
  if (step.second == SecondOperand::kModel) {
    for (const StepArgument& shape : operands_.shapes) {
      BoardStep filled = step;
      filled.term = step.term.filled({&shape.term, 1});
      filled.code = step_for(filled.term, 0).code;
      file(step, {values_.add_step(std::move(filled)), operands_.model, bits + shape.bits});
    }
  } else if (step.colour >= 0) {
    const auto colour =
        std::ranges::find(operands_.colours, Term(step.colour), &StepArgument::term);
    if (colour != operands_.colours.end())
      file(step, {values_.add_step(step), kNoValue, bits + colour->bits});
  } else if (step.second <= SecondOperand::kInput) {
    const ValueId second = step.second == SecondOperand::kInput ? kInputValue : kNoValue;
    file(step, {values_.add_step(step), second, bits});
  } else {
    const std::uint32_t number = values_.add_step(step);
    for (const ValueId part : operands_.parts) {
      file(step, {number, part, bits + values_[part].bits - 1});
      if (step.second == SecondOperand::kFigure) break;
    }
  }
}

void MoveTable::file(const BoardStep& step, Move move) {
  for (int sort = 0; sort < static_cast<int>(Sort::kEnd); ++sort) {
    if ((step.takes >> sort & 1) == 0) continue;
    for (const bool is_framed : {false, true}) {
      int bits = move.bits;
      if ((step.gives == ops::Step::kPiece) == is_framed)
        bits += is_framed ? costs_.leaving : costs_.dawdling;
      if (bits > costs_.dearest) continue;
      at(bits, kind_of(static_cast<Sort>(sort), is_framed))
          .list.push_back({move.step, move.second, bits});
    }
  }
}

}  // namespace arcbatt::search
