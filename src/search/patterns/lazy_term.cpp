#include "search/patterns/lazy_term.hpp"

#include <cmath>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>

#include "ops/table.hpp"

namespace arcbatt::search::patterns {
namespace {

/// The cells that one evaluation passes over.
constexpr std::size_t kCellsInEvaluation = 1500;

struct Vocabulary {
  std::map<std::string_view, const Operation*> operations;
  std::map<std::string_view, const Constant*> constants;
};

const Vocabulary& vocabulary() {
  static const Vocabulary words = [] {
    Vocabulary found;
    for (const Family& family : families()) {
      for (const Operation& each : family.operations) {
        found.operations[each.signature.substr(0, each.signature.find('('))] = &each;
      }
      for (const Constant& each : family.constants) found.constants[each.name] = &each;
    }
    return found;
  }();
  return words;
}

}  // namespace

struct LazyTerm::Node {
  enum class Form : std::uint8_t {
    kInput,
    kNumber,
    kOffset,
    kTable,
    kList,
    kName,
    kPair,
    kShape,
    kCall
  };

  Form form = Form::kInput;
  double bits = 0;
  Argument literal{};
  std::string_view name{};
  std::vector<LazyTerm> parts{};
  const Operation* extension = nullptr;
  const RuleContext* context = nullptr;
  std::vector<std::optional<Grid>> results{};

  [[nodiscard]] Grid run(std::size_t input) const {
    Arguments arguments;
    std::size_t cells = 0;
    for (std::size_t n = 0; n < parts.size(); ++n) {
      const Node& part = *parts[n].node_;
      if (part.context == nullptr) {
        arguments[n] = part.literal;
        continue;
      }
      arguments[n].grid = {parts[n].on(input)};
      if (arguments[n].grid.cells.empty()) return {};
      arguments[n].offset = {arguments[n].grid.height, arguments[n].grid.width};
      cells = std::max(cells, arguments[n].grid.cells.size());
    }
    context->budget.spend(1 + extension->effort * cells / kCellsInEvaluation);
    try {
      return extension->run(arguments);
    } catch (const std::length_error&) {
      return {};
    }
  }

  /// A part that is used twice is paid for once.
  double add_bits(std::vector<const Node*>& seen) const {
    if (std::ranges::find(seen, this) != seen.end()) return 0;
    seen.push_back(this);
    double sum = bits;
    for (const LazyTerm& part : parts) sum += part.node_->add_bits(seen);
    return sum;
  }
};

LazyTerm::LazyTerm(Node node) : node_(std::make_shared<Node>(std::move(node))) {}
LazyTerm::LazyTerm(const RuleContext& context) : LazyTerm(Node{.context = &context}) {}
LazyTerm::LazyTerm(int number)
    : LazyTerm(Node{Node::Form::kNumber, number == 0 ? 1.5 : kLiteralBits}) {
  node_->literal.number = number;
}
LazyTerm::LazyTerm(Offset offset) : LazyTerm(Node{Node::Form::kOffset, kLiteralBits}) {
  node_->literal.offset = offset;
}
LazyTerm::LazyTerm(Reading reading) : LazyTerm(named("BY_SIDES", static_cast<int>(reading))) {}
LazyTerm::LazyTerm(const Grid& table, double bits) : LazyTerm(Node{Node::Form::kTable, bits}) {
  node_->literal.grid = {table};
}
LazyTerm::LazyTerm(const std::vector<int>& list, double bits)
    : LazyTerm(Node{Node::Form::kList, bits}) {
  node_->literal.list = list;
}

LazyTerm LazyTerm::named(std::string_view name, int after) {
  const Constant& constant = vocabulary().constants.at(name)[after];
  Node node{Node::Form::kName, 0.5 + 0.7 * std::log2(1 + after)};
  node.literal.number = constant.value;
  node.name = constant.name;
  return LazyTerm(std::move(node));
}

LazyTerm LazyTerm::pair(const LazyTerm& first, const LazyTerm& second) {
  Node node{.form = Node::Form::kPair, .parts = {first, second}};
  node.literal.offset = {first.node_->literal.number, second.node_->literal.number};
  node.literal.list = {node.literal.offset.i, node.literal.offset.j};
  return LazyTerm(std::move(node));
}

LazyTerm LazyTerm::call(std::string_view name, std::initializer_list<LazyTerm> arguments) {
  Node node{.form = Node::Form::kCall, .bits = kCallBits, .name = name, .parts = arguments};
  node.extension = vocabulary().operations.at(name);
  for (const LazyTerm& part : arguments) {
    if (part.node_->context != nullptr) node.context = part.node_->context;
  }
  node.results.resize(node.context->problem.inputs.size());
  return LazyTerm(std::move(node));
}

LazyTerm LazyTerm::shape() const {
  return LazyTerm(Node{
      .form = Node::Form::kShape, .name = "shape", .parts = {*this}, .context = node_->context});
}

LazyTerm LazyTerm::costing(double bits) const {
  Node node = *node_;
  node.bits = bits;
  return LazyTerm(std::move(node));
}

const Grid& LazyTerm::on(std::size_t input) const {
  if (node_->form == Node::Form::kInput) return node_->context->problem.inputs[input];
  if (node_->form == Node::Form::kShape) return node_->parts[0].on(input);
  if (node_->form != Node::Form::kCall) return node_->literal.grid;
  std::optional<Grid>& result = node_->results[input];
  if (!result) result = node_->run(input);
  return *result;
}

double LazyTerm::bits() const {
  std::vector<const Node*> seen;
  return node_->add_bits(seen);
}

Term LazyTerm::term() const {
  const Argument& literal = node_->literal;
  std::vector<Term> parts;
  for (const LazyTerm& part : node_->parts) parts.push_back(part.term());
  switch (node_->form) {
    case Node::Form::kInput: return {};
    case Node::Form::kNumber: return literal.number;
    case Node::Form::kOffset: return literal.offset;
    case Node::Form::kTable: return static_cast<const Grid&>(literal.grid);
    case Node::Form::kList: return literal.list;
    case Node::Form::kName: return Term::name(node_->name);
    case Node::Form::kPair: return Term::tuple(std::move(parts));
    default: return Term::call(node_->name, std::move(parts));
  }
}

LazyTerm over(const LazyTerm& base, const LazyTerm& layer) {
  return call("overlay", {base, layer}).costing(1);
}

LazyTerm turned_guess(const LazyTerm& guess, int turn) {
  return turn == kNoTurn ? guess : call("turn_layer", {guess, turn}).costing(3);
}

}  // namespace arcbatt::search::patterns
