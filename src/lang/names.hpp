#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "lang/syntax.hpp"

// Which names a piece of solver text reads.
namespace arcbatt::lang {

template <class Set>
void collect_names(const Expression& expression, Set& names) {
  if (expression.form == Expression::Form::kName) names.insert(expression.token.text);
  for (const Expression& part : expression.parts) collect_names(part, names);
}

/// For each assignment, whether the result depends on it.
inline std::vector<bool> used_assignments(const Function& function) {
  std::unordered_set<std::string_view> wanted;
  collect_names(function.result, wanted);
  std::vector<bool> used(function.assignments.size());
  for (std::size_t n = used.size(); n-- > 0;) {
    used[n] = wanted.erase(function.assignments[n].name) != 0;
    if (used[n]) collect_names(function.assignments[n].value, wanted);
  }
  return used;
}

}  // namespace arcbatt::lang
