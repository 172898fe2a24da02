#include "lang/compiler.hpp"

#include <algorithm>
#include <string>
#include <utility>

#include "lang/names.hpp"
#include "lang/tokens.hpp"

namespace arcbatt::lang {
namespace {

/// Bounds the recursion through a file's constants that are defined by one another.
constexpr int kMaxGlobalDepth = 16;
/// Constants are made and compared outside any budget. Each piece of an expression pays for this
/// much of their weight, so that the cost of compiling is in proportion to the text.
constexpr std::uint64_t kFoldingCredit = 32;

std::string signature(const Primitive& primitive) {
  std::string text = std::string(primitive.name) + "(";
  for (const Parameter& parameter : primitive.parameters) {
    text += (text.ends_with('(') ? "" : ", ") + std::string(parameter.name);
  }
  return backquoted(text + ")");
}

template <class AnyFile>
FileScope globals_of(const AnyFile& file) {
  FileScope scope(file.globals.size() + file.functions.size());
  std::unordered_map<std::string_view, const char*> last_import;
  for (const Token& name : file.imports) last_import[name.text] = name.text.data();
  for (const Assignment& global : file.globals) {
    const auto follows = [&](std::string_view name) {
      const auto found = last_import.find(name);
      return found != last_import.end() && found->second > global.value.token.text.data();
    };
    scope[global.name] = {&global, follows(global.name) || follows("*"), {}};
  }
  return scope;
}

}  // namespace

FileScope scope_of(const File& file) {
  FileScope scope = globals_of(file);
  for (const Function& function : file.functions) scope[function.name.text] = {};
  return scope;
}

FileScope scope_of(const Outline& file) {
  FileScope scope = globals_of(file);
  for (const std::string_view name : file.functions) scope[name] = {};
  return scope;
}

Program Compiler::compile(const Function& solver, const FileScope& file) {
  file_ = &file;
  bind_solver_parameters(solver);
  program_.result = body(solver);
  program_.reads_demos = program_.reads_demos || program_.result == Program::kDemos;
  return std::move(program_);
}

Program Compiler::compile(const Expression& expression, Language language) {
  program_.language = language;
  program_.result = this->expression(expression);
  return std::move(program_);
}

Program Compiler::compile(const Expression& operation, const FileScope& file) {
  file_ = &file;
  locals_ = {{"I", Program::kInput}, {"J", Program::kDemos}};
  program_.result = expression(operation);
  program_.reads_demos = program_.reads_demos || program_.result == Program::kDemos;
  return std::move(program_);
}

NodeId Compiler::compile_prelude(const Function& function) {
  in_prelude_ = true;
  for (NodeId id = 0; id < function.parameters.size(); ++id) {
    locals_[function.parameters[id].name] = id;
  }
  return body(function);
}

void Compiler::bind_solver_parameters(const Function& solver) {
  const std::vector<Parameter>& parameters = solver.parameters;
  const std::size_t count = parameters.size();
  if (count == 1) {
    locals_[parameters[0].name] = Program::kInput;
    return;
  }
  if (count < 2 || count > 3 || parameters[0].name != "S" || parameters[1].name != "I") {
    throw SourceError(solver.name, "a solver's parameters are (I), (S, I) or (S, I, C)");
  }
  locals_["S"] = Program::kDemos;
  locals_["I"] = Program::kInput;
  if (count == 3) {
    locals_[parameters[2].name] = graph_.constant({});
    program_.language = Language::kDialect;
  }
}

NodeId Compiler::body(const Function& function) {
  for (const Assignment& assignment : function.assignments) locals_.try_emplace(assignment.name);
  for (const Token& name : function.imports) local_imports_.insert(name.text);
  const std::vector<bool> used = used_assignments(function);
  for (std::size_t n = 0; n < used.size(); ++n) {
    if (!used[n]) continue;
    const Assignment& assignment = function.assignments[n];
    check_import(assignment, false, locals_.contains(assignment.value.token.text));
    locals_[assignment.name] = expression(assignment.value);
  }
  return expression(function.result);
}

NodeId Compiler::expression(const Expression& syntax) {
  folding_credit_ += kFoldingCredit;
  switch (syntax.form) {
    case Expression::Form::kName: return name(syntax.token);
    case Expression::Form::kLiteral: return graph_.constant(syntax.literal);
    case Expression::Form::kCall: return call(syntax);
    default: break;
  }
  Nodes items;
  for (const Expression& part : syntax.parts) items.push_back(expression(part));
  blame_ = {0, syntax.token.line, kNoPrimitive};
  return operation(syntax.form == Expression::Form::kSet ? Op::kMakeSet : Op::kMakeTuple, items);
}

NodeId Compiler::name(const Token& token) {
  if (const auto local = locals_.find(token.text); local != locals_.end() && global_depth_ == 0) {
    if (const auto& node = local->second) return *node;
    throw SourceError(token, backquoted(token.text) + " is used before it is assigned");
  }
  if (file_ != nullptr) {
    if (const auto found = file_->find(token.text); found != file_->end()) {
      return global(token, found->second);
    }
  }
  const std::optional<Value> known = table_.find(token.text);
  if (!known || (token.text.starts_with('_') && !in_prelude_)) unknown(token);
  return graph_.constant(*known);
}

NodeId Compiler::global(const Token& token, const Global& known) {
  if (known.definition == nullptr) {
    throw SourceError(token, backquoted(token.text) +
                                 " is a function of this file, and a solver can call only "
                                 "primitives");
  }
  const Assignment& definition = *known.definition;
  check_import(definition, known.is_imported_later, false);
  if (definition.origin != Assignment::Origin::kStatement && global_depth_ > 0 &&
      token.text.data() < definition.value.token.text.data()) {
    throw SourceError(token, backquoted(token.text) + " is used before it is imported");
  }
  if (known.constant) return graph_.constant(*known.constant);
  if (const auto& node = globals_[token.text]) return *node;
  if (++global_depth_ > kMaxGlobalDepth) {
    throw SourceError(token, backquoted(token.text) +
                                 " is defined by itself, or through more than " +
                                 std::to_string(kMaxGlobalDepth) + " names");
  }
  const NodeId node = expression(definition.value);
  if (graph_[node].kind == NodeKind::kConstant) known.constant = graph_[node].constant;
  --global_depth_;
  globals_[token.text] = node;
  return node;
}

/// Refuses an import that the assignment `b = a` would not stand for.
void Compiler::check_import(const Assignment& alias, bool is_imported_later, bool is_hidden) const {
  if (alias.origin == Assignment::Origin::kStatement) return;
  const Token& original = alias.value.token;
  const auto refuse = [&](const std::string& why) {
    throw SourceError(original, backquoted(original.text) + " cannot be imported as " +
                                    backquoted(alias.name) + ": " + why);
  };
  if (alias.origin == Assignment::Origin::kOtherImport) {
    refuse("`as` can rename only what comes from `dsl` or `constants`");
  }
  if (alias.origin == Assignment::Origin::kUnreadImport) {
    refuse("the statement is not in the solver language");
  }
  if (is_hidden || (file_ != nullptr && file_->contains(original.text))) {
    refuse("the file defines " + backquoted(original.text) + " too");
  }
  if ((is_imported_later || local_imports_.contains(alias.name)) && table_.find(alias.name)) {
    refuse("a later import may replace " + backquoted(alias.name));
  }
}

void Compiler::unknown(const Token& token) const {
  std::vector<std::string_view> locals;
  locals.reserve(locals_.size());
  for (const auto& [local, node] : locals_) locals.push_back(local);
  // The prelude is compiled while the table of primitives is being made.
  throw SourceError(token, in_prelude_ ? backquoted(token.text) : not_defined(token.text, locals));
}

const Primitive* Compiler::primitive_at(NodeId id) const {
  const Value value = graph_[id].constant;
  if (!value.is_function() || value.closure_kind() != Closure::kPrimitive) return nullptr;
  return &table_[value.primitive_id()];
}

NodeId Compiler::call(const Expression& syntax) {
  const NodeId callee = expression(syntax.parts[0]);
  Nodes arguments;
  for (const Expression& part : std::span(syntax.parts).subspan(1)) {
    arguments.push_back(expression(part));
  }
  blame_ = {0, syntax.token.line, kNoPrimitive};
  if (const Primitive* const primitive = primitive_at(callee)) {
    blame_.primitive = graph_[callee].constant.primitive_id();
    return invoke(callee, by_parameter(syntax, *primitive, arguments));
  }
  if (!syntax.parts.back().keyword.empty()) {
    throw SourceError(syntax.parts.back().token, "only a primitive takes keyword arguments");
  }
  return invoke(callee, std::move(arguments));
}

Compiler::Nodes Compiler::by_parameter(const Expression& syntax, const Primitive& callee,
                                       const Nodes& given) {
  if (!callee.accepts(given.size())) {
    const std::size_t count = callee.parameters.size();
    throw SourceError(syntax.token, signature(callee) + " takes " + std::to_string(count) +
                                        (count == 1 ? " argument" : " arguments") + ", not " +
                                        std::to_string(given.size()));
  }
  if (syntax.parts.back().keyword.empty()) return given;
  Nodes ordered(given.size());
  std::vector<bool> filled(given.size());
  for (std::size_t n = 0; n < given.size(); ++n) {
    const Expression& argument = syntax.parts[n + 1];
    // The dialect says `color` where arc-dsl says `value`.
    const auto is_named = [&](const Parameter& parameter) {
      return parameter.name == argument.keyword ||
             (parameter.name == "value" && argument.keyword == "color");
    };
    const auto named =
        std::ranges::find_if(callee.parameters, is_named) - callee.parameters.begin();
    const std::size_t position = argument.keyword.empty() ? n : named;
    if (position >= given.size() || filled[position]) {
      throw SourceError(argument.token, backquoted(argument.keyword) +
                                            (position >= given.size() ? " is not a parameter of "
                                                                      : " is given twice to ") +
                                            signature(callee));
    }
    ordered[position] = given[n];
    filled[position] = true;
  }
  return ordered;
}

NodeId Compiler::invoke(NodeId callee, Nodes arguments) {
  const Primitive* const primitive = primitive_at(callee);
  if (primitive == nullptr || !primitive->accepts(arguments.size())) {
    arguments.insert(arguments.begin(), callee);
    return operation(Op::kNone, arguments);
  }
  const PrimitiveId id = graph_[callee].constant.primitive_id();
  return id < id_of(Op::kEnd) ? operation(static_cast<Op>(id), arguments)
                              : inline_body(*primitive, std::move(arguments));
}

NodeId Compiler::inline_body(const Primitive& callee, Nodes arguments) {
  if (arguments.size() < callee.parameters.size()) {
    arguments.push_back(graph_.constant(callee.last_default));
  }
  Nodes placed = std::move(arguments);
  for (auto id = static_cast<NodeId>(placed.size()); id < callee.body.size(); ++id) {
    const Node& node = callee.body[id];
    Nodes operands;
    for (const NodeId operand : callee.body.operands(node)) operands.push_back(placed[operand]);
    if (node.kind == NodeKind::kConstant) {
      placed.push_back(graph_.constant(node.constant));
    } else if (node.kind == NodeKind::kOperation) {
      placed.push_back(operation(node.op, operands));
    } else {
      placed.push_back(invoke(operands[0], {operands.begin() + 1, operands.end()}));
    }
  }
  return placed[callee.result];
}

NodeId Compiler::operation(Op op, const Nodes& operands) {
  if (const auto folded = fold(op, operands)) return *folded;
  const NodeId node = graph_.operation(op, operands, program_.language);
  if (computed_.insert(node).second) {
    program_.steps.push_back({node, blame_.line, blame_.primitive});
  }
  program_.reads_demos = program_.reads_demos || std::ranges::count(operands, Program::kDemos) != 0;
  return node;
}

// Folds just enough that literals are constants, and that a selector's choice is a direct call.
std::optional<NodeId> Compiler::fold(Op op, const Nodes& operands) {
  const auto is_constant = [&](NodeId id) { return graph_[id].kind == NodeKind::kConstant; };
  const auto is_integer = [&](NodeId id) { return graph_[id].constant.is_integer(); };
  if (op == Op::kBranch && is_constant(operands[0])) {
    return operands[graph_[operands[0]].constant.is_true() ? 1 : 2];
  }
  if ((op == Op::kToTuple || op == Op::kRequireTuple) && file_ != nullptr &&
      operands[0] == Program::kInput) {
    return Program::kInput;
  }
  const bool foldable = op == Op::kMakeTuple || op == Op::kMakeSet || op == Op::kChoose ||
                        (op == Op::kAdd && std::ranges::all_of(operands, is_integer));
  if (!foldable || !std::ranges::all_of(operands, is_constant)) return std::nullopt;
  std::vector<Value> values;
  std::uint64_t weight = 0;
  for (const NodeId id : operands) weight += values.emplace_back(graph_[id].constant).weight();
  if (op != Op::kChoose) {
    if (weight > folding_credit_) return std::nullopt;
    folding_credit_ -= weight;
  }
  constants_.start(program_.language, {});
  const Value value = constants_.run(op, values);
  if (constants_.failed()) return std::nullopt;
  return graph_.constant(value);
}

}  // namespace arcbatt::lang
