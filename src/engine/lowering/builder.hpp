#pragma once

#include <functional>
#include <vector>

#include "engine/lowering/assembler.hpp"
#include "engine/lowering/refusal.hpp"
#include "engine/lowering/term.hpp"
#include "engine/lowering/types.hpp"
#include "lang/language.hpp"

namespace arcbatt::engine::lowering {

/// Makes the code that builds terms, takes them apart and moves them between representations.
/// It knows nothing of the primitives. What it cannot do, it refuses.
class Builder {
 public:
  using Body = std::function<Ref(Ref)>;

  Builder(lang::Language language, std::vector<tape::Word>& pool)
      : types(terms, language), pool_(pool) {}

  Terms terms;
  Types types;
  Assembler code;

  Ref make(Shape shape, const Line& made) { return terms.in(shape, code.value(made)); }
  Ref number(std::int64_t value) { return terms.constant(lang::Value::integer(value)); }
  Register unary(tape::Function function, Register operand) {
    return code.value(line(Opcode::kUnary, operand).as(function));
  }
  /// Leaves the board unless `condition` is not 0; fails instead, if there is a `failure`.
  void require(Register condition, lang::Failure failure = {}) {
    code.value(line(Opcode::kRequire, condition).failing(failure));
  }

  // Reading a term as one kind of thing: conversions.cpp.
  Register integer(Ref term);
  /// Python's `i, j = term`.
  Register pair(Ref term);
  /// Python's `term[0], term[1]`.
  Register leading_pair(Ref term);
  Register grid(Ref term);
  /// The places or cells of any container, as a set. Only when it is `to_paint` does the order of a
  /// tuple say which of two colours at one place shows.
  Ref patch(Ref term, bool to_paint = false);
  /// Likewise, where they must have colours.
  Register object(Ref term, bool to_paint = false);
  /// A container's items in order.
  Ref list(Ref term);
  /// Likewise, but a set's may be in any order, and repeated.
  Ref bag(Ref term);
  /// The items of a fixed container.
  Refs items(Ref term);
  Register size(Ref term);
  /// An integer that is 0 if the term is false.
  Ref truth(Ref term);
  /// The same value, as `type` represents it.
  Ref coerce(Ref term, Ref type);
  /// A list of the same items, as `type` represents them.
  Ref coerce_items(Ref list, Ref type);

  // Putting terms together: structures.cpp.
  Ref tuple(const Refs& parts);
  Ref set(const Refs& parts);
  /// A set of functions, or of pairs of them, as items. Null if their order is not known.
  Ref fixed_set(const Refs& parts);
  /// A list of choices among the functions.
  Ref function_list(const Refs& functions, bool as_set);
  Ref list_of(const Refs& parts, Ref type, bool as_set);
  /// The term in one word, and back.
  Register store(Ref term);
  Ref load(Ref type, Register word);
  Ref select(Register condition, Ref a, Ref b);

  // Loops and cases: control.cpp.
  /// The tuple of `body(item)` for each item of a list.
  Ref map(Ref list, const Body& body);
  /// The cells of an object for which `body` is true.
  Ref keep_cells(Ref object, const Body& body);
  void for_each(Ref list, const std::function<void(Ref)>& body);
  /// The first item of a list for which `body` is true.
  Ref find(Ref list, const Body& body, lang::Failure otherwise);
  /// `body` applied to `start` as many times as `list` has items.
  Ref iterate(Register list, Ref start, const Body& body);
  /// `body(part)` for the part of `choice` that its register counts to.
  Ref cases(Ref choice, const Body& body);

 private:
  struct Loop {
    Register list;
    Register item;
    Register cursor;
    Label head;
    Label done;
  };

  Register number_word(Ref term);
  Register words(const std::vector<Register>& parts);
  Ref rebuild(Ref type, const std::function<Register()>& next_word);
  Loop open_loop(Register list);
  /// Ends the body, and starts the loop in the region around it.
  void close_loop(const Loop& loop, const Assembler::Region& body, Line next);
  void check_escape(Ref term, bool captured);

  std::vector<tape::Word>& pool_;
};

}  // namespace arcbatt::engine::lowering
