#include "lang/term.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <map>
#include <stdexcept>
#include <unordered_map>
#include <utility>

#include "base/hash.hpp"
#include "lang/parser.hpp"
#include "lang/primitives.hpp"
#include "lang/printer.hpp"
#include "ops/table.hpp"

namespace arcbatt::lang {
namespace {

constexpr int kVariables = Term::kSecond + 1;

template <class Numbers>
Term tuple_of(const Numbers& numbers) {
  return Term::tuple({numbers.begin(), numbers.end()});
}

Term rows_of(const arc::Grid& grid) {
  std::vector<Term> rows;
  rows.reserve(grid.height);
  for (int i = 0; i < grid.height; ++i) {
    rows.push_back(tuple_of(std::span(grid.cells).subspan(i * grid.width, grid.width)));
  }
  return Term::tuple(std::move(rows));
}

Term named_offset(ops::Offset offset) {
  constexpr std::array<std::string_view, 8> kNames = {
      "UP", "DOWN", "LEFT", "RIGHT", "NEG_UNITY", "UNITY", "UP_RIGHT", "DOWN_LEFT"};
  const auto* const step = std::ranges::find(ops::kSteps, offset);
  return step == ops::kSteps.end() ? Term::tuple({offset.i, offset.j})
                                   : Term::name(kNames[step - ops::kSteps.begin()]);
}

}  // namespace

class Term::Substitution {
 public:
  Substitution& set(int variable, const Term& value) {
    values_.at(variable) = &value;
    variables_ |= 1U << variable;
    return *this;
  }

  Term apply(const Term& from) {
    const Node& node = *from.node_;
    if ((node.variables & variables_) == 0) return from;
    if (node.form == Form::kVariable) return *values_.at(node.value.number());
    // Shared parts are copied once, or a deep term would take exponential time.
    for (const auto& [key, copy] : copies_) {
      if (key == node.key) return copy;
    }
    std::vector<Term> parts;
    parts.reserve(node.parts.size());
    for (const Term& part : node.parts) parts.push_back(apply(part));
    return copies_.emplace_back(node.key, branch(node.form, std::move(parts))).second;
  }

 private:
  std::array<const Term*, kVariables> values_{};
  unsigned variables_ = 0;
  std::vector<std::pair<std::uint64_t, Term>> copies_;
};

Term Term::leaf(std::string name, Value value, int variable) {
  const std::uint64_t key = hash_of(name);
  if (variable < 0) return Term(Node{Form::kConstant, 0, key, value, std::move(name)});
  return Term(Node{Form::kVariable, static_cast<std::uint16_t>(1U << variable), key,
                   Value::integer(variable), std::move(name)});
}

Term Term::branch(Form form, std::vector<Term> parts) {
  Node node{.form = form, .key = mix(static_cast<std::uint64_t>(form), parts.size() << 8)};
  for (const Term& part : parts) {
    node.variables |= part.node_->variables;
    node.key = mix(node.key + 1, part.key());
  }
  node.parts = std::move(parts);
  return Term(std::move(node));
}

Term::Term() {
  static const Term input = name("I");
  node_ = input.node_;
}

Term::Term(int number) {
  const auto make = [](int n) { return leaf(std::to_string(n), Value::integer(n)); };
  static const std::vector<Term> bytes = [&] {
    std::vector<Term> all;
    for (int n = INT8_MIN; n <= INT8_MAX; ++n) all.push_back(make(n));
    return all;
  }();
  node_ = fits<std::int8_t>(number) ? bytes[number - INT8_MIN].node_ : make(number).node_;
}

Term::Term(ops::Offset offset) : Term(named_offset(offset)) {}
// The first family's constants are CLEAR and then the readings.
Term::Term(ops::Reading reading)
    : Term(name(ops::families()[0].constants[1 + static_cast<int>(reading)].name)) {}
Term::Term(const arc::Grid& grid) : Term(rows_of(grid)) {}
Term::Term(const std::vector<int>& numbers) : Term(tuple_of(numbers)) {}

Term Term::name(std::string_view text) {
  static const auto names = [] {
    std::unordered_map<std::string_view, Term> all;
    const auto add = [&](const Term& named) { all.emplace(named.node_->name, named); };
    for (const auto& [word, value] : primitives().names()) add(leaf(std::string(word), value));
    for (int n = 0; n < kInput; ++n) add(leaf("_" + std::to_string(n), {}, n));
    add(leaf("I", {}, kInput));
    add(leaf("J", {}, kSecond));
    return all;
  }();
  const auto found = names.find(text);
  if (found == names.end()) throw std::logic_error("no such name: " + std::string(text));
  return found->second;
}

Term Term::tuple(std::vector<Term> items) { return branch(Form::kTuple, std::move(items)); }

Term Term::call(const Term& callee, std::vector<Term> arguments) {
  arguments.insert(arguments.begin(), callee);
  return branch(Form::kCall, std::move(arguments));
}

Term Term::function(const Term& body) {
  return Term(Node{.form = Form::kFunction, .key = mix(body.key(), 1), .parts = {body}});
}

Term Term::read(std::string_view text) {
  using Syntax = Expression;
  const auto convert = [](const auto& self, const Syntax& syntax) -> Term {
    if (syntax.form == Syntax::Form::kLiteral)
      return leaf(to_string(syntax.literal), syntax.literal);
    if (syntax.form == Syntax::Form::kName) return name(syntax.token.text);
    std::vector<Term> parts;
    parts.reserve(syntax.parts.size());
    for (const Syntax& part : syntax.parts) parts.push_back(self(self, part));
    const Term whole =
        branch(syntax.form == Syntax::Form::kCall ? Form::kCall : Form::kTuple, std::move(parts));
    return syntax.form == Syntax::Form::kSet ? call("toset", {whole}) : whole;
  };
  return convert(convert, parse_expression(text));
}

Term Term::parse(std::string_view pattern, std::span<const Term> holes) {
  thread_local std::map<std::string, Term, std::less<>> patterns;
  auto found = patterns.find(pattern);
  if (found == patterns.end()) found = patterns.emplace(pattern, read(pattern)).first;
  return found->second.filled(holes);
}

Term Term::filled(std::span<const Term> holes) const {
  Substitution substitution;
  for (int n = 0; n < std::ssize(holes); ++n) substitution.set(n, holes[n]);
  return substitution.apply(*this);
}

Term Term::on(const Term& input) const {
  return input == Term() ? *this : Substitution().set(kInput, input).apply(*this);
}

Term Term::on(const Term& input, const Term& other) const {
  return Substitution().set(kInput, input).set(kSecond, other).apply(*this);
}

}  // namespace arcbatt::lang
