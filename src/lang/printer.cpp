#include "lang/printer.hpp"

#include <array>

#include "lang/primitives.hpp"

namespace arcbatt::lang {
namespace {

/// By `Closure`.
constexpr std::array kMakers = {"", "compose", "fork", "lbind", "rbind", "power", "function"};

void print(Value value, std::string& text);

template <class Items>
void print_items(const Items& items, std::string& text) {
  const char* separator = "";
  for (const Value item : items) {
    text += separator;
    print(item, text);
    separator = ", ";
  }
}

void print(Value value, std::string& text) {
  if (value.is_none()) {
    text += "None";
  } else if (value.is_boolean()) {
    text += value.is_true() ? "True" : "False";
  } else if (value.is_integer()) {
    text += std::to_string(value.number());
  } else if (value.is_tuple()) {
    text += '(';
    print_items(value, text);
    text += value.size() == 1 ? ",)" : ")";
  } else if (value.is_set()) {
    text += value.size() == 0 ? "frozenset(" : "frozenset({";
    print_items(value, text);
    text += value.size() == 0 ? ")" : "})";
  } else if (value.closure_kind() == Closure::kPrimitive) {
    text += primitives()[value.primitive_id()].name;
  } else {
    text += kMakers.at(static_cast<std::size_t>(value.closure_kind()));
    text += '(';
    print_items(value.items(), text);
    text += ')';
  }
}

}  // namespace

std::string to_string(Value value) {
  std::string text;
  print(value, text);
  return text;
}

}  // namespace arcbatt::lang
