#include "lang/python/compiler/function_compiler.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "lang/primitives.hpp"
#include "lang/tokens.hpp"

namespace arcbatt::lang::python {
namespace {

/// Python has these, so that "not defined" would mislead.
constexpr auto kUnsupportedBuiltins = std::to_array<std::string_view>(
    {"__import__", "ascii",   "breakpoint",   "bytearray", "bytes", "classmethod",
     "compile",    "complex", "delattr",      "dir",       "eval",  "exec",
     "exit",       "getattr", "globals",      "hasattr",   "hex",   "input",
     "issubclass", "locals",  "memoryview",   "oct",       "open",  "property",
     "quit",       "setattr", "staticmethod", "super",     "vars"});

bool jumps(Opcode opcode) {
  return (opcode >= Opcode::kJump && opcode <= Opcode::kLoop) || opcode == Opcode::kNext ||
         opcode == Opcode::kHandler;
}

}  // namespace

FunctionCompiler::Branch::Branch(FunctionCompiler& compiler, bool is_conditional)
    : compiler_(compiler),
      assignments_(compiler.assignments_.size()),
      conditions_(compiler.conditions_) {
  compiler.conditions_ += is_conditional ? 1 : 0;
}

FunctionCompiler::Branch::~Branch() {
  for (auto& made = compiler_.assignments_; made.size() > assignments_; made.pop_back()) {
    compiler_.is_assigned_[made.back()] = false;
  }
  compiler_.conditions_ = conditions_;
}

FunctionCompiler::FunctionCompiler(Linker& linker, const Source& source, FunctionCompiler* outer,
                                   const Token& start)
    : linker_(linker),
      source_(source),
      outer_(outer),
      number_(static_cast<std::int32_t>(linker.script().codes.size())),
      code_(linker.script().codes.emplace_back()),
      at_(start),
      conditions_(outer != nullptr ? outer->conditions_ : 0) {}

const Code* FunctionCompiler::compile_statement(Linker& linker, const Source& source,
                                                const Tree& statement, const Tree* solver) {
  FunctionCompiler compiler(linker, source, nullptr, statement.token);
  compiler.solver_ = solver;
  // Only a comprehension has variables here, so a function's body need not be read for them.
  const bool is_plain_def =
      statement.parts.size() == 1 && statement[0].is(Form::kDef) && statement[0].parts.size() == 1;
  compiler.names_.scan(is_plain_def ? statement[0][0][0] : statement);
  compiler.statement(statement);
  compiler.finish();
  return &compiler.code_;
}

void FunctionCompiler::emit(Opcode opcode, Operand a, Operand b, Operand c, int variant) {
  linker_.count_instruction(at_);
  code_.instructions.push_back({opcode, static_cast<std::uint16_t>(variant), a, b, c});
  if (linker_.is_own(source_)) code_.lines.push_back(at_.line);
}

FunctionCompiler::Label FunctionCompiler::new_label() {
  labels_.push_back(0);
  return static_cast<Label>(labels_.size() - 1);
}

void FunctionCompiler::place(Label label) {
  labels_[label] = static_cast<std::int32_t>(code_.instructions.size());
}

FunctionCompiler::Register FunctionCompiler::temporary(std::size_t count) {
  const Register first = top_;
  top_ += static_cast<Register>(count);
  if (std::cmp_greater(top_, code_.registers)) is_assigned_.resize(code_.registers = top_);
  return first;
}

std::int32_t FunctionCompiler::finish() {
  temporary();  // An instruction may name register 0 without using it.
  emit(Opcode::kReturn, constant(Value::none()));
  for (Instruction& instruction : code_.instructions) {
    if (jumps(instruction.opcode)) instruction.c = labels_[instruction.c];
  }
  return number_;
}

void FunctionCompiler::note_assigned(Register place) {
  if (!is_assigned_[place]) assignments_.push_back(place);
  is_assigned_[place] = true;
}

void FunctionCompiler::declare(const Tree& parameters, bool is_generator) {
  std::vector<Register> boxed;
  const auto add = [&](std::string_view name) {
    const bool is_shared = names_.shared.contains(name);
    if (!variables_.try_emplace(name, Variable{top_, is_shared}).second) return;
    if (is_shared) boxed.push_back(top_);
    temporary();
  };
  for (const bool is_named : {true, false}) {
    for (const Tree& parameter : parameters.parts) {
      const auto passing = static_cast<Passing>(parameter.variant);
      if ((passing < Passing::kRest) != is_named) continue;
      add(parameter.token.text);
      note_assigned(top_ - 1);
      if (is_named) code_.parameters.emplace_back(parameter.token.text);
      code_.positional += passing == Passing::kPositional ? 1 : 0;
      code_.has_rest = code_.has_rest || passing == Passing::kRest;
      code_.has_keywords = code_.has_keywords || passing == Passing::kKeywords;
      code_.has_defaults = code_.has_defaults || !parameter[0].is_absent();
    }
  }
  // What a generator expression binds with `:=` is its maker's.
  for (const std::string_view name : names_.bound) {
    if (!is_generator && !names_.global.contains(name) && !names_.nonlocal.contains(name))
      add(name);
  }
  for (const Tree* const import : names_.imports) {
    if (import->token.is("*")) continue;
    if (std::ranges::count(names_.bound, import->token.text) != 0) {
      throw SourceError(import->token,
                        "to import a name that the function also assigns is not supported");
    }
    variables_.insert_or_assign(import->token.text, Variable{0, false, source_.resolve(*import)});
  }
  if (!outer_->variables_.empty()) {
    for (const std::string_view name : names_.read) {
      const auto found = outer_->variables_.find(name);
      if (found == outer_->variables_.end() || variables_.contains(name) ||
          names_.global.contains(name))
        continue;
      const Variable& outer = found->second;
      variables_[name] = outer.imported ? outer : Variable{temporary(), true};
      if (!outer.imported) code_.captures.push_back({outer.place, top_ - 1});
    }
  }
  code_.is_generator = is_generator || names_.yields;
  for (const Register variable : boxed) emit(Opcode::kNewBox, variable);
}

void FunctionCompiler::function(const Tree& tree, Register to) {
  const Temporaries temporaries(*this);
  const Register defaults = top_;
  for (const Tree& parameter : tree[0].parts) {
    if (Passing(parameter.variant) >= Passing::kRest) continue;
    const Register place = temporary();
    if (std::ranges::all_of(tree[0].parts, [](const Tree& one) { return one[0].is_absent(); }))
      break;
    parameter[0].is_absent() ? emit(Opcode::kMove, place, constant({}))
                             : compute(parameter[0], place);
  }
  FunctionCompiler inner(linker_, source_, this, tree.token);
  inner.is_traced_ = &tree == solver_ && linker_.options().traces;
  inner.names_.scan(tree[1]);
  inner.declare(tree[0], false);
  inner.statement(tree[1]);
  emit(Opcode::kFunction, to, inner.finish(), std::min(defaults, top_ - 1));
}

void FunctionCompiler::generator(const Tree& tree, Register to) {
  const Temporaries temporaries(*this);
  const Operand first = iterable(tree[1][1]);
  FunctionCompiler inner(linker_, source_, this, tree.token);
  inner.names_.scan_generator(tree);
  inner.declare({Form::kBlock, tree.token, {{Form::kParameter, {}, {Tree()}}}}, true);
  inner.clauses(tree, 0, [&] { inner.emit(Opcode::kYield, inner.operand(tree[0])); });
  emit(Opcode::kGenerator, to, inner.finish(), first);
}

Meaning FunctionCompiler::meaning_of(const Tree& tree) {
  if (tree.is(Form::kName)) {
    const auto variable = variables_.find(tree.token.text);
    if (variable != variables_.end()) return variable->second.imported;
    Meaning meaning = source_.resolve(tree.token.text);
    return meaning ? meaning : built_in_meaning(tree.token.text);
  }
  if (!tree.is(Form::kAttribute)) return {};
  const Meaning whole = meaning_of(tree[0]);
  const std::string name(tree[1].token.text);
  if (whole.kind == Meaning::Kind::kModule) {
    Meaning meaning = whole.source->resolve(name);
    return meaning ? meaning
                   : Meaning{Meaning::Kind::kPath, nullptr, whole.source->path() + "." + name};
  }
  if (whole.source == &library_source() &&
      !whole.source->binders_of(whole.name + "__" + name).empty()) {
    return {whole.kind, whole.source, whole.name + "__" + name};
  }
  if (whole.kind != Meaning::Kind::kPath) return {};
  // A constant has its methods, but a type or a module only what is listed under its name.
  const std::optional<Value> value = value_at(whole.name);
  return value && !value->is_function() ? Meaning() : meaning_of_path(whole.name + "." + name);
}

FunctionCompiler::Operand FunctionCompiler::load(const Meaning& meaning, const Token& token) {
  if (meaning.kind == Meaning::Kind::kGlobal) {
    const Register place = temporary();
    emit(Opcode::kLoadGlobal, place, linker_.global(*meaning.source, meaning.name, true, token));
    return place;
  }
  if (meaning.kind == Meaning::Kind::kModule) {
    throw SourceError(token,
                      backquoted(token.text) + " is a module, which is not supported as a value");
  }
  if (meaning.name == "collections.namedtuple") linker_.note_named_tuple();
  if (const std::optional<Value> value = value_at(meaning.name)) {
    if (value->is(Tag::kPrimitive)) linker_.note_primitive(primitives()[value->extra()].extension);
    return constant(*value);
  }
  if (meaning.name.starts_with("dsl."))
    throw SourceError(token, not_defined(meaning.name.substr(4), {}));
  throw SourceError(token, backquoted(meaning.name) + " is not supported");
}

FunctionCompiler::Operand FunctionCompiler::load_name(const Tree& name) {
  const Token& token = name.token;
  const auto found = variables_.find(token.text);
  if (found != variables_.end() && !found->second.imported) {
    const Variable& variable = found->second;
    const bool is_steady = names_.unsteady.empty() || !names_.unsteady.contains(token.text);
    if (!variable.is_boxed && (!is_steady || !is_assigned_[variable.place])) {
      emit(Opcode::kCheck, variable.place);
      note_assigned(variable.place);
    }
    if (!variable.is_boxed && is_steady) return variable.place;
    emit(variable.is_boxed ? Opcode::kLoadBox : Opcode::kMove, top_, variable.place);
    return temporary();
  }
  if (const Meaning meaning = meaning_of(name)) return load(meaning, token);
  if (std::ranges::binary_search(kUnsupportedBuiltins, token.text)) {
    throw SourceError(token, backquoted(token.text) + " is not supported");
  }
  // Python lets a name be undefined in a branch that is never taken.
  if (conditions_ == 0 && !has_left_) {
    std::vector<std::string_view> locals;
    locals.reserve(variables_.size());
    for (const auto& [local, variable] : variables_) locals.push_back(local);
    throw SourceError(token, not_defined(token.text, locals));
  }
  emit(Opcode::kFail, 0, 0, 0, static_cast<int>(Reason::kNameError));
  return constant(Value::none());
}

std::optional<FunctionCompiler::Register> FunctionCompiler::place_of(const Tree& target) {
  const auto found = target.is(Form::kName) ? variables_.find(target.token.text) : variables_.end();
  if (found == variables_.end() || found->second.is_boxed || found->second.imported)
    return std::nullopt;
  return found->second.place;
}

void FunctionCompiler::store_name(const Token& name, Operand value) {
  const auto found = variables_.find(name.text);
  if (found == variables_.end()) {
    if (names_.nonlocal.contains(name.text)) {
      throw SourceError(name, "no outer function has " + backquoted(name.text));
    }
    return emit(Opcode::kStoreGlobal, linker_.global(source_, name.text, false, name), value);
  }
  const Variable& variable = found->second;
  if (variable.imported) throw SourceError(name, "to assign to an import is not supported");
  if (value != variable.place) {
    emit(variable.is_boxed ? Opcode::kStoreBox : Opcode::kMove, variable.place, value);
  }
  note_assigned(variable.place);
}

}  // namespace arcbatt::lang::python
