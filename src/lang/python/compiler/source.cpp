#include "lang/python/compiler/source.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <filesystem>
#include <set>

#include "lang/order.hpp"
#include "lang/primitives.hpp"
#include "lang/python/natives/natives.hpp"

namespace arcbatt::lang::python {
namespace {

constexpr std::string_view kLibrary =
#include "embedded/library.py.in.inc"
    ;

/// Whatever they give is Python's, and never a primitive of the same name or a file of the user's.
constexpr auto kWellKnownModules = std::to_array<std::string_view>(
    {"bisect",   "builtins",   "collections", "copy",   "cv2",      "functools",
     "heapq",    "itertools",  "jax",         "math",   "networkx", "numpy",
     "operator", "os",         "pandas",      "random", "re",       "scipy",
     "skimage",  "statistics", "sys",         "torch",  "types",    "typing"});

bool is_well_known(std::string_view path) {
  return std::ranges::binary_search(kWellKnownModules, path.substr(0, path.find('.')));
}

std::string_view last_name(std::string_view path) { return path.substr(path.rfind('.') + 1); }

/// The module of `from MODULE import NAME`, given both.
std::string_view module_in(std::string_view path) {
  path.remove_suffix(last_name(path).size());
  if (path.find_first_not_of('.') != std::string_view::npos) path.remove_suffix(1);
  return path;
}

Meaning primitive_named(std::string_view name) {
  if (name.starts_with('_') || !primitives().find(name)) return {};
  return {Meaning::Kind::kPath, nullptr, "dsl." + std::string(name)};
}

/// Blanks all but the code of a text with Markdown fences, and keeps the lines.
std::string without_prose(std::string_view text) {
  std::string code;
  enum class Place : std::uint8_t { kProse, kCode, kOtherBlock } place = Place::kProse;
  for (std::size_t start = 0, end = 0; start < text.size(); start = end) {
    end = std::min(text.find('\n', start), text.size() - 1) + 1;
    const std::string_view line = text.substr(start, end - start);
    const std::string_view words =
        line.substr(std::min(line.find_first_not_of(" \t"), line.size()));
    const bool is_fence = words.starts_with("```");
    code += place == Place::kCode && !is_fence ? line : "\n";
    if (!is_fence) continue;
    const std::size_t label = std::min(words.find_first_not_of("` \r\n"), words.size());
    const bool is_python = label == words.size() || (words[label] | 0x20) == 'p';
    place = place != Place::kProse ? Place::kProse : is_python ? Place::kCode : Place::kOtherBlock;
  }
  return code;
}

/// Not those in a docstring, nor one that only closes the code.
bool has_fences(std::string_view text) {
  if (text.find("```") == std::string_view::npos) return false;
  const std::vector<Token> tokens = tokenize(text);
  const auto is_fence = [&](const Token& token) {
    return text.substr(token.text.data() - text.data()).starts_with("```");
  };
  return std::ranges::any_of(tokens, is_fence) &&
         without_prose(text).find_first_not_of("\r\n") != std::string::npos;
}

bool continues_statement(const Token& token) {
  return token.is("elif") || token.is("else") || token.is("except") || token.is("finally");
}

/// A tree's one statement. An import is a block of its names.
const Tree& sole(const Tree& block) { return block.parts.size() == 1 ? block[0] : block; }

bool has_only_imports(const Tree& tree) {
  return tree.is(Form::kImport) ||
         (tree.is(Form::kBlock) && std::ranges::all_of(tree.parts, has_only_imports));
}

/// Whether it calls one of the methods that both change a container and give a value.
bool takes_item(const Tree& tree) {
  const bool is_method = tree.is(Form::kAttribute) &&
                         (tree[1].token.text.starts_with("pop") || tree[1].token.is("setdefault"));
  return is_method || std::ranges::any_of(tree.parts, takes_item);
}

bool only_binds(const Tree& tree) {
  if (tree.is(Form::kBlock)) return std::ranges::all_of(tree.parts, only_binds);
  if (tree.is(Form::kAssign)) return !tree[0].is(Form::kIndex) && !takes_item(tree);
  return tree.is(Form::kImport) || tree.is(Form::kString) || tree.is(Form::kAssert) ||
         tree.token.is("print");
}

std::optional<Plain> literal_of(const Tree& tree) {
  if (tree.is(Form::kConstant) && tree.value.is_integer())
    return Plain::integer(tree.value.number());
  if (tree.is(Form::kUnary) && Sign(tree.variant) == Sign::kMinus && tree[0].value.is(Tag::kInt)) {
    return Plain::integer(-tree[0].value.number());
  }
  if (!tree.is(Form::kTuple) || tree.parts.size() != 2) return std::nullopt;
  const std::optional<Plain> i = literal_of(tree[0]);
  const std::optional<Plain> j = literal_of(tree[1]);
  const auto is_small = [](Plain n) { return n.is_integer() && fits<std::int32_t>(n.number()); };
  if (!i || !j || !is_small(*i) || !is_small(*j)) return std::nullopt;
  return Plain::pair(static_cast<std::int32_t>(i->number()),
                     static_cast<std::int32_t>(j->number()));
}

}  // namespace

std::optional<Value> value_at(std::string_view path) {
  if (!path.starts_with("dsl.")) return find_native(path);
  const std::optional<Plain> known = primitives().find(path.substr(4));
  if (!known || path[4] == '_') return std::nullopt;
  if (known->is_function()) return Value::word(Tag::kPrimitive, 0, 0, known->primitive_id());
  if (known->kind() == Kind::kPair) return Value::pair(known->i(), known->j());
  return Value::word(known->is_boolean() ? Tag::kBool : Tag::kInt, known->number());
}

Meaning meaning_of_path(std::string path) {
  if (path.starts_with("builtins.")) path.erase(0, path.find('.') + 1);
  if (value_at(path)) return {Meaning::Kind::kPath, nullptr, std::move(path)};
  // There `itertools.chain` is `_itertools__chain`.
  std::string name = "_";
  for (const char letter : path) name += letter == '.' ? "__" : std::string(1, letter);
  if (library_source().binders_of(name).empty())
    return {Meaning::Kind::kPath, nullptr, std::move(path)};
  return {Meaning::Kind::kGlobal, &library_source(), std::move(name)};
}

Meaning built_in_meaning(std::string_view name) {
  if (Meaning primitive = primitive_named(name)) return primitive;
  Meaning meaning = meaning_of_path(std::string(name));
  return meaning.source != nullptr || value_at(name) ? meaning : Meaning();
}

const Source& library_source() {
  static const Source library(nullptr, "<library>", kLibrary);
  return library;
}

bool is_dsl_module(std::string_view module) {
  const std::string_view name = last_name(module);
  return name == "dsl" || name == "constants" || name == "arc_types";
}

std::vector<std::string> paths_of_module(const std::string& importer, std::string_view module) {
  if (module.starts_with("..") || is_well_known(module)) return {};
  const std::filesystem::path folder = std::filesystem::path(importer).parent_path();
  std::string inner(module.substr(module.starts_with('.') ? 1 : 0));
  std::ranges::replace(inner, '.', '/');
  std::vector<std::string> paths{folder / (inner + ".py"), folder / inner / "__init__.py"};
  // The folder may itself be a package, as in `tasks.t1.helpers`.
  const std::filesystem::path package = std::filesystem::path(inner).parent_path().filename();
  std::error_code error;
  if (!package.empty() &&
      package ==
          std::filesystem::absolute(importer, error).lexically_normal().parent_path().filename()) {
    paths.push_back(folder / (std::string(last_name(module)) + ".py"));
  }
  return paths;
}

std::vector<Token> Source::Statement::tokens() const {
  std::vector<Token> all = tokenize(text);
  for (Token& token : all) token.line += line - 1;
  return all;
}

NameSet Source::Statement::words() const {
  NameSet names;
  for (const Token& token : tokenize(text)) {
    if (token.kind == TokenKind::kName) names.insert(token.text);
    const std::size_t quote = token.text.find_first_of("'\"");
    if (quote == std::string_view::npos || token.text.find_first_of("fF") > quote) continue;
    // The fields of an f-string are code too.
    const auto is_letter = [](char letter) {
      return letter == '_' || std::isalnum(static_cast<unsigned char>(letter)) != 0;
    };
    std::ptrdiff_t depth = 0;
    for (auto at = token.text.begin(); at != token.text.end();) {
      const auto end = std::find_if_not(at, token.text.end(), is_letter);
      depth += *at == '{' ? 1 : *at == '}' ? -1 : 0;
      if (depth > 0 && end != at) names.emplace(at, end);
      at = end != at ? end : at + 1;
    }
  }
  return names;
}

Source::Source(const Files* files, std::string path, std::string_view text, bool is_program)
    : files_(files), path_(std::move(path)), text_(text), is_program_(is_program) {
  if (has_fences(text_)) text_ = without_prose(text);
}

const Source::Index& Source::index() const {
  std::call_once(is_indexed_, [&] {
    split();
    std::vector<Statement>& all = index_.statements;
    if (is_program_ && std::ranges::none_of(all, &Statement::is_function)) return read_expression();
    for (std::size_t n = 0; n < all.size(); ++n) read(n);
    for (const Tree* const import : index_.imports) {
      const std::string_view module = module_in(import->text);
      if (import->token.is("*")) index_.modules.emplace(module, module_at(module));
    }
  });
  return index_;
}

void Source::read_expression() const {
  index_.statements.assign(1, {});
  Statement& statement = index_.statements[0];
  statement.text = text_;
  statement.line = 1;
  const std::vector<Token> tokens = tokenize(text_);
  statement.name = {TokenKind::kName, true, tokens[0].line, 0, "solve"};
  try {
    statement.tree = parse_statements(tokenize("def solve(I): return"));
    Tree& function = statement.tree.parts[0].parts[0];
    function.token = statement.name;
    function.parts[1].parts[0] = {Form::kReturn, tokens[0], {parse_lone_expression(tokens)}};
  } catch (const SourceError& error) {
    statement.error = error;
  }
}

std::string Source::imports_text(const NameSet& used, std::string_view indent) const {
  std::string text;
  const std::set<std::string_view> ordered(used.begin(), used.end());
  for (const Tree* const import : index().imports) {
    const std::string name(import->token.text);
    if (const std::string_view module = module_in(import->text); name == "*") {
      if (!is_well_known(module)) continue;
      for (const std::string_view word : ordered) {
        Visited visited;
        const Meaning meaning = imported(module, word, visited);
        if (!meaning || meaning != resolve(word)) continue;
        text.append(indent).append("from ").append(module).append(" import ").append(word) += '\n';
      }
      continue;
    }
    const Meaning meaning = resolve(*import);
    if (!used.contains(name) || meaning != resolve(name)) continue;
    const bool is_own = meaning.source != nullptr && meaning.source != &library_source();
    if (meaning.name.starts_with("dsl.") && last_name(meaning.name) == name) continue;
    if (is_own && (meaning.name.empty() || meaning.name == name)) continue;
    text += indent;
    if (is_own) {
      text += name + " = " + meaning.name + "\n";
      continue;
    }
    const std::string_view last = import->variant != 0 ? last_name(import->text) : import->text;
    if (import->variant != 0) text.append("from ").append(module_in(import->text)) += ' ';
    text.append("import ").append(last).append(last == name ? "" : " as " + name) += '\n';
  }
  return text;
}

void Source::split() const {
  std::vector<Statement>& all = index_.statements;
  bool is_decorated = false;
  for_each_statement(text_, [&](std::span<const Token> tokens) {
    const Token& first = tokens.front();
    if (all.empty() || !(is_decorated || continues_statement(first))) {
      all.emplace_back().text = {first.text.data() - first.indent, 0};
      all.back().line = first.line;
    }
    all.back().text = {all.back().text.data(),
                       tokens.back().text.data() + tokens.back().text.size()};
    if (first.is("def") && tokens.size() > 1) all.back().name = tokens[1];
    is_decorated = first.is("@");
  });
}

void Source::read(std::size_t position) const {
  Statement& statement = index_.statements[position];
  const auto bind = [&](std::string_view name, const Tree* import = nullptr,
                        bool is_inner = false) {
    if (name == "*" && import == nullptr) return;  // As in `def *`, which is an error anyway.
    index_.binders[name].push_back({position, import, is_inner});
  };
  if (statement.is_function()) {
    bind(statement.name.text);
    if (statement.text[statement.text.find_first_not_of(" \t")] == '@')
      index_.mutations.push_back(&statement);
    if (statement.text.find("global") == std::string_view::npos) return;
    bool is_declared = false;
    for (const Token& token : statement.tokens()) {
      is_declared = token.is("global") || (is_declared && !token.starts_line && !token.is(";"));
      if (is_declared && token.kind == TokenKind::kName) bind(token.text, nullptr, true);
    }
    return;
  }
  const std::vector<Token> tokens = statement.tokens();
  // What runs only when the file is a program is none of a solver's business.
  if (tokens.size() > 3 && tokens[0].is("if") && tokens[1].is("__name__") && tokens[2].is("=="))
    return;
  try {
    statement.tree = parse_statements(tokens);
  } catch (const SourceError& error) {
    statement.error = error;
    const bool is_class = tokens[0].is("class") || tokens[0].is("@");
    if (tokens[0].is("with")) index_.mutations.push_back(&statement);
    for (std::size_t n = 0; n + 1 < tokens.size(); ++n) {
      const bool is_defined = n > 0 && (tokens[n - 1].is("class") || tokens[n - 1].is("as"));
      const bool is_assigned = tokens[n].starts_line && tokens[n + 1].is("=") && !is_class;
      if (is_defined || is_assigned) bind(tokens[n].text);
    }
    return;
  }
  // An import that is tried is taken to succeed.
  if (const Tree& tried = sole(statement.tree);
      tried.is(Form::kTry) && has_only_imports(tried[0])) {
    statement.tree = Tree(tried[0]);
  }
  Names names;
  names.scan(statement.tree);
  for (const Tree* const import : names.imports) bind(import->token.text, import);
  index_.imports.insert(index_.imports.end(), names.imports.begin(), names.imports.end());
  for (const std::string_view name : names.bound) bind(name);
  if (!only_binds(statement.tree)) index_.mutations.push_back(&statement);
}

std::span<const Source::Binder> Source::binders(std::string_view name) const {
  const auto found = index().binders.find(name);
  return found == index_.binders.end() ? std::span<const Binder>() : found->second;
}

std::vector<const Source::Statement*> Source::binders_of(std::string_view name) const {
  std::vector<const Statement*> found;
  for (const Binder& binder : binders(name)) {
    if (binder.import == nullptr && !binder.is_in_function)
      found.push_back(&index_.statements[binder.statement]);
  }
  return found;
}

bool Source::is_data(std::string_view name) const {
  return std::ranges::any_of(binders(name), [&](const Binder& binder) {
    return binder.is_in_function ||
           (binder.import == nullptr && !index_.statements[binder.statement].is_function());
  });
}

bool Source::is_assigned_once(std::string_view name) const {
  if (binders(name).size() != 1) return false;
  const Tree& tree = index_.statements[binders(name)[0].statement].tree;
  return std::ranges::any_of(tree.parts, [&](const Tree& part) {
    return part.is(Form::kAssign) && part.parts.size() == 2 && part[0].is(Form::kName) &&
           part.token.is(name);
  });
}

const Source* Source::module_at(std::string_view module) const {
  if (is_program_ || files_ == nullptr || files_->size() < 2) return nullptr;
  if (const auto known = index_.modules.find(module); known != index_.modules.end())
    return known->second;
  for (const std::string& path : paths_of_module(path_, module)) {
    if (const Source* const found = files_->find(path); found != nullptr && found != this)
      return found;
  }
  return nullptr;
}

Meaning Source::resolve(std::string_view name) const {
  Visited visited;
  return resolve(name, visited);
}

Meaning Source::resolve(const Tree& import) const {
  Visited visited;
  return resolve(import, visited);
}

Meaning Source::resolve(const Tree& import, Visited& visited) const {
  if (import.variant != 0) {
    if (Meaning meaning = imported(module_in(import.text), last_name(import.text), visited))
      return meaning;
  }
  if (is_dsl_module(import.text) && (last_name(import.text) == "dsl" || !module_at(import.text))) {
    return {Meaning::Kind::kPath, nullptr, "dsl"};
  }
  if (const Source* const module = module_at(import.text)) return {Meaning::Kind::kModule, module};
  return meaning_of_path(import.text);
}

/// What `from module import name` gives, if anything.
Meaning Source::imported(std::string_view module, std::string_view name, Visited& visited) const {
  if (is_well_known(module)) {
    Meaning meaning = meaning_of_path(std::string(module).append(".").append(name));
    return meaning.source != nullptr || value_at(meaning.name) ? meaning : Meaning();
  }
  Meaning primitive = primitive_named(name);
  if (primitive && last_name(module) == "dsl") return primitive;
  const Source* const file = module_at(module);
  Meaning own = file != nullptr ? file->resolve(name, visited) : Meaning();
  // A module that is not at hand is taken for a copy of arc-dsl.
  return own || (file != nullptr && !is_dsl_module(module)) ? own : primitive;
}

Meaning Source::resolve(std::string_view name, Visited& visited) const {
  constexpr std::size_t kMostModules = 200;
  if (visited.size() > kMostModules || std::ranges::count(visited, std::pair(this, name)) != 0)
    return {};
  const std::span<const Binder> own = binders(name);
  const std::span<const Binder> stars =
      name.starts_with('_') ? std::span<const Binder>() : binders("*");
  if (!stars.empty() || (!own.empty() && own.back().import != nullptr))
    visited.emplace_back(this, name);
  for (auto star = stars.rbegin(); star != stars.rend(); ++star) {
    if (!own.empty() && star->statement < own.back().statement) break;
    const std::string_view module = module_in(star->import->text);
    if (!is_dsl_module(module) && !is_well_known(module) && module_at(module) == nullptr) continue;
    if (Meaning meaning = imported(module, name, visited)) return meaning;
  }
  if (own.empty()) return {};
  if (const Tree* const import = own.back().import) return resolve(*import, visited);
  // A constant that is spelt out as arc-dsl has it is that constant.
  const Tree& tree = sole(index_.statements[own[0].statement].tree);
  if (is_assigned_once(name) && tree.is(Form::kAssign)) {
    const std::optional<Plain> known = primitives().find(name);
    const std::optional<Plain> literal = literal_of(tree[1]);
    if (known && literal && equal(*known, *literal)) return primitive_named(name);
  }
  return {Meaning::Kind::kGlobal, this, std::string(name)};
}

}  // namespace arcbatt::lang::python
