#include "engine/lowering/term.hpp"

#include <algorithm>

#include "engine/lowering/refusal.hpp"

namespace arcbatt::engine::lowering {
namespace {

constexpr int kMaxEffort = 100'000;
/// Far below the interpreter's nesting limit, which a tape therefore never meets.
constexpr int kMaxDepth = 100;

}  // namespace

Family family_of(Ref term) {
  switch (term->shape) {
    case Shape::kConstant: {
      const lang::Value value = term->constant;
      if (value.is_container()) return value.is_set() ? Family::kSet : Family::kTuple;
      if (value.is_function()) return Family::kFunction;
      return value.is_integer() ? Family::kInteger : Family::kNone;
    }
    case Shape::kInteger: return Family::kInteger;
    case Shape::kIndices:
    case Shape::kObject: return Family::kSet;
    case Shape::kChoice:
    case Shape::kClosure: return Family::kFunction;
    default: return term->is_set ? Family::kSet : Family::kTuple;
  }
}

bool is_fixed(Ref term) {
  return is_container(term) &&
         (is_constant(term) || is_number_word(term) || term->shape == Shape::kItems);
}

Shape form_of(Ref term) {
  switch (term->constant.kind()) {
    case lang::Kind::kPair: return Shape::kPair;
    case lang::Kind::kCell: return Shape::kCell;
    case lang::Kind::kTriple: return Shape::kTriple;
    default: return term->shape;
  }
}

Ref Terms::make(Term term) {
  spend();
  term.depth = term.constant.depth();
  for (const Ref part : term.parts) term.depth = std::max(term.depth, part->depth + 1);
  refuse_unless(term.depth <= kMaxDepth, kTooLarge);
  return &terms_.emplace_back(std::move(term));
}

Ref Terms::with_parts(Ref model, Refs parts) {
  Term term = *model;
  term.parts = std::move(parts);
  return make(std::move(term));
}

void Terms::spend() { refuse_unless(++effort_ <= kMaxEffort, kTooLarge); }

}  // namespace arcbatt::engine::lowering
