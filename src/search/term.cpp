#include "search/term.hpp"

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "dsl/parser.hpp"
#include "dsl/printer.hpp"
#include "ops/table.hpp"

namespace arcbatt::search {

/// A name or a number has no parts and is `is_leaf`. A tuple has no head.
struct Term::Node {
  std::string head;
  std::vector<Term> parts;
  bool is_leaf = false;
};

namespace {

Term from_syntax(const dsl::Expression& syntax, std::span<const Term> holes) {
  using Form = dsl::Expression::Form;
  const std::string_view text = syntax.token.text;
  if (syntax.form == Form::kLiteral) return Term::name(dsl::to_string(syntax.literal));
  if (syntax.form == Form::kName) {
    return text.starts_with('_') ? holes[text[1] - '0'] : Term::name(text);
  }
  const bool is_call = syntax.form == Form::kCall;
  std::vector<Term> parts;
  for (const dsl::Expression& part : std::span(syntax.parts).subspan(is_call ? 1 : 0)) {
    parts.push_back(from_syntax(part, holes));
  }
  return is_call ? Term::call(syntax.parts[0].token.text, std::move(parts))
                 : Term::tuple(std::move(parts));
}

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

/// Writes terms. With `lines`, each distinct call is assigned to a name there.
class Term::Writer {
 public:
  explicit Writer(std::string* lines) : lines_(lines) {}

  std::string write(const Term& term, bool is_result) {
    const Node& node = *term.node_;
    if (node.is_leaf) return node.head;
    if (const auto known = written_.find(&node); known != written_.end()) return known->second;
    std::string text = node.head + "(";
    for (const Term& part : node.parts) {
      text.append(&part == node.parts.data() ? "" : ", ").append(write(part, false));
    }
    text += node.head.empty() && node.parts.size() == 1 ? ",)" : ")";
    if (lines_ != nullptr && !node.head.empty()) text = assign(std::move(text), is_result);
    return written_[&node] = text;
  }

 private:
  std::string assign(std::string call, bool is_result) {
    const auto [entry, is_new] = names_.try_emplace(std::move(call));
    if (is_new) {
      entry->second = is_result ? "O" : "x" + std::to_string(names_.size());
      lines_->append("    ").append(entry->second).append(" = ").append(entry->first) += '\n';
    }
    return entry->second;
  }

  std::string* lines_;
  std::unordered_map<const Node*, std::string> written_;
  std::map<std::string, std::string> names_;
};

Term::Term() {
  static const Term input = name("I");
  node_ = input.node_;
}
Term::Term(int number) : Term(name(std::to_string(number))) {}
Term::Term(ops::Offset offset) : Term(named_offset(offset)) {}
// The first family's constants are CLEAR and then the readings.
Term::Term(ops::Reading reading)
    : Term(name(ops::families()[0].constants[1 + static_cast<int>(reading)].name)) {}
Term::Term(const arc::Grid& grid) : Term(rows_of(grid)) {}
Term::Term(const std::vector<int>& numbers) : Term(tuple_of(numbers)) {}

Term Term::name(std::string_view text) {
  return Term(std::make_shared<const Node>(Node{std::string(text), {}, true}));
}

Term Term::tuple(std::vector<Term> items) { return call("", std::move(items)); }

Term Term::call(std::string_view callee, std::vector<Term> arguments) {
  return Term(std::make_shared<const Node>(Node{std::string(callee), std::move(arguments)}));
}

Term Term::parse(std::string_view pattern, std::span<const Term> holes) {
  return from_syntax(dsl::parse_expression(pattern), holes);
}

Term Term::on(const Term& input) const { return on(input, name("J")); }

Term Term::on(const Term& input, const Term& other) const {
  // Shared parts are copied once, or a deep term would take exponential time.
  std::unordered_map<const Node*, Term> copies;
  const auto copy = [&](const auto& self, const Term& from) -> Term {
    const Node& node = *from.node_;
    if (node.is_leaf) return node.head == "I" ? input : node.head == "J" ? other : from;
    if (const auto known = copies.find(&node); known != copies.end()) return known->second;
    std::vector<Term> parts;
    parts.reserve(node.parts.size());
    for (const Term& part : node.parts) parts.push_back(self(self, part));
    return copies[&node] = call(node.head, std::move(parts));
  };
  return copy(copy, *this);
}

std::string Term::text() const { return Writer(nullptr).write(*this, true); }

std::string Term::function_text() const {
  std::string text = "def solve(I):\n";
  const std::string result = Writer(&text).write(*this, true);
  return text + "    return " + result + "\n";
}

}  // namespace arcbatt::search
