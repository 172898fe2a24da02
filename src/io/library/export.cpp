#include "io/library/export.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "io/library/shelf_json.hpp"
#include "io/output_kind.hpp"
#include "io/program_file.hpp"
#include "lang/names.hpp"
#include "lang/parser.hpp"
#include "lang/primitives.hpp"
#include "lang/printer.hpp"

namespace arcbatt::io {
namespace {

using NameSet = std::set<std::string_view>;

/// What a program asks of the file that it is put in.
struct Needs {
  NameSet constants;
  NameSet extensions;
};

/// The dialect's word for a parameter that arc-dsl calls `value`.
bool passes_color(const lang::Expression& expression) {
  return expression.keyword == "color" || std::ranges::any_of(expression.parts, passes_color);
}

Needs needs_of(const std::string& source) {
  Needs needs;
  for (const lang::Function& function : lang::parse_file(source).functions) {
    if (function.parameters.size() == 2) needs.extensions.insert("S");
    if (function.parameters.size() == 3) needs.extensions.insert("the dialect");
    NameSet names;
    const auto visit = [&](const lang::Expression& expression) {
      lang::collect_names(expression, names);
      if (passes_color(expression)) needs.extensions.insert("color=");
    };
    visit(function.result);
    for (const lang::Assignment& assignment : function.assignments) visit(assignment.value);
    for (const lang::Assignment& assignment : function.assignments) names.erase(assignment.name);
    for (const std::string_view name : names) {
      const auto value = lang::primitives().find(name);
      if (!value) continue;
      if (!value->is_function()) {
        needs.constants.insert(name);
      } else if (lang::primitives()[value->primitive_id()].extension) {
        needs.extensions.insert(name);
      }
    }
  }
  return needs;
}

struct Pick {
  const search::Shelf* shelf;
  const search::Entry* entry;
  std::size_t place;  ///< Among the picks for its task's ID.
  Needs needs;
};

std::vector<Pick> picks_of(std::span<const search::Shelf> shelves, const ExportOptions& options) {
  std::vector<Pick> picks;
  std::map<std::string_view, std::size_t> places;
  for (const search::Shelf& shelf : shelves) {
    std::size_t& place = places[shelf.task];
    const std::size_t first = place;
    for (const search::Entry& entry : shelf.entries) {
      if (place - first == (options.programs == Programs::kBest ? 1 : options.keep)) break;
      if (options.programs == Programs::kFitting && !shelf.fits(entry)) continue;
      Needs needs = needs_of(entry.source);
      if (options.arc_dsl_only && !needs.extensions.empty()) continue;
      picks.push_back({&shelf, &entry, place++, std::move(needs)});
    }
  }
  std::ranges::stable_sort(picks, {}, [](const Pick& pick) {
    return std::pair(!pick.shelf->fits(*pick.entry), pick.place);
  });
  return picks;
}

std::string text_of(const Pick& pick) {
  const search::Entry& entry = *pick.entry;
  std::string text = "\n\n# Task " + pick.shelf->task + ": program " +
                     hash_text(search::program_id(entry.source)) + ", right on " +
                     std::to_string(entry.marks.demos_right) + " of " +
                     std::to_string(pick.shelf->demos) + " demos";
  const char* separator = "\n# Extensions: ";
  for (const std::string_view name : pick.needs.extensions) {
    text.append(std::exchange(separator, ", ")).append(name);
  }
  return text + "\n" + named_source(entry.source, pick.shelf->task, pick.place);
}

}  // namespace

SolverText export_library(std::span<const search::Shelf> shelves, const ExportOptions& options) {
  SolverText file{std::string(kExportHeading) + "\nfrom dsl import *\n\n"};
  NameSet sources;
  NameSet constants;
  std::string functions;
  for (const Pick& pick : picks_of(shelves, options)) {
    const bool is_new = sources.insert(pick.entry->source).second;
    if (options.programs == Programs::kDistinct && !is_new) continue;
    constants.insert(pick.needs.constants.begin(), pick.needs.constants.end());
    functions += text_of(pick);
    ++file.programs;
  }
  // Defined here, as arc-dsl's constants.py lacks the dialect's.
  for (const std::string_view name : constants) {
    file.text.append(name).append(" = ").append(
        lang::to_string(lang::primitives().names().at(name)));
    file.text += '\n';
  }
  file.text += functions;
  return file;
}

}  // namespace arcbatt::io
