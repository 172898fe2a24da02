#include "lang/python/compiler/linker.hpp"

#include <algorithm>
#include <functional>
#include <utility>

#include "lang/python/compiler/function_compiler.hpp"
#include "lang/python/runtime/containers.hpp"
#include "lang/syntax.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr std::size_t kMostInstructions = 2'000'000;

/// Drops the assignments that a straight-line function's result does not use.
void drop_unused_assignments(Tree& body) {
  NameSet wanted;
  for (auto part = body.parts.rbegin(); part != body.parts.rend(); ++part) {
    if (part->is(Form::kAssign) && wanted.erase(part->token.text) == 0)
      *part = {Form::kBlock, part->token};
    Names names;
    names.scan(part->is(Form::kAssign) ? part->parts.back() : *part);
    wanted.insert(names.read.begin(), names.read.end());
  }
}

bool has_only_calls(const Tree& tree) {
  constexpr std::array kForms{Form::kAbsent,   Form::kName,      Form::kConstant, Form::kString,
                              Form::kTuple,    Form::kSet,       Form::kKeyword,  Form::kCall,
                              Form::kFunction, Form::kParameter, Form::kBlock,    Form::kAssign,
                              Form::kDef,      Form::kReturn,    Form::kImport};
  if (tree.is(Form::kUnary)) return tree[0].is(Form::kConstant);
  return std::ranges::count(kForms, tree.form) != 0 &&
         std::ranges::all_of(tree.parts, has_only_calls);
}

/// Whether a decorator hands its function back, and so is there only for what it notes down.
bool is_registry(const Source::Statement& decorator) {
  const std::vector<Token> tokens = decorator.tokens();
  NameSet parameters;
  for (std::size_t n = 0; n + 2 < tokens.size(); ++n) {
    if (tokens[n].is("def") && n + 3 < tokens.size()) parameters.insert(tokens[n + 3].text);
    if (tokens[n].is("return") && parameters.contains(tokens[n + 1].text) && !tokens[n + 2].is("("))
      return true;
  }
  return false;
}

/// For a statement that starts with `b`, where the file says `b = a`, that `a`.
std::string_view original_of(const Source& source, const Source::Statement& statement) {
  for (const Source::Statement* const binder : source.binders_of(statement.tokens()[0].text)) {
    if (binder->tree.parts.empty()) continue;
    const Tree& tree = binder->tree[0];
    if (tree.is(Form::kAssign) && tree.parts.back().is(Form::kName))
      return tree.parts.back().token.text;
  }
  return {};
}

/// Whether a solver's text shows that it is written for tuples: by a cache, a hint or its result.
bool wants_tuples(const Source::Statement& solver) {
  const std::string_view head = solver.text.substr(0, solver.text.find(')'));
  return head.find('@') != std::string_view::npos || head.find("uple") != std::string_view::npos ||
         solver.text.find("return tuple(") != std::string_view::npos;
}

/// A statement's text one level deeper, where the file's names are a function's.
std::string indented(const Source::Statement& statement) {
  const std::vector<Token> tokens = statement.tokens();
  const std::uint32_t outer = tokens[0].indent;
  std::string text;
  const char* copied = statement.text.data();
  std::uint32_t line = 0;
  for (const Token& token : std::span(tokens).first(tokens.size() - 1)) {
    const char* const start = token.text.data() - token.indent;
    // A line that starts within a string stays as it is.
    if (std::exchange(line, token.line) != token.line && start >= copied) {
      text.append(copied, start).append("    ");
      copied = start + std::min(outer, token.indent);
    }
    text.append(copied, token.text.data()).append(token.is("global") ? "nonlocal" : token.text);
    copied = token.text.data() + token.text.size();
  }
  std::erase(text, '\r');
  return text + "\n";
}

}  // namespace

std::vector<std::string_view> solver_parameters(const Tree& function) {
  std::vector<std::string_view> names;
  for (const Tree& parameter : function[0].parts) {
    const bool is_needed = parameter[0].is_absent() && Passing(parameter.variant) < Passing::kRest;
    const bool is_usual = names.size() < 3 &&
                          parameter.token.text == std::array{"S", "I", "C"}[names.size()] &&
                          (names.empty() || names[0] == "S");
    if (is_needed || is_usual || names.empty()) names.push_back(parameter.token.text);
  }
  if (names.size() != 1 &&
      (names.empty() || names.size() > 3 || names[0] != "S" || names[1] != "I")) {
    throw SourceError(function.token, std::string(kParametersCause));
  }
  return names;
}

