#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

// Every name of the language, for `arcbatt primitives` and for the manual's pages.
namespace arcbatt::report {

/// A primitive, or a constant.
struct Definition {
  std::string name;
  std::string group;      ///< "arc-dsl", "extension", "constant" or "picture".
  std::string section;    ///< Its heading in the manual.
  std::string signature;  ///< Of a primitive: "name(a: Type, b: Type) -> Type".
  std::string value;      ///< Of a constant.
  std::string help;
  // Of a picture primitive, whose page lists them apart: "name(a, b)" and "layer, colour".
  std::string call{};
  std::string takes{};
};

/// Section by section, and in each the primitives before the constants.
std::vector<Definition> definitions();

/// The definition named `word`, and any that it refers to. Without one, those that have `word` in
/// their name, help or section, in any case. Throws `InputError` if there are none.
std::vector<Definition> look_up(std::span<const Definition> all, const std::string& word);

std::string reference_text(std::span<const Definition> definitions);
std::string reference_markdown(std::span<const Definition> definitions);
std::string reference_json(std::span<const Definition> definitions);

}  // namespace arcbatt::report
