// Counting ticks. The interpreter charges a bulk operation the weights of its arguments and its
// result, some sorting, and the memory of what it makes. A tape must never count less: change this
// file with any charge in src/lang. The random programs of the tests check the bound.

#include <algorithm>

#include "engine/lowering/lowerer.hpp"

namespace arcbatt::engine::lowering {
namespace {

using lang::Op;

constexpr std::uint64_t kBoardCells = std::uint64_t{kernels::kSide} * kernels::kSide;
constexpr std::uint64_t kPatchMemoryTicks = kBoardCells * sizeof(lang::Key) / tape::kTickBytes + 1;
/// Sorting or searching charges an item twice for each bit of the count.
constexpr std::uint64_t kSortingPasses = 24;
constexpr std::uint64_t kPatchSortingTicks = kSortingPasses * kBoardCells / tape::kTickWork;

bool is_board(Ref term) { return is_patch(term) || term->shape == Shape::kGrid; }

/// What an operation may cost beyond reading its arguments and its result.
std::uint64_t extra_ticks(Op op, const Refs& args, Ref result) {
  switch (op) {
    case Op::kInsert:
    case Op::kCombine:
    case Op::kMerge:
    case Op::kToSet: return is_patch(result) ? kPatchSortingTicks : 0;
    case Op::kIntersection:
    case Op::kDifference: return is_patch(args[0]) && !is_patch(args[1]) ? kPatchSortingTicks : 0;
    // These make up to two boards' cells, as many objects.
    case Op::kObjects:
    case Op::kPartition:
    case Op::kForegroundPartition:
    case Op::kFrontiers: return 2 * kPatchMemoryTicks;
    case Op::kHorizontalPeriod:
    case Op::kVerticalPeriod: return kernels::kSide * 4 * kBoardCells / tape::kTickWork;
    default: return 0;
  }
}

}  // namespace

void Lowerer::charge_arguments(Op op, const Refs& args) {
  code.charge(1 + args.size() / 4);
  if (op == Op::kMakeTuple) {
    // A tuple of rows is copied into a flat grid.
    for (const Ref part : args) {
      if (is_tuple(part) && part->shape != Shape::kGrid) charge_reading(part);
    }
  }
  if (lang::kCosts[id_of(op)] == lang::Cost::kFlat) return;
  const bool sorts = op == Op::kIntersection || op == Op::kDifference || op == Op::kDedupe ||
                     op == Op::kMostCommon || op == Op::kLeastCommon;
  for (const Ref argument : args) {
    charge_reading(argument, sorts && !is_patch(argument) ? kSortingPasses + 1 : 1);
  }
}

void Lowerer::charge_result(Op op, const Refs& args, Ref result) {
  if (lang::kCosts[id_of(op)] == lang::Cost::kFlat) return;
  code.charge(extra_ticks(op, args, result));
  // Several operations charge for their result before they make it, and again afterwards.
  charge_reading(result, 2);
  // A tick pays for work and for memory at once, so reading the result covers part of this.
  if (is_patch(result)) code.charge(kPatchMemoryTicks - 2 * kBoardCells / tape::kTickWork);
}

void Lowerer::charge_reading(Ref term, std::uint64_t times) {
  terms.spend();
  if (is_number_word(term)) return;
  if (is_board(term)) return code.charge(times * kBoardCells / tape::kTickWork);
  if (is_constant(term)) {
    if (is_container(term) && form_of(term) == Shape::kConstant) {
      code.charge(1 + (times + kSortingPasses) * term->constant.weight() / 16);
    }
  } else if (term->shape == Shape::kList) {
    charge_list(term, times);
  } else {
    code.charge(1 + times * term->parts.size() / 16);
    const bool may_be_sorted = term->shape == Shape::kItems && term->is_set;
    for (const Ref part : term->parts)
      charge_reading(part, times + (may_be_sorted ? kSortingPasses : 0));
  }
}

void Lowerer::charge_list(Ref list, std::uint64_t times) {
  const Ref item = list->parts[0];
  // Only an item that is itself a collection is charged its weight for each pass of a sort.
  if (list->unsorted && !is_board(item) && !is_number_word(item)) times += kSortingPasses;
  const auto is_list = [](Ref leaf) { return leaf->shape == Shape::kList; };
  if (std::ranges::any_of(types.leaves(item), is_list)) {
    // The bound on an inner list is far above the usual length, so each is measured.
    for_each(list, [&](Ref inner) { charge_reading(inner, times); });
  } else {
    const std::uint64_t work = kSortingPasses + times * (1 + types.weight_bound(item));
    code.charge_per_item(list->reg, 1 + work / tape::kTickWork);
  }
}

}  // namespace arcbatt::engine::lowering