Linker::Linker(const Source& source, const Source::Statement& solver, const Compiling& options)
    : source_(source), solver_(solver), options_(options) {
  script_->globals.emplace_back();
  script_->line = solver.name.line;
  script_->is_verifier = solver.name.text.starts_with("verify");
}

std::int32_t Linker::constant(Value value) {
  script_->constants.push_back(value);
  return -static_cast<std::int32_t>(script_->constants.size());
}

Value Linker::text(std::string_view letters) {
  return view_of_text(script_->texts.emplace_back(letters));
}

Value Linker::tuple(std::vector<Value> items) {
  const std::vector<Value>& stored = script_->tuples.emplace_back(std::move(items));
  return Value::of(Tag::kTuple, stored.data(), stored.size());
}

void Linker::count_instruction(const Token& place) {
  if (++instructions_ > kMostInstructions) throw SourceError(place, "the solver is too long");
}

std::int32_t Linker::global(const Source& source, std::string_view name, bool is_read,
                            const Token& place) {
  const auto [entry, is_new] =
      places_.try_emplace({&source, std::string(name)}, script_->globals.size());
  // Until the file gives it a value, a name has its usual one.
  if (is_new) script_->globals.push_back(value_at(built_in_meaning(name).name).value_or(Value()));
  if (!is_read) return entry->second;
  const Piece reader = pieces_[current_];
  if (reader.source != &source) needs_.emplace_back(reader.source, &source);
  if (read_.insert(entry->second).second) {
    for (const Source::Statement* const binder : source.binders_of(name)) {
      add(source, *binder, is_own(*reader.source) ? place : reader.cause);
    }
  }
  return entry->second;
}

void Linker::add(const Source& source, const Source::Statement& statement, const Token& cause) {
  if (added_.insert(&statement).second) pieces_.push_back({&source, &statement, cause});
}

void Linker::read_parameters(const Tree& function) {
  const std::vector<std::string_view> names = solver_parameters(function);
  script_->arguments = names.size();
  script_->language = names.size() == 3 ? Language::kDialect : Language::kArcDsl;
  script_->takes_lists = names.size() == 1 && names[0] != "I" && !wants_tuples(solver_);
}

void Linker::compile(std::size_t piece) {
  current_ = piece;
  const Source& source = *pieces_[piece].source;
  const Source::Statement& statement = *pieces_[piece].statement;
  try {
    if (statement.error) throw SourceError(*statement.error);
    const bool is_parsed = !statement.tree.is_absent();
    Tree parsed = is_parsed ? Tree() : parse_statements(statement.tokens());
    const Tree& tree = is_parsed ? statement.tree : parsed;
    const Tree* const solver = &statement == &solver_ ? &tree[0][0] : nullptr;
    only_calls_ = only_calls_ && has_only_calls(tree);
    if (solver != nullptr) read_parameters(*solver);
    if (solver != nullptr && options_.skips_unused && !is_parsed) {
      drop_unused_assignments(parsed.parts[0].parts[0].parts[1]);
    }
    const Code* const code = FunctionCompiler::compile_statement(*this, source, tree, solver);
    pieces_[piece].code = code;
  } catch (const SourceError& error) {
    throw in_own_file(error);
  }
}

SourceError Linker::in_own_file(const SourceError& error) const {
  const Piece& piece = pieces_[current_];
  if (is_own(*piece.source)) return error;
  const std::string cause = backquoted(piece.cause.text) + " needs " + piece.source->path() + ":";
  return {piece.cause, cause + error.what()};
}

void Linker::want_field(const Token& name) {
  if (unknown_attribute_) return;
  unknown_attribute_ =
      in_own_file({name, backquoted("." + std::string(name.text)) + " is not supported"});
}

