#include "search/standalone.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <span>
#include <vector>

#include "lang/names.hpp"
#include "lang/printer.hpp"

namespace arcbatt::search {
namespace {

using lang::Expression;
using Names = std::set<std::string_view>;
using Renamings = std::map<std::string_view, std::string>;

std::string_view renamed(std::string_view name, const Renamings& renamings) {
  const auto found = renamings.find(name);
  return found == renamings.end() ? name : found->second;
}

std::string text_of(const Expression& expression, const Renamings& renamings) {
  using Form = Expression::Form;
  if (expression.form == Form::kName) return std::string(renamed(expression.token.text, renamings));
  if (expression.form == Form::kLiteral) return lang::to_string(expression.literal);
  const bool is_call = expression.form == Form::kCall;
  std::string items;
  for (const Expression& part : std::span(expression.parts).subspan(is_call ? 1 : 0)) {
    if (!items.empty()) items += ", ";
    if (!part.keyword.empty()) items.append(part.keyword).append("=");
    items += text_of(part, renamings);
  }
  if (is_call) return text_of(expression.parts[0], renamings) + "(" + items + ")";
  if (expression.form == Form::kTuple) {
    return "(" + items + (expression.parts.size() == 1 ? ",)" : ")");
  }
  return items.empty() ? "frozenset()" : "frozenset({" + items + "})";
}

std::string line_of(const lang::Assignment& assignment, const Renamings& renamings) {
  return "    " + std::string(renamed(assignment.name, renamings)) + " = " +
         text_of(assignment.value, renamings) + "\n";
}

/// The file-level assignments that some names lead to, each after those that it uses.
class Globals {
 public:
  explicit Globals(const lang::File& file) {
    for (const lang::Assignment& global : file.globals) definitions_[global.name] = &global;
  }

  void reach(std::string_view name, int depth = 0) {
    // The compiler refuses a far shorter chain, unless the result does not use it.
    constexpr int kLongestChain = 1000;
    if (depth > kLongestChain || !reached_.insert(name).second || !defines(name)) return;
    const lang::Assignment* global = definitions_.at(name);
    Names names;
    collect_names(global->value, names);
    for (const std::string_view used : names) reach(used, depth + 1);
    in_order_.push_back(global);
  }

  [[nodiscard]] bool defines(std::string_view name) const { return definitions_.contains(name); }
  /// Primitives included.
  [[nodiscard]] const Names& reached() const { return reached_; }
  [[nodiscard]] const std::vector<const lang::Assignment*>& in_order() const { return in_order_; }

 private:
  std::map<std::string_view, const lang::Assignment*> definitions_;
  Names reached_;
  std::vector<const lang::Assignment*> in_order_;
};

std::string heading_of(const lang::Function& function, const Renamings& renamings) {
  std::string text = "def solve(";
  for (const lang::Parameter& parameter : function.parameters) {
    text.append(text.ends_with('(') ? "" : ", ").append(renamed(parameter.name, renamings));
  }
  text.append("):\n");
  if (!function.name.text.empty()) text.append("    # From ").append(function.name.text) += '\n';
  if (!function.docstring.empty()) text.append("    ").append(function.docstring).append("\n");
  std::erase(text, '\r');
  return text;
}

}  // namespace

std::string standalone_source(const lang::File& file, const lang::Function& function) {
  Names locals;
  Names names;
  for (const lang::Parameter& parameter : function.parameters) locals.insert(parameter.name);
  for (const lang::Assignment& assignment : function.assignments) {
    locals.insert(assignment.name);
    collect_names(assignment.value, names);
  }
  collect_names(function.result, names);
  Globals globals(file);
  for (const std::string_view name : names) {
    if (!locals.contains(name)) globals.reach(name);
  }

  // Two scopes become one, so a local name must not hide what a file-level definition means.
  Renamings outer;
  Renamings inner;
  std::set<std::string, std::less<>> taken(locals.begin(), locals.end());
  for (const std::string_view name : globals.reached()) taken.emplace(name);
  for (const std::string_view name : locals) {
    if (!globals.reached().contains(name)) continue;
    std::string fresh(name);
    while (!taken.insert(fresh).second) fresh += '_';
    const bool is_fixed = name == "S" || name == "I";
    (globals.defines(name) || is_fixed ? outer : inner)[name] = fresh;
  }

  std::string text = heading_of(function, inner);
  for (const lang::Assignment* global : globals.in_order()) text += line_of(*global, outer);
  for (const lang::Assignment& assignment : function.assignments)
    text += line_of(assignment, inner);
  return text + "    return " + text_of(function.result, inner) + "\n";
}

std::string bare_source(const lang::File& file, const lang::Function& function) {
  lang::Function bare;
  bare.parameters = function.parameters;
  bare.result = function.result;
  const std::vector<bool> used = lang::used_assignments(function);
  for (std::size_t n = 0; n < used.size(); ++n) {
    if (used[n]) bare.assignments.push_back(function.assignments[n]);
  }
  return standalone_source(file, bare);
}

}  // namespace arcbatt::search
