#include <algorithm>
#include <array>
#include <utility>

#include "lang/python/compiler/function_compiler.hpp"
#include "lang/python/natives/natives.hpp"

namespace arcbatt::lang::python {
namespace {

/// Longer displays and calls gather their items one by one.
constexpr std::size_t kMostInRegisters = 200;

/// They are done with a generator that is their first argument when they return.
constexpr auto kConsumers =
    std::to_array<std::string_view>({"all", "any", "dict", "frozenset", "list", "max", "min",
                                     "next", "set", "sorted", "sum", "tuple"});

bool is_spread(const Tree& item) { return item.is(Form::kStar) || item.is(Form::kDoubleStar); }
bool is_named(const Tree& item) { return item.is(Form::kKeyword) || item.is(Form::kDoubleStar); }

bool fits_registers(std::span<const Tree> items) {
  return items.size() <= kMostInRegisters && std::ranges::none_of(items, is_spread);
}

}  // namespace

std::optional<Value> FunctionCompiler::constant_of(const Tree& tree) {
  switch (tree.form) {
    case Form::kConstant: return tree.value;
    case Form::kAbsent: return Value::none();
    case Form::kString: return linker_.text(tree.text);
    case Form::kTuple: return constant_items(tree);
    case Form::kUnary: {
      const Value number = tree[0].value;
      if (Sign(tree.variant) != Sign::kMinus || !tree[0].is(Form::kConstant) || !number.is_number())
        break;
      return number.is_integer() ? Value::integer(-number.number()) : Value::real(-number.real());
    }
    default: break;
  }
  return std::nullopt;
}

std::optional<Value> FunctionCompiler::constant_items(const Tree& display) {
  const auto may_be_constant = [](const Tree& part) {
    return part.is(Form::kConstant) || part.is(Form::kString) || part.is(Form::kTuple) ||
           part.is(Form::kUnary);
  };
  if (!std::ranges::all_of(display.parts, may_be_constant)) return std::nullopt;
  std::vector<Value> items;
  for (const Tree& part : display.parts) {
    const std::optional<Value> item = constant_of(part);
    if (!item) return std::nullopt;
    items.push_back(*item);
  }
  const Value small = inline_tuple(items);
  return small.is_given() ? small : linker_.tuple(std::move(items));
}

FunctionCompiler::Operand FunctionCompiler::operand(const Tree& tree) {
  if (tree.is(Form::kName)) return load_name(tree);
  if (const std::optional<Value> known = constant_of(tree)) return constant(*known);
  if (const Meaning meaning = meaning_of(tree)) return load(meaning, tree.token);
  const Register result = temporary();
  compute(tree, result);
  return result;
}

/// Only the forms that `writes_once` names leave `to` alone until they have read all that they
/// need.
void FunctionCompiler::compute(const Tree& tree, Register to) {
  const Temporaries temporaries(*this);
  const auto finish_with = [&](Opcode opcode, Operand b, Operand c = 0, int variant = 0) {
    at_ = tree.token;
    emit(opcode, to, b, c, variant);
  };
  if (tree.is(Form::kName) || constant_of(tree) || meaning_of(tree))
    return emit(Opcode::kMove, to, operand(tree));
  switch (tree.form) {
    case Form::kTuple:
    case Form::kList:
    case Form::kSet:
    case Form::kDict:
      if (const auto items =
              tree.is(Form::kSet) && tree.parts.size() > 2 ? constant_items(tree) : std::nullopt) {
        return finish_with(Opcode::kLiteral, constant(*items), 0, static_cast<int>(Tag::kSet));
      }
      return display(tree.form, tree.parts, to);
    case Form::kUnary: return finish_with(Opcode::kUnary, operand(tree[0]), 0, tree.variant);
    case Form::kBinary: {
      const Operand left = operand(tree[0]);
      return finish_with(opcode_of(Operator(tree.variant)), left, operand(tree[1]), tree.variant);
    }
    case Form::kIndex: {
      const Operand whole = operand(tree[0]);
      return finish_with(Opcode::kItem, whole, subscript(tree[1]));
    }
    case Form::kAnd:
    case Form::kOr: {
      const Label done = new_label();
      compute(tree[0], to);
      const Branch branch(*this);
      for (const Tree& part : tree.after(1)) {
        emit(Opcode::kJumpIf, to, 0, done, tree.is(Form::kOr) ? 1 : 0);
        compute(part, to);
      }
      return place(done);
    }
    case Form::kCompare:
      if (tree.parts.size() == 2) {
        const Operand left = operand(tree[0]);
        return finish_with(Opcode::kCompare, left, container(tree[1]), tree[1].variant);
      }
      [[fallthrough]];
    case Form::kChoice: {
      const std::array<Label, 2> ends{new_label(), new_label()};
      jump_if(tree.is(Form::kChoice) ? tree[0] : tree, false, ends[0]);
      for (std::size_t n = 0; n < 2; ++n) {
        const Branch branch(*this);
        tree.is(Form::kChoice) ? compute(tree[n + 1], to)
                               : emit(Opcode::kMove, to, constant(Value::boolean(n == 0)));
        if (n == 0) emit(Opcode::kJump, 0, 0, ends[1]);
        place(ends[n]);
      }
      return;
    }
    case Form::kComprehension:
      display(Form(tree.variant), {}, to);
      return clauses(tree, iterable(tree[1][1]), [&] { gather(tree[0], to); });
    case Form::kWalrus: compute(tree[1], to); return store_name(tree.token, to);
    case Form::kCall: return call(tree, to);
    case Form::kAttribute: return attribute(tree, to);
    case Form::kGenerator: return generator(tree, to);
    case Form::kFunction: return function(tree, to);
    case Form::kFormat: return format(tree, to);
    case Form::kYield: return yield(tree, to);
    case Form::kSlice:
      throw SourceError(tree.token, "a subscript of several slices is not supported");
    default: throw SourceError(tree.token, backquoted(tree.token.text) + " cannot stand here");
  }
}

FunctionCompiler::Operand FunctionCompiler::subscript(const Tree& tree) {
  if (!tree.is(Form::kSlice)) return operand(tree);
  // It points at its registers, and so is made where nothing can keep it.
  const Register parts = consecutive(tree.parts);
  emit(Opcode::kSlice, top_, parts, 3);
  return temporary();
}

/// The right side of a relation. A display of constants that is only searched is made once.
FunctionCompiler::Operand FunctionCompiler::container(const Tree& relation) {
  const Tree& right = relation[0];
  const bool searches =
      Relation(relation.variant) == Relation::kIn || Relation(relation.variant) == Relation::kNotIn;
  const bool is_display = right.is(Form::kList) || right.is(Form::kSet);
  const std::optional<Value> items = searches && is_display ? constant_items(right) : std::nullopt;
  return items ? constant(*items) : operand(right);
}

FunctionCompiler::Operand FunctionCompiler::iterable(const Tree& tree) {
  const bool is_display = tree.is(Form::kList) || tree.is(Form::kSet);
  const std::optional<Value> items = is_display ? constant_items(tree) : std::nullopt;
  if (!items) return operand(tree);
  if (tree.is(Form::kList)) return constant(*items);
  emit(Opcode::kLiteral, top_, constant(*items), 0, static_cast<int>(Tag::kFrozenset));
  return temporary();
}

void FunctionCompiler::jump_if(const Tree& tree, bool truth, Label target) {
  const Temporaries temporaries(*this);
  if (tree.is(Form::kUnary) && Sign(tree.variant) == Sign::kNot)
    return jump_if(tree[0], !truth, target);
  if (tree.is(Form::kCompare)) return jump_on_comparison(tree, truth, target);
  if (!tree.is(Form::kAnd) && !tree.is(Form::kOr)) {
    return emit(Opcode::kJumpIf, operand(tree), 0, target, truth ? 1 : 0);
  }
  const bool decides = tree.is(Form::kOr);
  const Label past = new_label();
  jump_if(tree[0], decides, decides == truth ? target : past);
  const Branch branch(*this);
  for (const Tree& part : tree.after(1)) {
    const bool is_last = &part == &tree.parts.back();
    jump_if(part, is_last ? truth : decides, is_last || decides == truth ? target : past);
  }
  place(past);
}

void FunctionCompiler::jump_on_comparison(const Tree& tree, bool truth, Label target) {
  const Label past = new_label();
  Operand left = operand(tree[0]);
  const Branch branch(*this, false);
  for (const Tree& relation : tree.after(1)) {
    const bool is_last = &relation == &tree.parts.back();
    const Operand right = is_last ? container(relation) : operand(relation[0]);
    at_ = tree.token;
    emit(Opcode::kJumpCompare, std::exchange(left, right), right, truth && !is_last ? past : target,
         relation.variant | (truth && is_last ? 0 : kOpposite));
  }
  place(past);
}

FunctionCompiler::Register FunctionCompiler::consecutive(std::span<const Tree> trees) {
  const Register first = top_;
  for (const Tree& tree : trees) compute(tree.is(Form::kKeyword) ? tree[0] : tree, temporary());
  return first;
}

void FunctionCompiler::display(Form form, std::span<const Tree> items, Register to) {
  if (form == Form::kSet || form == Form::kDict) {
    emit(Opcode::kEmpty, to, 0, 0, static_cast<int>(form == Form::kSet ? Tag::kSet : Tag::kDict));
  } else if (!fits_registers(items)) {
    emit(Opcode::kList, to);
  } else if (form == Form::kTuple && items.size() == 2) {
    const Operand first = operand(items[0]);
    return emit(Opcode::kPair, to, first, operand(items[1]));
  } else {
    return emit(form == Form::kTuple ? Opcode::kTuple : Opcode::kList, to, consecutive(items),
                static_cast<Operand>(items.size()));
  }
  for (const Tree& item : items) gather(item, to);
  if (form == Form::kTuple) emit(Opcode::kFreeze, to, to);
}

void FunctionCompiler::gather(const Tree& item, Register into) {
  const Temporaries temporaries(*this);
  if (is_spread(item)) return emit(Opcode::kExtend, into, operand(item[0]));
  if (!item.is(Form::kEntry) && !item.is(Form::kKeyword))
    return emit(Opcode::kAppend, into, operand(item));
  const Operand key =
      item.is(Form::kEntry) ? operand(item[0]) : constant(linker_.text(item.token.text));
  emit(Opcode::kSetItem, into, key, operand(item.parts.back()));
}

void FunctionCompiler::clauses(const Tree& tree, Operand first,
                               const std::function<void()>& innermost) {
  const Register outermost = temporary(2);
  emit(Opcode::kOpen, outermost, first);
  // Its variables hide the function's, and have no values until their loops begin.
  Names own;
  for (const Tree& clause : tree.after(1)) {
    if (clause.is(Form::kFor)) own.bind(clause[0]);
  }
  std::vector<std::pair<std::string_view, std::optional<Variable>>> hidden;
  for (const std::string_view name : own.bound) {
    const auto found = variables_.find(name);
    hidden.emplace_back(name,
                        found == variables_.end() ? std::nullopt : std::optional(found->second));
    const Variable& variable = variables_[name] = {temporary(), names_.shared.contains(name)};
    is_assigned_[variable.place] = false;
    emit(Opcode::kMove, variable.place, constant({}));
    if (variable.is_boxed) emit(Opcode::kNewBox, variable.place);
  }
  const Branch branch(*this, false);
  std::vector<std::array<Label, 3>> loops;  // Each one's head, the end of its turn and its end.
  for (const Tree& clause : tree.after(1)) {
    if (!clause.is(Form::kFor)) {
      jump_if(clause, false, loops.back()[1]);
      ++conditions_;
      continue;
    }
    const Register cursor = loops.empty() ? outermost : temporary(2);
    if (!loops.empty()) emit(Opcode::kOpen, cursor, iterable(clause[1]));
    loops.push_back({new_label(), new_label(), new_label()});
    place(loops.back()[0]);
    next_item(clause[0], cursor, loops.back()[2]);
  }
  innermost();
  for (; !loops.empty(); loops.pop_back()) {
    place(loops.back()[1]);
    emit(Opcode::kLoop, 0, 0, loops.back()[0]);
    place(loops.back()[2]);
  }
  for (; !hidden.empty(); hidden.pop_back()) {
    const auto& [name, variable] = hidden.back();
    variable ? void(variables_[name] = *variable) : void(variables_.erase(name));
  }
}

void FunctionCompiler::call(const Tree& tree, Register to) {
  const std::span<const Tree> args = tree.after(1);
  const Meaning meaning = meaning_of(tree[0]);
  // Its first argument is a type, which like an annotation is not evaluated.
  if (meaning.name == "typing.cast" && args.size() == 2)
    return emit(Opcode::kMove, to, operand(args[1]));
  const bool is_method = !meaning && tree[0].is(Form::kAttribute) && fits_registers(args);
  const std::optional<std::int32_t> method =
      is_method ? find_method(tree[0][1].token.text) : std::nullopt;
  const Operand callee = method    ? temporary()
                         : meaning ? load(meaning, tree[0].token)
                                   : operand(tree[0]);
  const Register first = top_;
  if (!fits_registers(args)) {
    emit(Opcode::kList, temporary());
    emit(Opcode::kEmpty, temporary(), 0, 0, static_cast<int>(Tag::kDict));
    for (const Tree& argument : args) gather(argument, first + (is_named(argument) ? 1 : 0));
    at_ = tree.token;
    return emit(Opcode::kCallSpread, to, callee, first);
  }
  if (method) {
    compute(tree[0][0], temporary());
    at_ = tree[0][1].token;
    emit(Opcode::kMethod, callee, first, *method);
  }
  consecutive(args);
  const int count = top_ - first;
  std::vector<Value> names;
  for (const Tree& argument : args) {
    if (argument.is(Form::kKeyword)) names.push_back(linker_.text(argument.token.text));
  }
  const bool consumes = meaning.kind == Meaning::Kind::kPath && !args.empty() &&
                        args[0].is(Form::kGenerator) &&
                        std::ranges::binary_search(kConsumers, meaning.name) &&
                        (args.size() == names.size() + 1 || meaning.name == "next");
  const Opcode opcode = names.empty() ? Opcode::kCall : Opcode::kCallKeywords;
  if (!names.empty()) emit(Opcode::kMove, temporary(), constant(linker_.tuple(std::move(names))));
  at_ = tree.token;
  emit(opcode, to, callee, first, count);
  if (consumes) emit(Opcode::kRelease, first);
}

void FunctionCompiler::attribute(const Tree& tree, Register to) {
  const Operand whole = operand(tree[0]);
  at_ = tree[1].token;
  if (!find_method(at_.text) && !is_data_attribute(at_.text)) linker_.want_field(at_);
  emit(Opcode::kAttribute, to, whole, constant(linker_.text(at_.text)));
}

void FunctionCompiler::format(const Tree& tree, Register to) {
  if (tree.variant != 0)
    throw SourceError(tree.token, "a character given by its code is not supported");
  emit(Opcode::kMove, to, constant(linker_.text("")));
  for (const Tree& part : tree.parts) {
    const Temporaries temporaries(*this);
    const Register text = temporary();
    compute(part.is(Form::kField) ? part[0] : part, text);
    if (part.is(Form::kField)) emit(Opcode::kFormat, text, text, operand(part[1]), part.variant);
    emit(Opcode::kAdd, to, to, text);
  }
}

void FunctionCompiler::yield(const Tree& tree, Register to) {
  if (!code_.is_generator) throw SourceError(tree.token, "`yield` is outside a function");
  if (tree.variant == 0) {
    emit(Opcode::kYield, operand(tree[0]));
  } else {
    const Register cursor = temporary(3);
    const Label head = new_label();
    const Label done = new_label();
    emit(Opcode::kOpen, cursor, operand(tree[0]));
    place(head);
    emit(Opcode::kNext, cursor + 2, cursor, done);
    emit(Opcode::kYield, cursor + 2);
    emit(Opcode::kLoop, 0, 0, head);
    place(done);
  }
  emit(Opcode::kMove, to, constant(Value::none()));
}

}  // namespace arcbatt::lang::python