/// Whether a statement that binds nothing that is wanted may fill a table that is. A call that
/// leads to the solver itself is a test or a demonstration.
bool Linker::changes_data(const Source& source, const Source::Statement& statement) const {
  NameSet words = statement.words();
  const auto is_wanted_data = [&](std::string_view name) {
    const auto place = places_.find({&source, std::string(name)});
    return place != places_.end() && read_.contains(place->second) && source.is_data(name);
  };
  if (statement.is_function()) {
    return std::ranges::any_of(source.binders_of(statement.tokens()[1].text), [&](const auto* one) {
      return is_registry(*one) && std::ranges::any_of(one->words(), is_wanted_data);
    });
  }
  if (const std::string_view alias = original_of(source, statement); !alias.empty())
    words.insert(alias);
  const bool names_data =
      words.contains("setrecursionlimit") || std::ranges::any_of(words, is_wanted_data);
  if (!names_data && (statement.tree.parts.empty() || !statement.tree[0].is(Form::kCall)))
    return false;
  for (std::vector waiting(words.begin(), words.end()); !waiting.empty();) {
    const std::string_view name = waiting.back();
    waiting.pop_back();
    for (const Source::Statement* const binder : source.binders_of(name)) {
      if (binder == &solver_) return false;
      for (const std::string_view word : binder->words()) {
        if (words.insert(word).second) waiting.push_back(word);
      }
    }
  }
  return names_data || std::ranges::any_of(words, is_wanted_data);
}

void Linker::add_mutations(const Source& source) {
  const Token cause = std::ranges::find(pieces_, &source, &Piece::source)->cause;
  for (const Source::Statement* const statement : source.mutations()) {
    if (!added_.contains(statement) && changes_data(source, *statement))
      add(source, *statement, cause);
  }
}

/// A file runs after those that it needs.
void Linker::put_in_order() {
  std::vector<const Source*> order{&library_source()};
  std::set<const Source*> seen{order[0]};
  const std::function<void(const Source*)> visit = [&](const Source* source) {
    if (!seen.insert(source).second) return;
    for (const auto& [reader, needed] : needs_) {
      if (reader == source) visit(needed);
    }
    order.push_back(source);
  };
  visit(&source_);
  std::ranges::sort(pieces_, {}, [&](const Piece& piece) {
    return std::pair(std::ranges::find(order, piece.source) - order.begin(), piece.statement);
  });
}

std::shared_ptr<const Script> Linker::link() {
  add(source_, solver_, solver_.name);
  for (std::size_t done = 0; done < pieces_.size();) {
    for (; done < pieces_.size(); ++done) compile(done);
    std::vector<const Source*> sources;
    for (const Piece& piece : pieces_) {
      if (std::ranges::count(sources, piece.source) == 0) sources.push_back(piece.source);
    }
    for (const Source* const source : sources) add_mutations(*source);
  }
  if (!has_named_tuples_ && unknown_attribute_) throw SourceError(*unknown_attribute_);
  // The search writes such programs, and they mean what its straight-line ones do.
  script_->is_plain = script_->language == Language::kDialect ||
                      (only_calls_ && has_extensions_ && !options_.skips_unused);
  script_->is_straight_line = options_.skips_unused;
  const auto makes_tuples = [](const Piece& piece) {
    return piece.statement->text.find("return tuple(tuple(") != std::string_view::npos;
  };
  if (has_primitives_ || std::ranges::any_of(pieces_, makes_tuples)) script_->takes_lists = false;
  put_in_order();
  for (const Piece& piece : pieces_) script_->statements.push_back(piece.code);
  return script_;
}

std::string Linker::standalone_text() const {
  constexpr std::array kParameters{"I", "S, I", "S, I, C"};
  const std::string parameters = kParameters.at(script_->arguments - 1);
  std::string text =
      "def solve(" + parameters + "):\n    # From " + std::string(solver_.name.text) + "\n";
  const Source* last = &library_source();
  for (const Piece& piece : pieces_) {
    if (piece.source == &library_source()) continue;
    if (std::exchange(last, piece.source) != piece.source) {
      NameSet used;
      for (const Piece& other : pieces_) {
        if (other.source == last) used.merge(other.statement->words());
      }
      text += last->imports_text(used, "    ");
    }
    text += piece.statement->tree.parts.empty() || !piece.statement->is_function()
                ? indented(*piece.statement)
                : "    solve = lambda I: (\n" + indented(*piece.statement) + "    )\n";
  }
  const std::string given = script_->takes_lists ? "[[*row] for row in I]" : parameters;
  return text + "    return " + std::string(solver_.name.text) + "(" + given + ")\n";
}

}  // namespace arcbatt::lang::python
