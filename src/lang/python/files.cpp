#include "lang/python/files.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "lang/primitives.hpp"
#include "lang/python/compiler/linker.hpp"

namespace arcbatt::lang::python {
namespace {

std::string normal_path(const std::string& path) {
  return std::filesystem::path(path).lexically_normal();
}

const Source::Statement& function_on(const Source& source, std::uint32_t line) {
  const std::vector<Source::Statement>& all = source.statements();
  auto found = std::ranges::upper_bound(all, line, {}, &Source::Statement::line);
  if (found == all.begin() || !(--found)->is_function())
    throw std::logic_error("no function is on that line");
  return *found;
}

/// The dotted name that starts at `token`.
std::string module_from(const Token* token) {
  std::string module;
  for (; token->kind != TokenKind::kEnd && !token->is("import"); ++token) {
    const bool is_dot = token->text.starts_with('.');
    if (!is_dot && (token->kind != TokenKind::kName || !(module.empty() || module.ends_with('.'))))
      break;
    module += token->text;
  }
  return module;
}

}  // namespace

Files::Files() = default;
Files::~Files() = default;

const Source& Files::add(const std::string& path, std::string_view text, bool is_program) {
  const Source& source =
      *sources_.emplace_back(std::make_unique<Source>(this, path, text, is_program));
  if (!is_program) by_path_.emplace(normal_path(path), &source);
  return source;
}

const Source* Files::find(const std::string& path) const {
  const auto found = by_path_.find(normal_path(path));
  return found == by_path_.end() ? nullptr : found->second;
}

Imports imports_in(const std::string& path, std::string_view text) {
  Imports imports;
  const auto add = [&](const std::string& module) {
    imports.has_others = imports.has_others ||
                         !(is_dsl_module(module) || module == "typing" || module == "__future__");
    if (!path.ends_with(".py")) return;
    std::ranges::move(paths_of_module(path, module), std::back_inserter(imports.paths));
  };
  // Only the lines with the word are read, as a file may hold a million solvers.
  for (std::size_t at = 0, end = 0; (at = text.find("import", end)) != std::string_view::npos;) {
    const std::size_t start = text.find_last_of("\r\n", at) + 1;
    end = std::min(text.find_first_of("\r\n", at), text.size());
    const std::vector<Token> tokens = tokenize(text.substr(start, end - start));
    std::string from;
    bool is_listing = false;
    for (const Token& token : tokens) {
      if (token.is(";")) from.clear();
      if (token.is("from")) add(from = module_from(&token + 1));
      is_listing = token.is("import") || (is_listing && !token.is(";"));
      if (!is_listing || !(token.is("import") || token.is(",") || token.is("("))) continue;
      // `from . import helpers` names a file too.
      const std::string name = module_from(&token + 1);
      if (!name.empty() && from.find_first_not_of('.') == std::string::npos) add(from + name);
    }
  }
  return imports;
}

bool is_worth_importing(const std::string& path, std::string_view text, std::string_view importer) {
  const std::string stem = std::filesystem::path(path).stem();
  if (!is_dsl_module(stem)) return true;
  const Source module(nullptr, path, text);
  for (const std::string_view name : Source::Statement{importer}.words()) {
    const bool is_built_in = stem == "dsl" && primitives().find(name);
    if (!is_built_in && module.resolve(name).source == &module) return true;
  }
  return false;
}

std::shared_ptr<const Script> compile(const Source& source, std::uint32_t line,
                                      const Compiling& options) {
  return Linker(source, function_on(source, line), options).link();
}

std::string standalone_text(const Source& source, std::uint32_t line) {
  Linker linker(source, function_on(source, line), {});
  linker.link();
  return linker.standalone_text();
}

}  // namespace arcbatt::lang::python
