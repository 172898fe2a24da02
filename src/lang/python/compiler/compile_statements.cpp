#include <algorithm>
#include <utility>

#include "lang/python/compiler/function_compiler.hpp"
#include "lang/python/natives/natives.hpp"

namespace arcbatt::lang::python {
namespace {

bool is_starred(const Tree& item) { return item.is(Form::kStar); }
bool is_sequence(const Tree& tree) { return tree.is(Form::kTuple) || tree.is(Form::kList); }

/// Whether its result can go straight to a variable that it may also read.
bool writes_once(const Tree& tree) {
  return tree.is(Form::kCall) || tree.is(Form::kBinary) || tree.is(Form::kIndex) ||
         tree.is(Form::kName) || tree.is(Form::kConstant) || tree.is(Form::kUnary);
}

}  // namespace

void FunctionCompiler::statement(const Tree& tree) {
  const Temporaries temporaries(*this);
  if (!tree.is_absent()) at_ = tree.token;
  switch (tree.form) {
    case Form::kBlock:
      for (const Tree& part : tree.parts) statement(part);
      return;
    case Form::kAbsent:
    case Form::kString:
    case Form::kFormat:
    case Form::kGlobal:
    case Form::kNonlocal:
    case Form::kImport: return;
    case Form::kAssign: return assignment(tree);
    case Form::kUpdate: return update(tree);
    case Form::kDelete: return deletion(tree[0]);
    case Form::kDef: return definition(tree);
    case Form::kIf: return if_statement(tree);
    case Form::kWhile:
    case Form::kFor: return loop(tree);
    case Form::kReturn:
    case Form::kBreak:
    case Form::kContinue: return leave(tree);
    case Form::kTry: return try_statement(tree);
    case Form::kMatch: return match_statement(tree);
    case Form::kAssert: {
      const Label holds = new_label();
      jump_if(tree[0], true, holds);
      const Branch branch(*this);
      const Operand message = tree[1].is_absent() ? constant({}) : operand(tree[1]);
      at_ = tree.token;
      emit(Opcode::kRaise, message, 0, 0, 1);
      return place(holds);
    }
    case Form::kRaise:
      return emit(Opcode::kRaise,
                  tree[0].is_absent() && !caught_.empty() ? caught_.back() : operand(tree[0]));
    default: operand(tree);
  }
}

void FunctionCompiler::trace(const Tree& statement, std::string_view name, Operand value) {
  if (!is_traced_) return;
  std::string_view text =
      source_.text().substr(statement.token.text.data() - source_.text().data());
  text = text.substr(0, text.find_first_of("\r\n#"));
  const std::string_view start = statement.is(Form::kReturn) ? "return " : "= ";
  if (statement.is(Form::kReturn) ? text.starts_with(start)
                                  : statement[0].is(Form::kName) && statement.is(Form::kAssign)) {
    text.remove_prefix(
        text.find(start) == std::string_view::npos ? 0 : text.find(start) + start.size());
  }
  at_ = statement.token;
  emit(Opcode::kTrace, value, constant(linker_.text(name)), constant(linker_.text(text)));
}

void FunctionCompiler::assignment(const Tree& tree) {
  const std::span<const Tree> targets = tree.after(0).first(tree.parts.size() - 1);
  const Tree& value = tree.parts.back();
  const std::optional<Register> variable = targets.size() == 1 ? place_of(tree[0]) : std::nullopt;
  if (variable && writes_once(value)) {
    compute(value, *variable);
    note_assigned(*variable);
  } else if (targets.size() == 1 && is_sequence(tree[0]) && value.is(Form::kTuple) &&
             value.parts.size() == tree[0].parts.size() &&
             std::ranges::none_of(value.parts, is_starred) &&
             std::ranges::none_of(tree[0].parts, is_starred)) {
    Register next = consecutive(value.parts);
    for (const Tree& target : tree[0].parts) store(target, next++);
  } else {
    // One of several targets may be the value's own variable.
    const Operand result = targets.size() == 1 ? operand(value) : consecutive({&value, 1});
    for (const Tree& target : targets) store(target, result);
  }
  if (!is_traced_) return;
  Names names;
  names.bind(tree[0]);
  for (const std::string_view name : names.bound) {
    // To read a global would link the statements that bind it.
    if (!variables_.contains(name)) continue;
    trace(tree, name, load_name({Form::kName, {TokenKind::kName, false, at_.line, 0, name}}));
  }
}

void FunctionCompiler::store(const Tree& target, Operand value) {
  const Temporaries temporaries(*this);
  if (target.is(Form::kName)) return store_name(target.token, value);
  if (target.is(Form::kIndex)) {
    const Operand whole = operand(target[0]);
    const Operand key = subscript(target[1]);
    at_ = target.token;
    return emit(Opcode::kSetItem, whole, key, value);
  }
  if (target.is(Form::kAttribute))
    throw SourceError(target[1].token, "to set an attribute is not supported");
  const std::size_t starred = std::ranges::find_if(target.parts, is_starred) - target.parts.begin();
  if (!is_sequence(target) || (starred < target.parts.size() && starred >= 0xffff)) {
    throw SourceError(target.token, "this cannot be assigned to");
  }
  const Register first = temporary(target.parts.size() + 1);
  emit(Opcode::kUnpack, first, value, static_cast<Operand>(target.parts.size()),
       starred < target.parts.size() ? static_cast<int>(starred) + 1 : 0);
  for (std::size_t n = 0; n < target.parts.size(); ++n) {
    store(n == starred ? target[n][0] : target[n], first + static_cast<Register>(n));
  }
}

void FunctionCompiler::update(const Tree& tree) {
  const Tree& target = tree[0];
  const auto apply = [&](Register to, Operand old) {
    const Operand more = operand(tree[1]);
    at_ = tree.token;
    emit(opcode_of(Operator(tree.variant)), to, old, more, tree.variant | kInPlace);
  };
  if (target.is(Form::kName)) {
    const Register result = place_of(target).value_or(temporary());
    apply(result, load_name(target));
    store_name(target.token, result);
    return trace(tree, target.token.text, result);
  }
  if (!target.is(Form::kIndex))
    return store(is_sequence(target) ? Tree{Form::kAbsent, tree.token} : target, 0);
  const Operand whole = operand(target[0]);
  const Operand key = subscript(target[1]);
  const Register item = temporary();
  emit(Opcode::kItem, item, whole, key);
  apply(item, item);
  emit(Opcode::kSetItem, whole, key, item);
}

void FunctionCompiler::deletion(const Tree& target) {
  if (is_sequence(target)) {
    for (const Tree& part : target.parts) deletion(part);
  } else if (target.is(Form::kIndex)) {
    const Operand whole = operand(target[0]);
    emit(Opcode::kDeleteItem, whole, subscript(target[1]));
  } else {
    operand(target);
    store(target, constant({}));
  }
}

void FunctionCompiler::definition(const Tree& tree) {
  const Register decorators = consecutive(tree.after(1));
  const Register made = temporary();
  function(tree[0], made);
  for (Register next = made; next-- > decorators;) emit(Opcode::kCall, made, next, made, 1);
  store_name(tree[0].token, made);
  if (&tree[0] == solver_) emit(Opcode::kStoreGlobal, Script::kSolver, made);
}

void FunctionCompiler::if_statement(const Tree& tree) {
  const Label done = new_label();
  std::optional<Branch> later;
  for (std::size_t n = 0; n + 1 < tree.parts.size(); n += 2) {
    const Label otherwise = new_label();
    jump_if(tree[n], false, otherwise);
    if (!later) later.emplace(*this);
    const Branch branch(*this);
    statement(tree[n + 1]);
    if (n + 3 < tree.parts.size() || !tree.parts.back().is_absent())
      emit(Opcode::kJump, 0, 0, done);
    place(otherwise);
  }
  statement(tree.parts.back());
  place(done);
}

void FunctionCompiler::next_item(const Tree& target, Register cursor, Label done) {
  const Temporaries temporaries(*this);
  const Register item = place_of(target).value_or(temporary());
  emit(Opcode::kNext, item, cursor, done);
  store(target, item);
}

void FunctionCompiler::loop(const Tree& tree) {
  const Register cursor = temporary(2);
  if (tree.is(Form::kFor)) emit(Opcode::kOpen, cursor, iterable(tree[1]));
  const Enclosure own{new_label(), new_label()};
  const Label exhausted = new_label();
  place(own.head);
  {
    const Branch branch(*this, false);
    tree.is(Form::kFor) ? next_item(tree[0], cursor, exhausted)
                        : jump_if(tree[0], false, exhausted);
    enclosures_.push_back(own);
    statement(tree.parts.end()[-2]);
    enclosures_.pop_back();
    at_ = tree.token;
    emit(Opcode::kLoop, 0, 0, own.head);
  }
  place(exhausted);
  const Branch branch(*this);
  statement(tree.parts.back());
  place(own.end);
}

void FunctionCompiler::leave(const Tree& tree) {
  const bool returns = tree.is(Form::kReturn);
  if (returns && outer_ == nullptr) throw SourceError(tree.token, "`return` is outside a function");
  // `finally` may change the variable that is being returned.
  const Operand result = !returns ? 0 : handler_ == 0 ? operand(tree[0]) : consecutive(tree.parts);
  if (returns) trace(tree, "return", result);
  has_left_ = true;
  const std::vector<Enclosure> all = enclosures_;
  const Label handler = handler_;
  while (!enclosures_.empty() && (returns || enclosures_.back().head == 0)) {
    const Enclosure left = enclosures_.back();
    enclosures_.pop_back();
    if (left.head != 0) continue;
    emit(Opcode::kHandler, 0, 0, handler_ = left.outer_handler);
    if (left.finally != nullptr) statement(*left.finally);
  }
  if (returns) {
    emit(Opcode::kReturn, result);
  } else if (enclosures_.empty()) {
    throw SourceError(tree.token, backquoted(tree.token.text) + " is outside a loop");
  } else {
    emit(Opcode::kLoop, 0, 0,
         tree.is(Form::kBreak) ? enclosures_.back().end : enclosures_.back().head);
  }
  enclosures_ = all;
  handler_ = handler;
}

void FunctionCompiler::try_statement(const Tree& tree) {
  code_.has_handlers = true;
  if (tree[2].is_absent()) return handlers(tree);
  const Label outer = handler_;
  const Label on_error = new_label();
  const Label done = new_label();
  enclosures_.push_back({0, 0, outer, &tree[2]});
  emit(Opcode::kHandler, 0, 0, handler_ = on_error);
  handlers(tree);
  enclosures_.pop_back();
  const Register error = temporary();
  for (const bool has_error : {false, true}) {
    const Branch branch(*this);
    emit(Opcode::kHandler, 0, 0, handler_ = outer);
    if (has_error) emit(Opcode::kCaught, error);
    statement(tree[2]);
    has_error ? emit(Opcode::kRaise, error) : emit(Opcode::kJump, 0, 0, done);
    place(has_error ? done : on_error);
  }
}

void FunctionCompiler::handlers(const Tree& tree) {
  const Label outer = handler_;
  const Label on_error = new_label();
  const Label done = new_label();
  {
    const Branch branch(*this);
    enclosures_.push_back({0, 0, outer});
    emit(Opcode::kHandler, 0, 0, handler_ = on_error);
    statement(tree[0]);
    enclosures_.pop_back();
    emit(Opcode::kHandler, 0, 0, handler_ = outer);
    statement(tree[1]);
    emit(Opcode::kJump, 0, 0, done);
  }
  place(on_error);
  emit(Opcode::kHandler, 0, 0, outer);
  const Register error = temporary(2);
  emit(Opcode::kCaught, error);
  caught_.push_back(error);
  for (const Tree& handler : tree.after(3)) {
    const Branch branch(*this);
    const Label otherwise = new_label();
    if (!handler[0].is_absent()) {
      emit(Opcode::kMatches, error + 1, error, operand(handler[0]));
      emit(Opcode::kJumpIf, error + 1, 0, otherwise, 0);
    }
    if (!handler[1].is_absent()) store(handler[1], error);
    statement(handler[2]);
    emit(Opcode::kJump, 0, 0, done);
    place(otherwise);
  }
  caught_.pop_back();
  emit(Opcode::kRaise, error);
  place(done);
}

void FunctionCompiler::match_statement(const Tree& tree) {
  const Register subject = consecutive(tree.after(0).first(1));
  const Label done = new_label();
  for (const Tree& one : tree.after(1)) {
    const Branch branch(*this);
    const Label otherwise = new_label();
    pattern(one[0], subject, otherwise);
    if (!one[1].is_absent()) jump_if(one[1], false, otherwise);
    statement(one[2]);
    emit(Opcode::kJump, 0, 0, done);
    place(otherwise);
  }
  place(done);
}

void FunctionCompiler::pattern(const Tree& tree, Register subject, Label otherwise) {
  const Temporaries temporaries(*this);
  const auto require_that = [&](Operand a, Relation relation, Operand b) {
    emit(Opcode::kJumpCompare, a, b, otherwise, static_cast<int>(relation) | kOpposite);
  };
  const auto native = [](std::string_view name) { return find_native(name).value_or(Value()); };
  if (tree.is(Form::kName)) {
    if (!tree.token.is("_")) store(tree, subject);
  } else if (tree.is(Form::kBinary) && Operator(tree.variant) == Operator::kOr) {
    const Branch branch(*this);
    const Label second = new_label();
    const Label matched = new_label();
    pattern(tree[0], subject, second);
    emit(Opcode::kJump, 0, 0, matched);
    place(second);
    pattern(tree[1], subject, otherwise);
    place(matched);
  } else if (is_sequence(tree) && tree.parts.size() < 0xffff) {
    const auto count = static_cast<Register>(tree.parts.size());
    const auto starred =
        static_cast<Register>(std::ranges::find_if(tree.parts, is_starred) - tree.parts.begin());
    const Register first = temporary(count + 1);
    const Value types = linker_.tuple(
        {native("tuple"), native("list"), native("range"), native("collections.deque")});
    emit(Opcode::kMatches, first, subject, constant(types));
    emit(Opcode::kJumpIf, first, 0, otherwise, 0);
    emit(Opcode::kCall, first, constant(native("len")), subject, 1);
    require_that(first, starred < count ? Relation::kGreaterEqual : Relation::kEqual,
                 constant(Value::integer(count - (starred < count ? 1 : 0))));
    emit(Opcode::kUnpack, first, subject, count, starred < count ? starred + 1 : 0);
    for (Register n = 0; n < count; ++n)
      pattern(n == starred ? tree[n][0] : tree[n], first + n, otherwise);
  } else if (const std::optional<Value> known = constant_of(tree);
             known || tree.is(Form::kAttribute)) {
    const bool is_singleton = known && known->is(Tag::kNone, Tag::kBool);
    require_that(subject, is_singleton ? Relation::kIs : Relation::kEqual, operand(tree));
  } else {
    throw SourceError(tree.token, "this pattern is not supported");
  }
}

}  // namespace arcbatt::lang::python
