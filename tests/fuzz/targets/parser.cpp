#include <algorithm>

#include "tests/fuzz/targets/targets.hpp"
#include "tests/lang/solvers.hpp"

namespace arcbatt::fuzz {
namespace {

void check_piecewise(std::string_view text, const lang::File& whole) {
  const lang::Outline outline = lang::parse_outline(text);
  require(outline.errors == whole.errors && outline.globals.size() == whole.globals.size(),
          "an outline has all that is outside the functions");
  std::size_t count = 0;
  lang::for_each_function(text, [&](const lang::Function& function) {
    const lang::Function& twin = whole.functions.at(count++);
    require(function.source == twin.source && function.error == twin.error,
            "a function is the same when read on its own");
    require(!twin.error.empty() || std::ranges::count(outline.functions, twin.name.text) != 0,
            "an outline names every sound function");
  });
  require(count == whole.functions.size(), "every function is visited");
}

}  // namespace

void parser(std::string_view bytes) {
  const lang::File file = lang::parse_file(bytes);
  check_piecewise(bytes, file);
  for (const std::string& error : lang::Solvers(bytes).errors) check_message(error, bytes);
  // Reports and libraries keep a function's text without its file.
  for (const lang::Function& function : file.functions) {
    if (!function.error.empty() || function.name.indent > 4) continue;
    const lang::File alone = lang::parse_file(function.source);
    require(!alone.functions.empty() && alone.functions[0].name.text == function.name.text,
            "a function's source starts with that function");
  }
  try {
    lang::Module().add(lang::parse_expression(bytes), lang::Language::kDialect);
  } catch (const lang::SourceError& error) {
    check_message(error.what(), bytes);
  }
}

}  // namespace arcbatt::fuzz
