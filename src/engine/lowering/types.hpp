#pragma once

#include <cstdint>
#include <optional>

#include "engine/lowering/term.hpp"
#include "lang/language.hpp"

namespace arcbatt::engine::lowering {

/// Reasoning about terms as types. None of it reads a register or makes code.
class Types {
 public:
  Types(Terms& terms, lang::Language language);

  /// The form of this language's coloured cells.
  [[nodiscard]] Shape cell_shape() const { return cell_shape_; }

  /// The type with its constants, but for functions and None, turned into registers.
  Ref general(Ref type);
  /// The types of a fixed container's items.
  Refs item_types(Ref type);
  /// One type for all of a container's items.
  Ref item_type(Ref type);
  /// A type that can hold the values of both.
  Ref join(Ref a, Ref b);
  Ref join(const Refs& types);
  bool same(Ref a, Ref b);
  /// False only if no value of one type equals any of the other.
  bool may_be_equal(Ref a, Ref b);
  /// `kIndices` or `kObject`, if a container holds pairs or this language's cells.
  std::optional<Shape> patch_shape(Ref type);

  /// The language's order on stored values of the type.
  tape::Ordering ordering(Ref type);
  /// The same, for a type on which Python's `<` agrees with it.
  tape::Ordering key_ordering(Ref type);
  /// The most that a value of the type can weigh in the interpreter.
  std::uint64_t weight_bound(Ref type);

  /// The terms in registers that a value is made of. Stored, one is a word, and more are a record.
  void collect_leaves(Ref term, Refs& leaves);
  Refs leaves(Ref term);

 private:
  Ref general_constant(Ref type);
  Ref join_containers(Ref a, Ref b);
  tape::Ordering leaf_ordering(Ref leaf);
  void check_orderable(Ref type, bool as_key);

  Terms& terms_;
  Shape cell_shape_;
  Ref integer_;
  Ref pair_;
};

}  // namespace arcbatt::engine::lowering
