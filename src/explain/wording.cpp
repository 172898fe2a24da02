#include "explain/wording.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <stdexcept>
#include <utility>

#include "base/text.hpp"
#include "lang/printer.hpp"

namespace arcbatt::explain {
namespace {

constexpr std::string_view kSentences =
#include "embedded/sentences.tsv.inc"
    ;

constexpr std::array<std::string_view, 10> kColourNames = {
    "BLACK", "BLUE", "RED", "GREEN", "YELLOW", "GRAY", "MAGENTA", "ORANGE", "CYAN", "BURGUNDY"};
constexpr std::string_view kVariableNames = "xyzuvw";
constexpr int kFuel = 150;
/// A longer phrase within another stands in brackets.
constexpr std::size_t kLongestBare = 44;

/// The dialect's typed variants have the sentence of what they vary.
std::string_view sentence_for(const lang::Primitive& primitive) {
  static const auto table = [] {
    std::map<std::string_view, std::string_view> all;
    for (std::string_view rest = kSentences; !rest.empty();) {
      const std::string_view line = rest.substr(0, rest.find('\n'));
      rest.remove_prefix(std::min(line.size() + 1, rest.size()));
      const std::size_t tab = line.find('\t');
      if (tab != std::string_view::npos) all[line.substr(0, tab)] = line.substr(tab + 1);
    }
    return all;
  }();
  auto found = table.find(primitive.name);
  const std::size_t suffix = primitive.name.rfind('_');
  if (found == table.end() && suffix + 2 == primitive.name.size()) {
    found = table.find(primitive.name.substr(0, suffix));
  }
  return found == table.end() ? std::string_view() : found->second;
}

/// Help, as a part of a sentence.
std::string phrase_of(std::string_view help) {
  constexpr std::size_t kLongestLabel = 24;
  if (const std::size_t colon = help.find(": "); colon < kLongestLabel) {
    help.remove_prefix(colon + 2);
  }
  help = help.substr(0, help.find(". "));
  if (help.ends_with('.')) help.remove_suffix(1);
  return lower_case(std::string(help.substr(0, 1))).append(help.substr(help.empty() ? 0 : 1));
}

/// Where `wanted` first stands outside braces, or the end.
std::size_t find_outside(std::string_view text, char wanted) {
  int depth = 0;
  for (std::size_t n = 0; n < text.size(); ++n) {
    if (text[n] == wanted && depth == 0) return n;
    depth += text[n] == '{' ? 1 : text[n] == '}' ? -1 : 0;
  }
  return text.size();
}

/// Of "0=none|1=one|many".
std::string_view case_for(std::string_view cases, std::optional<int> number) {
  const std::string label = number ? std::to_string(*number) + "=" : "=";
  for (std::size_t end = 0; (end = find_outside(cases, '|')) < cases.size();) {
    if (cases.starts_with(label)) return cases.substr(label.size(), end - label.size());
    cases.remove_prefix(end + 1);
  }
  return cases;
}

bool is_closure(const Term& term) {
  return std::ranges::any_of(std::array{"compose", "chain", "fork", "lbind", "rbind", "matcher"},
                             [&](const char* maker) { return is_call_of(term, maker); });
}

int arity_of(const Term& function) {
  if (const lang::Primitive* primitive = primitive_of(function)) {
    return static_cast<int>(primitive->parameters.size());
  }
  const bool is_bound = is_call_of(function, "lbind") || is_call_of(function, "rbind");
  return is_bound && function.parts().size() == 3 ? std::max(arity_of(function.parts()[1]) - 1, 1)
                                                  : 1;
}

/// Whether it can be a part of a name.
bool is_word(std::string_view words) {
  constexpr std::size_t kLongest = 14;
  return words.size() <= kLongest && words.find_first_of("0123456789") != 0 &&
         words.find_first_not_of("abcdefghijklmnopqrstuvwxyz 0123456789") == words.npos;
}

std::string variable_name(int number) {
  return std::string(kVariableNames.substr(number % kVariableNames.size(), 1));
}

}  // namespace

int Item::value() const {
  if (!number) throw Unreadable();
  return *number;
}

Item& Item::operator[](std::size_t position) {
  if (position >= items.size()) throw Unreadable();
  return items[position];
}

std::string Wording::mention(const Term& term) {
  if (const std::string* name = listing_.name_of(term)) return "`" + *name + "`";
  const std::string words = definition(term);
  const bool is_long = words.size() > kLongestBare || words.find(',') != std::string::npos ||
                       words.starts_with("what `");
  return term.form() == Term::Form::kCall && is_long ? "[" + words + "]" : words;
}

std::string Wording::definition(const Term& term) {
  if (primitive_of(term) != nullptr || is_closure(term)) {
    const int count = arity_of(term);
    std::vector<std::string> names(count);
    for (std::string& name : names) name = variable_name(variables_++);
    const std::string result = result_of(term, count);
    variables_ -= count;
    return "the function that gives, for " + joined(names) + ", " + result;
  }
  if (term.form() == Term::Form::kTuple) return "(" + listed(term.parts()) + ")";
  if (!is_leaf(term)) {
    if (fuel_ == 0) fuel_ = kFuel;
    if (fuel_ == 1) return "so on";
    const bool is_outermost = fuel_-- == kFuel;
    std::string words = call_words(term);
    if (is_outermost) fuel_ = 0;
    return words;
  }
  std::string text = term.text();
  if (term == listing_.input()) return "the input";
  if (text == "S") return "the demos";
  if (const ops::Constant* constant = find_constant(text)) {
    return text == "CLEAR" ? "clear" : phrase_of(constant->help);
  }
  if (std::ranges::count(kColourNames, text) > 0) return lower_case(text);
  if (text.size() == 1 && kVariableNames.find(text) != std::string_view::npos) return text;
  return term.value().is_none() ? "`" + text + "`" : lang::to_string(term.value());
}

std::string Wording::listed(std::span<const Term> terms) {
  std::vector<std::string> parts;
  parts.reserve(terms.size());
  for (const Term& term : terms) parts.push_back(mention(term));
  return joined(parts, ", ");
}

std::string Wording::call_words(const Term& call) {
  const Term& callee = call.parts()[0];
  const std::span<const Term> arguments = call.parts().subspan(1);
  if (is_call_of(call, "frozenset")) return "the set of " + listed(arguments);
  const lang::Primitive* primitive = primitive_of(callee);
  if (primitive == nullptr) {
    const Term reduced = applied(callee, {arguments.begin(), arguments.end()});
    if (reduced != call) return listing_.name_of(reduced) ? mention(reduced) : definition(reduced);
    return "what " + mention(callee) + " gives for " + listed(arguments);
  }
  if (is_call_of(call, "identity") && arguments.size() == 1) return mention(arguments[0]);
  // Each demo is a pair of grids.
  if (arguments.size() == 1 && is_call_of(arguments[0], "first") &&
      arguments[0].parts().back().text() == "S") {
    if (primitive->name == "first") return "the first demo's input";
    if (primitive->name == "last") return "the first demo's output";
  }
  Sentence sentence(*this, call);
  if (sentence.pattern().empty() || arguments.size() != primitive->parameters.size()) {
    return std::string(primitive->name) + " of " + listed(arguments) + " (" +
           phrase_of(primitive->help) + ")";
  }
  return sentence.fill(sentence.pattern());
}

Term Wording::applied(const Term& function, std::vector<Term> arguments) const {
  if (!is_closure(function) || listing_.name_of(function) != nullptr) {
    const bool is_identity = is_leaf(function) && function.text() == "identity";
    return is_identity && arguments.size() == 1 ? arguments[0]
                                                : Term::call(function, std::move(arguments));
  }
  const std::span<const Term> parts = function.parts().subspan(1);
  const std::string maker = function.parts()[0].text();
  if (parts.size() != (maker == "chain" || maker == "fork" ? 3 : 2)) {
    return Term::call(function, std::move(arguments));
  }
  if (maker == "lbind" || maker == "rbind") {
    arguments.insert(maker == "lbind" ? arguments.begin() : arguments.end(), parts[1]);
    return applied(parts[0], std::move(arguments));
  }
  if (maker == "matcher") return Term::call("equality", {applied(parts[0], arguments), parts[1]});
  if (maker == "fork") {
    return applied(parts[0], {applied(parts[1], arguments), applied(parts[2], arguments)});
  }
  for (std::size_t n = parts.size(); n-- > 0;) arguments = {applied(parts[n], arguments)};
  return arguments[0];
}

std::string Wording::result_of(const Term& function, int arguments) {
  std::vector<Term> variables;
  for (int n = arguments; n > 0; --n) {
    variables.push_back(Term::symbol(variable_name(std::max(variables_ - n, 0))));
  }
  // A function that is being defined has a name, which would say nothing.
  const std::string* name = listing_.name_of(function);
  if (name == nullptr || fuel_ != 0 || !is_closure(function)) {
    const Term result = applied(function, std::move(variables));
    return listing_.name_of(result) != nullptr ? mention(result) : definition(result);
  }
  Listing without = listing_;
  without.names.erase(function.key());
  Wording inner(without);
  inner.variables_ = variables_;
  return inner.result_of(function, arguments);
}

Item Wording::item_of(const Term& term) const {
  Item item{term};
  const lang::Value value = term.form() == Term::Form::kConstant ? term.value() : lang::Value();
  if (value.is_integer() && lang::fits<int>(value.number())) {
    item.number = static_cast<int>(value.number());
  }
  item.is_tuple = term.form() == Term::Form::kTuple || value.is_tuple();
  if (value.is_tuple()) {
    for (const lang::Value part : value) {
      item.items.push_back(item_of(Term::symbol(lang::to_string(part), part)));
    }
  } else if (item.is_tuple && term.parts().size() <= 2 * ops::kLongestSide) {
    for (const Term& part : term.parts()) {
      // A named tuple could repeat its parts at every level.
      const bool is_named = listing_.name_of(part) != nullptr;
      item.items.push_back(is_named ? Item{part} : item_of(part));
    }
  } else {
    item.is_tuple = false;
  }
  return item;
}

std::vector<Item> Wording::arguments_of(const Term& call) {
  const std::span<const Term> given = call.parts().subspan(1);
  const bool is_left = is_call_of(call, "lbind");
  if ((is_left || is_call_of(call, "rbind")) && given.size() == 2 && primitive_of(given[0])) {
    std::vector<Term> all(primitive_of(given[0])->parameters.size(), Term::symbol("x"));
    (is_left ? all.front() : all.back()) = given[1];
    std::vector<Item> items = arguments_of(Term::call(given[0], all));
    return {item_of(given[0]), is_left ? items.front() : items.back()};
  }
  const lang::Primitive* primitive = primitive_of(call.parts()[0]);
  if (primitive == nullptr || primitive->parameters.size() != given.size()) {
    std::vector<Item> items;
    for (const Term& argument : given) items.push_back(item_of(argument));
    return items;
  }
  Sentence sentence(*this, call);
  // Only the spellings are wanted, so the arguments need no words.
  const int fuel = std::exchange(fuel_, 1);
  sentence.fill(sentence.pattern());
  fuel_ = fuel;
  return std::move(sentence.arguments());
}

std::string Wording::name_for(const Term& call) {
  if (is_helper(call)) return "change";
  const lang::Primitive* primitive =
      call.form() == Term::Form::kCall ? primitive_of(call.parts().front()) : nullptr;
  if (primitive == nullptr || primitive->parameters.size() + 1 != call.parts().size()) {
    return {};
  }
  Sentence sentence(*this, call);
  std::string name = sentence.fill(sentence.name_pattern(), true);
  std::ranges::replace(name, ' ', '_');
  return name;
}

Sentence::Sentence(Wording& wording, const Term& call)
    : wording_(wording),
      primitive_(*primitive_of(call.parts()[0])),
      operation_(ops::find_operation(primitive_.name)),
      words_(operation_ != nullptr ? operation_->sentence : sentence_for(primitive_)) {
  const std::size_t colon = find_outside(words_, ':');
  if (colon < find_outside(words_, ' ')) {
    name_ = words_.substr(0, colon);
    words_.remove_prefix(colon + 2);
  }
  for (const Term& argument : call.parts().subspan(1)) {
    arguments_.push_back(wording.item_of(argument));
  }
}

std::string Sentence::fill(std::string_view pattern, bool is_name) {
  const int bound = pattern.find("{y}") != pattern.npos   ? 2
                    : pattern.find("{x}") != pattern.npos ? 1
                                                          : 0;
  const int first = wording_.variables_;
  wording_.variables_ += bound;
  std::string text;
  for (std::size_t open = 0; (open = pattern.find('{')) != std::string_view::npos;) {
    text += pattern.substr(0, open);
    pattern.remove_prefix(open + 1);
    const std::string_view inside = pattern.substr(0, find_outside(pattern, '}'));
    std::string words = inside == "x" || inside == "y"
                            ? variable_name(first + (inside == "y" ? 1 : 0))
                            : hole(inside);
    // Of a reading that gives only one object.
    if (words.starts_with("the whole (")) {
      words.erase(0, text.ends_with("ach ") ? 0 : 4);
      if (text.ends_with("ach ")) text.resize(text.size() - 5);
    }
    if (is_name && words.starts_with("the commonest colour")) words = "background";
    text += is_name && !is_word(words) ? "chosen_colour" : words;
    pattern.remove_prefix(inside.size() + 1);
  }
  wording_.variables_ = first;
  return text.append(pattern);
}

Item& Sentence::operator[](std::string_view parameter) {
  // A typed variant may call its parameters otherwise, so sentences.tsv numbers them.
  if (parameter.size() == 1 && parameter[0] >= '1' && parameter[0] <= '4') {
    return arguments_.at(parameter[0] - '1');
  }
  const auto found = std::ranges::find(primitive_.parameters, parameter, &lang::Parameter::name);
  return arguments_.at(found - primitive_.parameters.begin());
}

std::string Sentence::words(const Item& item) { return wording_.mention(item.term); }

std::string Sentence::hole(std::string_view text) {
  const std::string_view head = text.substr(0, find_outside(text, '|'));
  const std::size_t colon = std::min(head.find(':'), head.size());
  const std::size_t dot = std::min(head.find('.'), colon);
  const std::string_view parameter = head.substr(0, dot);
  Item& whole = (*this)[parameter];
  std::span<Item> items(&whole, 1);
  if (dot < colon) {
    const auto position = static_cast<std::size_t>(head[dot + 1] - '0');
    if (!whole.is_tuple) return "item " + std::to_string(position + 1) + " of " + words(whole);
    items = std::span(whole.items).subspan(std::min(position, whole.items.size()));
  }
  std::string own = read(parameter, items, head.substr(std::min(colon + 1, head.size())));
  if (head.size() == text.size()) return own;
  std::string chosen =
      fill(case_for(text.substr(head.size() + 1), items.empty() ? std::nullopt : items[0].number));
  if (const std::size_t mark = chosen.find('#'); mark != chosen.npos) chosen.replace(mark, 1, own);
  return chosen;
}

std::string Sentence::read(std::string_view parameter, std::span<Item> items,
                           std::string_view reader) {
  if (reader.empty() && parameter == "reading") reader = "BY_SIDES";
  if (reader.empty() && parameter.starts_with("way")) reader = "NORTH";
  if (reader.empty() && operation_ != nullptr &&
      operation_->parameters[&(*this)[parameter] - arguments_.data()].type == ops::Type::kColour) {
    reader = "colour";
  }
  try {
    if (const Reader found = find_reader(reader)) return found(*this, items);
    if (!reader.empty() && find_constant(reader) == nullptr) {
      throw std::logic_error("a sentence has the unknown reader " + std::string(reader));
    }
    if (!reader.empty() && !items.empty()) return choice_words(items[0], reader);
  } catch (const Unreadable&) {  // NOLINT(bugprone-empty-catch): the plain words follow.
  }
  return items.empty() ? "nothing" : words(items[0]);
}

const ops::Constant* find_constant(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string_view, const ops::Constant*> all;
    for (const ops::Family& family : ops::families()) {
      for (const ops::Constant& constant : family.constants) all[constant.name] = &constant;
    }
    return all;
  }();
  const auto found = by_name.find(name);
  return found == by_name.end() ? nullptr : found->second;
}

std::string choice_words(Item& item, std::string_view first) {
  for (const ops::Family& family : ops::families()) {
    auto at = std::ranges::find(family.constants, first, &ops::Constant::name);
    if (at == family.constants.end()) continue;
    for (int value = at->value; at != family.constants.end() && at->value == value; ++at, ++value) {
      if (value != item.value()) continue;
      item.spelling = at->name;
      return phrase_of(at->help);
    }
  }
  throw Unreadable();
}

std::string colour_words(Item& item) {
  const int colour = item.value();
  if (colour < ops::kClear || colour >= std::ssize(kColourNames)) {
    return "colour " + std::to_string(colour);
  }
  item.spelling = colour == ops::kClear ? "CLEAR" : kColourNames[colour];
  return lower_case(item.spelling);
}

std::string joined(std::span<const std::string> parts, std::string_view last,
                   std::string_view others) {
  std::string text;
  for (std::size_t n = 0; n < parts.size(); ++n) {
    text.append(n == 0 ? "" : n + 1 == parts.size() ? last : others).append(parts[n]);
  }
  return text;
}

}  // namespace arcbatt::explain
