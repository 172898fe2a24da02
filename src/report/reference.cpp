#include "report/reference.hpp"

#include <algorithm>
#include <set>
#include <tuple>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "io/json/writer.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "lang/printer.hpp"
#include "ops/table.hpp"

namespace arcbatt::report {
namespace {

std::string type_text(ops::Parameter parameter) {
  using ops::Type;
  switch (parameter.type) {
    case Type::kLayer: return "layer";
    case Type::kLayers: return "layers";
    case Type::kNumbers: return "table";
    case Type::kTables: return "tables";
    case Type::kColour: return "colour";
    case Type::kInteger: return "integer";
    case Type::kOffset: return "pair";
    case Type::kList: return "list";
    case Type::kFunction: return "function";
    case Type::kChoice: break;
  }
  return "0 to " + std::to_string(parameter.choices - 1);
}

const lang::Primitive& primitive_named(std::string_view name) {
  return lang::primitives()[lang::primitives().names().at(name).primitive_id()];
}

/// `types`, if there are any, take the place of the annotations.
std::string signature_of(const lang::Primitive& primitive,
                         std::span<const std::string> types = {}) {
  std::string text = std::string(primitive.name) + "(";
  for (std::size_t n = 0; n < primitive.parameters.size(); ++n) {
    const lang::Parameter& parameter = primitive.parameters[n];
    text.append(n == 0 ? "" : ", ").append(parameter.name).append(": ");
    text.append(types.empty() ? parameter.annotation : types[n]);
  }
  if (primitive.has_default) text += " = " + lang::to_string(primitive.last_default);
  return text.append(") -> ").append(primitive.result_type);
}

Definition define(const ops::Operation& extension, const std::string& section) {
  const std::string name(extension.signature.substr(0, extension.signature.find('(')));
  std::vector<std::string> types;
  std::string takes;
  for (const ops::Parameter& parameter : extension.parameters) {
    takes.append(takes.empty() ? "" : ", ").append(types.emplace_back(type_text(parameter)));
  }
  return {name,
          "picture",
          section,
          signature_of(primitive_named(name), types),
          {},
          std::string(extension.help),
          std::string(extension.signature),
          takes};
}

std::vector<Definition> picture_definitions() {
  std::vector<Definition> list;
  for (const ops::Family& family : ops::families()) {
    const std::string section(family.title);
    for (const ops::Operation& each : family.operations) list.push_back(define(each, section));
    for (const auto& [name, value, help] : family.constants) {
      list.push_back(
          {std::string(name), "picture", section, {}, std::to_string(value), std::string(help)});
    }
  }
  return list;
}

/// For help such as "size, for a set or a patch." and "Another name for branch.".
std::string referent_of(const std::string& help) {
  constexpr std::string_view kAlias = "Another name for ";
  const std::size_t start = help.starts_with(kAlias) ? kAlias.size() : 0;
  return help.substr(start, help.find_first_of(",.", start) - start);
}

/// The compiler knows the nearest name.
std::string suggestion_for(const std::string& word) {
  try {
    lang::Module().add(lang::parse_expression(word), lang::Language::kArcDsl);
  } catch (const lang::SourceError& error) {
    const std::string message = error.what();
    return message.substr(std::min(message.find("; did you mean"), message.size()));
  }
  return {};
}

void add_row(std::string& text, std::initializer_list<std::string_view> cells) {
  for (const std::string_view& cell : cells) {
    if (cell.empty()) continue;
    const char* quote = &cell == cells.begin() ? "`" : "";
    text.append("| ").append(quote);
    for (const char c : cell) text.append(c == '|' ? "\\" : "") += c;
    text.append(quote) += ' ';
  }
  text += "|\n";
}

const char* heading_of(const Definition& definition) {
  if (!definition.call.empty()) return "| Primitive | Takes | Gives |\n|---|---|---|\n";
  if (!definition.signature.empty()) return "| Primitive | Gives |\n|---|---|\n";
  if (definition.help.empty()) return "| Constant | Value |\n|---|---|\n";
  return "| Constant | Value | Meaning |\n|---|---|---|\n";
}

}  // namespace

std::vector<Definition> definitions() {
  const std::vector<Definition> pictures = picture_definitions();
  std::set<std::string_view> of_pictures;
  for (const Definition& definition : pictures) of_pictures.insert(definition.name);

  std::vector<Definition> list;
  for (const auto& [key, value] : lang::primitives().names()) {
    const std::string name(key);
    if (name.starts_with('_') || of_pictures.contains(name)) continue;
    if (!value.is_function()) {
      list.push_back({name, "constant", "Constants", {}, lang::to_string(value), {}});
      continue;
    }
    const lang::Primitive& primitive = primitive_named(name);
    list.push_back({name,
                    primitive.extension ? "extension" : "arc-dsl",
                    primitive.extension ? "Extensions" : "arc-dsl",
                    signature_of(primitive),
                    {},
                    std::string(primitive.help)});
  }
  std::ranges::sort(list, {}, [](const Definition& each) {
    return std::tuple(each.signature.empty(), std::string_view(each.group),
                      std::string_view(each.name));
  });
  list.insert(list.end(), pictures.begin(), pictures.end());
  return list;
}

std::vector<Definition> look_up(std::span<const Definition> all, const std::string& word) {
  std::vector<Definition> found;
  for (std::string name = word; std::ranges::count(found, name, &Definition::name) == 0;) {
    const auto named = std::ranges::find(all, name, &Definition::name);
    if (named == all.end()) break;
    name = referent_of(found.emplace_back(*named).help);
  }
  if (!found.empty()) return found;
  const auto mentions = [lower = lower_case(word)](const std::string& text) {
    return lower_case(text).find(lower) != std::string::npos;
  };
  for (const Definition& each : all) {
    if (mentions(each.name) || mentions(each.help) || mentions(each.section)) found.push_back(each);
  }
  if (found.empty()) {
    throw InputError("no name or description has `" + word + "`" + suggestion_for(word));
  }
  return found;
}

std::string reference_text(std::span<const Definition> definitions) {
  std::string text;
  for (const Definition* last = nullptr; const Definition& each : definitions) {
    if (last == nullptr || last->section != each.section) {
      text.append(last == nullptr ? "" : "\n").append(each.group == "picture" ? "Picture: " : "");
      text.append(each.section) += '\n';
    }
    text.append("  ").append(each.signature);
    if (each.signature.empty()) text.append(each.name).append(" = ").append(each.value);
    if (!each.help.empty()) text.append("\n      ").append(each.help);
    text += '\n';
    last = &each;
  }
  return text;
}

std::string reference_markdown(std::span<const Definition> definitions) {
  std::string text;
  for (const Definition* last = nullptr; const Definition& each : definitions) {
    const bool is_new = last == nullptr || last->section != each.section;
    if (is_new) text.append("\n## ").append(each.section) += '\n';
    if (is_new || last->value.empty() != each.value.empty()) {
      text.append("\n").append(heading_of(each));
    }
    if (each.signature.empty()) {
      add_row(text, {each.name, each.value, each.help});
    } else {
      add_row(text, {each.call.empty() ? each.signature : each.call, each.takes, each.help});
    }
    last = &each;
  }
  return text;
}

std::string reference_json(std::span<const Definition> definitions) {
  io::JsonWriter json;
  for (const bool of_constants : {false, true}) {
    json.key(of_constants ? "constants" : "primitives").begin_list();
    for (const Definition& each : definitions) {
      if (each.signature.empty() != of_constants) continue;
      json.begin_object().key("name").text(each.name).key("group").text(each.group);
      json.key("section").text(each.section);
      json.key(of_constants ? "value" : "signature");
      json.text(of_constants ? each.value : each.signature)
          .key("help")
          .text(each.help)
          .end_object();
    }
    json.end_list();
  }
  return json.finish();
}

}  // namespace arcbatt::report
