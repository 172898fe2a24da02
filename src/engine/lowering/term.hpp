#pragma once

#include <cstdint>
#include <deque>
#include <vector>

#include "engine/lowering/code.hpp"
#include "lang/value.hpp"

namespace arcbatt::engine::lowering {

enum class Shape : std::uint8_t {
  kConstant,
  // In a register.
  kInteger,
  kPair,
  kCell,    ///< (colour, (i, j))
  kTriple,  ///< (i, j, colour)
  kGrid,
  kIndices,
  kObject,
  kList,    ///< A tuple or a set whose items all have the type of its one part.
  kChoice,  ///< Whichever of its parts, all functions, the register counts to.
  // Made of their parts alone.
  kItems,  ///< A tuple of fixed length, or a set of functions in order.
  kClosure,
};

struct Term;
using Ref = const Term*;
using Refs = std::vector<Ref>;

/// What lowering knows of a value: its structure, and the registers that hold the rest. With its
/// registers ignored, a term is also a type.
struct Term {
  Shape shape = Shape::kConstant;
  Register reg = 0;
  Refs parts{};
  bool is_set = false;  ///< Of a list or of items.
  /// Of a set as a list: it may have repeats and be out of order, until something could tell.
  /// Of a choice: its parts do not ascend.
  bool unsorted = false;
  lang::Closure closure = lang::Closure::kPrimitive;
  int arity = 0;
  lang::Value constant{};
  int depth = 0;
};

enum class Family : std::uint8_t { kNone, kInteger, kTuple, kSet, kFunction };

Family family_of(Ref term);
inline bool is_constant(Ref term) { return term->shape == Shape::kConstant; }
inline bool is_integer(Ref term) { return family_of(term) == Family::kInteger; }
inline bool is_tuple(Ref term) { return family_of(term) == Family::kTuple; }
inline bool is_set(Ref term) { return family_of(term) == Family::kSet; }
inline bool is_function(Ref term) { return family_of(term) == Family::kFunction; }
inline bool is_container(Ref term) { return is_tuple(term) || is_set(term); }
inline bool is_number_word(Ref term) {
  return term->shape >= Shape::kInteger && term->shape <= Shape::kTriple;
}
inline bool is_patch(Ref term) {
  return term->shape == Shape::kIndices || term->shape == Shape::kObject;
}
/// Whether it is a container whose length is known.
bool is_fixed(Ref term);
inline bool is_empty(Ref term) {
  return is_constant(term) && term->constant.is_container() && term->constant.size() == 0;
}
/// `kPair`, `kCell` or `kTriple` also for a constant of that form; else the term's shape.
Shape form_of(Ref term);

/// Owns the terms of one program, and bounds the effort spent on it.
class Terms {
 public:
  Ref make(Term term);
  Ref constant(lang::Value value) { return make({.constant = value}); }
  Ref in(Shape shape, Register reg) { return make({shape, reg}); }
  Ref list(Ref item, Register reg, bool as_set, bool unsorted = false) {
    return make({Shape::kList, reg, {item}, as_set, unsorted});
  }
  Ref with_parts(Ref model, Refs parts);

  /// Counts a step of a traversal, and refuses the program after too many.
  void spend();

 private:
  std::deque<Term> terms_;
  int effort_ = 0;
};

}  // namespace arcbatt::engine::lowering
