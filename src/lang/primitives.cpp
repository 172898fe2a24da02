#include "lang/primitives.hpp"

#include <stdexcept>
#include <utility>

#include "lang/compiler.hpp"
#include "lang/parser.hpp"
#include "lang/pictures.hpp"

namespace arcbatt::lang {
namespace {

constexpr std::string_view kConstants =
#include "embedded/constants.dsl.inc"
    ;
constexpr std::string_view kArcDslPrelude =
#include "embedded/arc_dsl.dsl.inc"
    ;
constexpr std::string_view kExtensionPrelude =
#include "embedded/extensions.dsl.inc"
    ;

/// Splits off the text before `separator`.
std::string_view take(std::string_view& text, std::string_view separator) {
  const std::size_t end = std::min(text.find(separator), text.size());
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + separator.size(), text.size()));
  return taken;
}

Primitive core_operation(std::string_view signature, std::string_view help, bool extension) {
  Primitive primitive;
  primitive.name = take(signature, "(");
  for (std::string_view list = take(signature, ")"); !list.empty();) {
    std::string_view parameter = take(list, ", ");
    const std::string_view name = take(parameter, ": ");
    primitive.parameters.push_back({name, parameter, {}});
  }
  take(signature, "-> ");
  primitive.result_type = signature;
  primitive.help = help;
  primitive.extension = extension;
  return primitive;
}

std::string_view unquoted(std::string_view docstring) {
  return docstring.size() < 6 ? docstring : docstring.substr(3, docstring.size() - 6);
}

}  // namespace

Primitives::Primitives() {
  list_.emplace_back().hidden = true;  // kNoPrimitive
  add_core_operations();
  add_prelude(kConstants, false);
  add_prelude(kArcDslPrelude, false);
  add_prelude(kExtensionPrelude, true);
  add_prelude(picture_prelude(), true);
}

void Primitives::add_core_operations() {
  constexpr bool kArcDsl = false;
  constexpr bool kExtension = true;
#define OP(name, cost, origin, signature, help) add(core_operation(signature, help, k##origin));
#include "lang/operations.def"
#undef OP
}

void Primitives::add_prelude(std::string_view text, bool extension) {
  File file = parse_file(text);
  if (!file.errors.empty()) throw std::logic_error("prelude:" + file.errors.front());
  const auto constant = [&](const Expression& expression) {
    Graph graph;
    return graph[Compiler(*this, graph, constants_).compile(expression, {}).result].constant;
  };
  for (const Assignment& global : file.globals) {
    if (!names_.emplace(global.name, constant(global.value)).second) {
      throw std::logic_error("prelude: declared twice: " + std::string(global.name));
    }
  }
  for (Function& function : file.functions) {
    if (!function.error.empty()) throw std::logic_error("prelude:" + function.error);
    Primitive primitive;
    primitive.name = function.name.text;
    primitive.result_type = function.annotation;
    primitive.help = unquoted(function.docstring);
    primitive.extension = extension;
    primitive.body = Graph(function.parameters.size());
    primitive.result = Compiler(*this, primitive.body, constants_).compile_prelude(function);
    if (const auto& fallback = function.parameters.back().fallback) {
      primitive.has_default = true;
      primitive.last_default = constant(*fallback);
    }
    primitive.parameters = std::move(function.parameters);
    add(std::move(primitive));
  }
}

void Primitives::add(Primitive primitive) {
  primitive.hidden = primitive.name.starts_with('_');
  bool fits = primitive.parameters.size() <= kMaxArity && primitive.body.size() <= kMaxBodyNodes;
  for (NodeId id = 0; id < primitive.body.size(); ++id) {
    fits = fits && primitive.body[id].operand_count <= kMaxBodyOperands;
  }
  const Value function = Value::primitive(static_cast<PrimitiveId>(size()));
  if (!fits || !names_.emplace(primitive.name, function).second) {
    throw std::logic_error("prelude: too large, or declared twice: " + std::string(primitive.name));
  }
  list_.push_back(std::move(primitive));
}

std::optional<Value> Primitives::find(std::string_view name) const {
  const auto entry = names_.find(name);
  return entry == names_.end() ? std::nullopt : std::optional(entry->second);
}

const Primitives& primitives() {
  static const Primitives table;
  return table;
}

int arity_of(Value function) {
  if (function.closure_kind() != Closure::kPrimitive) return function.closure_arity();
  return static_cast<int>(primitives()[function.primitive_id()].parameters.size());
}

}  // namespace arcbatt::lang
