#include "lang/loader.hpp"

#include <algorithm>
#include <array>
#include <filesystem>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "lang/names.hpp"
#include "lang/parser.hpp"
#include "lang/python/compiler/linker.hpp"
#include "lang/set_order.hpp"

namespace arcbatt::lang {
namespace {

using python::NameSet;
using python::Source;

bool has_text(std::string_view text, std::string_view part) {
  return text.find(part) != std::string_view::npos;
}

bool is_solver_name(std::string_view name) {
  return name.starts_with("solve") || name.starts_with("verify") || name == "transform";
}

/// Whether the straight-line parser has seen all that gives the file's names their meanings.
template <class AnyFile>
bool is_simple_file(const AnyFile& file, const Loader::Text& text) {
  NameSet names;
  const auto is_new = [&](const Assignment& global) { return names.insert(global.name).second; };
  return file.errors.empty() && !text.has_other_imports &&
         std::ranges::all_of(file.globals, is_new);
}

/// The names that a straight-line function takes from outside itself.
NameSet outer_names(const Function& function) {
  NameSet names;
  collect_names(function.result, names);
  const std::vector<bool> used = used_assignments(function);
  for (std::size_t n = 0; n < used.size(); ++n) {
    if (used[n]) collect_names(function.assignments[n].value, names);
  }
  for (const Parameter& parameter : function.parameters) names.erase(parameter.name);
  for (const Assignment& assignment : function.assignments) names.erase(assignment.name);
  return names;
}

/// Whether each name that the function needs means to the straight-line compiler what it does to
/// Python.
bool reads_alike(const Function& function, const FileScope& scope, const Source& source,
                 bool allows_aliases) {
  const auto is_import = [](const Assignment& one) {
    return one.origin != Assignment::Origin::kStatement;
  };
  if (!function.imports.empty() || std::ranges::any_of(function.assignments, is_import))
    return false;
  NameSet names = outer_names(function);
  for (std::vector waiting(names.begin(), names.end()); !waiting.empty();) {
    const std::string_view name = waiting.back();
    waiting.pop_back();
    const python::Meaning meaning = source.resolve(name);
    const auto is_primitive = [&](std::string_view wanted) {
      return meaning.name == "dsl." + std::string(wanted);
    };
    const auto known = scope.find(name);
    if (known == scope.end()) {
      if (meaning ? !is_primitive(name) : !primitives().find(name)) return false;
      continue;
    }
    const Assignment* const definition = known->second.definition;
    if (definition == nullptr) return false;
    const bool is_own =
        (meaning.source == &source && source.is_assigned_once(name)) || is_primitive(name);
    if (is_import(*definition) ? !allows_aliases || !is_primitive(definition->value.token.text)
                               : !is_own) {
      return false;
    }
    NameSet more;
    if (!is_import(*definition)) collect_names(definition->value, more);
    for (const std::string_view next : more) {
      if (names.insert(next).second) waiting.push_back(next);
    }
  }
  return true;
}

bool has_solver_parameters(const Function& function) {
  const std::vector<Parameter>& all = function.parameters;
  return all.size() == 1 ||
         (all.size() >= 2 && all.size() <= 3 && all[0].name == "S" && all[1].name == "I");
}

std::string_view source_of(const Source::Statement& function) {
  return function.text.substr(
      std::min(function.text.find_first_not_of(" \t\r\n"), function.text.size()));
}

/// The names that functions read, other than their own.
NameSet names_called(const Source& source,
                     const std::function<bool(const Source::Statement&)>& counts) {
  NameSet all;
  for (const Source::Statement& statement : source.statements()) {
    if (!statement.is_function() || !counts(statement)) continue;
    NameSet words = statement.words();
    words.erase(statement.name.text);
    all.merge(words);
  }
  return all;
}

/// Whether a function tests, prints or wraps a solver, or cannot be one.
bool is_driver(const Source& source, const Source::Statement& function) {
  const std::string_view name = function.name.text;
  const NameSet words = function.words();
  const bool wraps = std::ranges::any_of(words, [&](std::string_view word) {
    return word != name && is_solver_name(word) && !source.binders_of(word).empty();
  });
  // A faulty solver is still the solver, or its helper would be judged in its place.
  const bool may_be_other = wraps || !is_solver_name(name);
  if (name.starts_with("test") || (may_be_other && !words.contains("return"))) return true;
  try {
    const std::string_view first =
        python::solver_parameters(python::parse_statements(function.tokens())[0][0])[0];
    return wraps && std::ranges::any_of(std::array{"task", "pairs", "examples", "path"},
                                        [&](const char* end) { return first.ends_with(end); });
  } catch (const SourceError& error) {
    return may_be_other && has_text(error.what(), python::kParametersCause);
  }
}

/// A program's solver is no driver, has a solver's name if any has, and is called by no other.
const Source::Statement& main_statement(const Source& source) {
  std::vector<const Source::Statement*> functions;
  for (const Source::Statement& statement : source.statements()) {
    if (statement.is_function()) functions.push_back(&statement);
  }
  if (functions.empty()) throw std::logic_error("a program without a function is an expression");
  if (functions.size() == 1) return *functions[0];
  std::vector<const Source::Statement*> takers;
  std::ranges::copy_if(functions, std::back_inserter(takers),
                       [&](const Source::Statement* one) { return !is_driver(source, *one); });
  if (!takers.empty()) functions = takers;
  NameSet called;
  for (std::vector waiting = takers; !waiting.empty();) {
    const Source::Statement& caller = *waiting.back();
    waiting.pop_back();
    for (const std::string_view word : caller.words()) {
      if (word == caller.name.text || !called.insert(word).second) continue;
      std::ranges::copy(source.binders_of(word), std::back_inserter(waiting));
    }
  }
  const auto rank = [&](const Source::Statement* one) {
    const std::string_view name = one->name.text;
    const bool is_free = !called.contains(name);
    const bool is_sure = is_free ? is_solver_name(name) : name == "solve" || name == "transform";
    const bool is_likely = is_free && (name == "main" || name.starts_with("transform_"));
    return std::tuple(is_sure, is_likely, is_solver_name(name), is_free, name.starts_with("solve"),
                      one);
  };
  return *std::ranges::max(functions, {}, rank);
}

}  // namespace

Loader::Text Loader::open(const std::string& path, std::string_view text, bool is_program) {
  const python::Imports imports = python::imports_in(path, text);
  for (const std::string& imported : imports.paths) {
    imported_.insert(std::filesystem::path(imported).lexically_normal());
  }
  const bool ascends = path == "<embedded>" || text.starts_with("# Written by arcbatt solve.") ||
                       text.starts_with("# From an arcbatt library.") ||
                       has_text(text, kAscendingNote);
  return {text, &module_.files_.add(path, text, is_program), imports.has_others, ascends};
}

bool Loader::try_straight(const Text& text, const Function& function, const FileScope& scope,
                          bool is_simple, Loaded& loaded) {
  if (!function.error.empty()) return false;
  // The dialect's own files bind its names, and are not read.
  const bool is_dialect = function.parameters.size() == 3 && has_solver_parameters(function);
  if (!is_simple && !is_dialect && !reads_alike(function, scope, *text.source, true)) return false;
  try {
    loaded.program = module_.add(function, scope);
  } catch (const SourceError& error) {
    if (!has_solver_parameters(function) || !reads_alike(function, scope, *text.source, false))
      return false;
    loaded.error = error.what();
    return true;
  }
  const bool ascends = text.ascends && !has_text(function.source, kPythonOrderNote);
  const bool watches = !ascends && watch_order(module_.graph_, module_.programs_.back());
  module_.origins_.resize(module_.programs_.size());
  if (watches)
    module_.origins_.back() = {
        text.source, function.name.line, {}, function.name.text.starts_with("verify")};
  return true;
}

void Loader::add_script(const Text& text, Loaded& loaded) {
  try {
    Origin origin{text.source, loaded.line, python::compile(*text.source, loaded.line)};
    loaded.program = static_cast<std::uint32_t>(module_.programs_.size());
    module_.programs_.emplace_back();
    module_.origins_.resize(module_.programs_.size());
    module_.origins_.back() = std::move(origin);
  } catch (const SourceError& error) {
    loaded.error = error.what();
  }
}

std::vector<Loaded> Loader::load_file(const Text& file,
                                      const std::function<bool(std::string_view)>& is_wanted) {
  const Outline outline = parse_outline(file.text);
  if (has_text(file.text, {"\0", 1})) return {{.name = {}, .error = outline.errors.front()}};
  const Source& source = *file.source;
  const FileScope scope = scope_of(outline);
  const bool has_local_imports =
      !imported_.empty() && module_.files_.size() > 1 && has_text(file.text, "constants");
  const bool is_simple = is_simple_file(outline, file) && !has_local_imports;
  const bool is_imported =
      imported_.contains(std::filesystem::path(source.path()).lexically_normal());
  const auto is_taken = [&](std::string_view name) {
    return is_wanted(name) && (!is_imported || is_solver_name(name));
  };
  std::vector<Loaded> all;
  bool is_complete = is_simple;
  for_each_function(file.text, [&](const Function& function) {
    if (!is_taken(function.name.text)) return;
    Loaded loaded{std::string(function.name.text), function.name.line, function.source};
    if (try_straight(file, function, scope, is_simple, loaded)) {
      all.push_back(std::move(loaded));
    } else {
      is_complete = false;
    }
  });
  if (is_complete) return all;

  // Python's reading says which functions there are: the other may have found some in prose.
  const std::vector<Loaded> straight = std::exchange(all, {});
  const auto straight_one = [&](const Source::Statement& statement) -> const Loaded* {
    const auto found = std::ranges::lower_bound(straight, statement.name.line, {}, &Loaded::line);
    return found != straight.end() && found->line == statement.name.line ? &*found : nullptr;
  };
  const bool has_helpers =
      std::ranges::any_of(source.statements(), [](const Source::Statement& one) {
        return one.is_function() && !is_solver_name(one.name.text);
      });
  NameSet called =
      names_called(source, [&](const auto& one) { return has_helpers && !straight_one(one); });
  for (const Source::Statement& statement : source.statements()) {
    if (has_helpers && !statement.is_function() && !statement.tree.is_absent())
      called.merge(statement.words());
  }
  for (const Source::Statement& statement : source.statements()) {
    if (statement.error && !is_imported)
      all.push_back({.name = {}, .error = statement.error->what()});
    const std::string_view name = statement.name.text;
    if (!statement.is_function() || !is_taken(name) ||
        (!is_solver_name(name) && called.contains(name)))
      continue;
    if (const Loaded* const known = straight_one(statement)) {
      all.push_back(*known);
    } else {
      add_script(file, all.emplace_back(
                           Loaded{std::string(name), statement.name.line, source_of(statement)}));
    }
  }
  return all;
}

Loaded Loader::load_program(const Text& program) {
  File file = parse_file(program.text);
  if (has_text(program.text, {"\0", 1})) return {.name = {}, .error = file.errors.front()};
  const FileScope scope = scope_of(file);
  bool is_simple = is_simple_file(file, program);
  if (!has_text(program.text, "def") && !file.globals.empty()) {
    return {.name = {},
            .error = "1:1: assignments need a function around them, such as `def solve(I):`"};
  }
  if (file.functions.empty()) {
    file.functions.push_back(function_of_expression(program.text));
    is_simple = !has_text(program.text, "def");
  }
  Loaded loaded;
  const auto try_function = [&](const Function& function) {
    loaded = {std::string(function.name.text), function.name.line, function.source};
    return try_straight(program, function, scope, is_simple, loaded);
  };
  const bool is_alone = is_simple && file.functions.size() == 1;
  if (is_alone && try_function(file.functions[0])) return loaded;
  const Source::Statement& main = main_statement(*program.source);
  for (const Function& function : file.functions) {
    if (!is_alone && function.name.line == main.name.line && try_function(function)) return loaded;
  }
  loaded = {std::string(main.name.text), main.name.line, source_of(main)};
  add_script(program, loaded);
  if (main.error) loaded.name.clear();
  return loaded;
}

}  // namespace arcbatt::lang
