#include "search/evolution/program.hpp"

#include <algorithm>
#include <bitset>
#include <map>
#include <stdexcept>
#include <utility>

#include "lang/parser.hpp"
#include "lang/primitives.hpp"
#include "lang/printer.hpp"

namespace arcbatt::search::evolution {
namespace {

using lang::Expression;
using Form = Term::Form;

/// A longer one stays in calls, as writing out what they share can take any room.
constexpr std::size_t kLongestFact = 400;
// Terms are walked by recursion, and a tuple is written out wherever it is read.
constexpr std::size_t kMostDepth = 2000;
constexpr std::size_t kMostItems = 20'000;

Term literal_term(lang::Value value) { return Term::symbol(lang::to_string(value), value); }

std::optional<Term> builtin_term(std::string_view name) {
  if (name.starts_with('_') || !lang::primitives().find(name)) return std::nullopt;
  return Term::name(name);
}

Term branch_of(bool is_call, std::vector<Term> parts) {
  if (!is_call) return Term::tuple(std::move(parts));
  const Term callee = std::move(parts.front());
  parts.erase(parts.begin());
  return Term::call(callee, std::move(parts));
}

/// What a term takes to walk and to print.
struct Extent {
  std::size_t depth = 0;
  std::size_t items = 1;  ///< The names and literals in its text, where a call is one name.

  void add(const Extent& part, bool is_call) {
    depth = std::max(depth, part.depth + 1);
    items += is_call ? 0 : part.items;
  }
  [[nodiscard]] bool is_allowed() const { return depth <= kMostDepth && items <= kMostItems; }
};

/// Whatever cannot be read has no term, which does no harm in an unused assignment.
class ProgramReader {
 public:
  explicit ProgramReader(bool has_holes) : has_holes_(has_holes) {}

  std::optional<Program> read(std::string_view source) {
    const lang::File file = lang::parse_file(source);
    if (file.functions.empty() || !file.functions[0].error.empty()) return std::nullopt;
    const lang::Function& function = file.functions[0];
    const std::vector<lang::Parameter>& parameters = function.parameters;
    const bool is_dialect = parameters.size() == 3;
    if (is_dialect) locals_[parameters[2].name] = {literal_term({})};
    if (parameters.size() > 1) locals_["S"] = {Term::symbol("S"), true};
    locals_[parameters.size() == 1 ? parameters[0].name : "I"] = {Term()};
    for (const lang::Assignment& assignment : function.assignments) {
      Found value = expression(assignment.value);
      locals_[assignment.name] = std::move(value);
    }
    const std::optional<Term> result = expression(function.result).term;
    if (!result) return std::nullopt;
    return Program{*result, is_dialect ? lang::Language::kDialect : lang::Language::kArcDsl};
  }

 private:
  struct Found {
    std::optional<Term> term{};
    bool reads_demos = false;
    Extent extent{};
    std::size_t leaves = 1;  ///< Of its text on one line, until they are too many for a fact.
  };

  Found expression(const Expression& syntax) {
    if (syntax.form == Expression::Form::kLiteral) return {literal_term(syntax.literal)};
    if (syntax.form == Expression::Form::kName) return name(syntax.token.text);
    std::vector<Found> parts;
    parts.reserve(syntax.parts.size());
    for (const Expression& part : syntax.parts) parts.push_back(expression(part));
    if (syntax.form == Expression::Form::kCall) return branch(true, by_parameter(syntax, parts));
    const Found tuple = branch(false, parts);
    return syntax.form == Expression::Form::kSet ? branch(true, {name("toset"), tuple}) : tuple;
  }

  [[nodiscard]] Found name(std::string_view text) const {
    if (const auto local = locals_.find(text); local != locals_.end()) return local->second;
    return {has_holes_ && text.starts_with('_') ? Term::name(text) : builtin_term(text)};
  }

  static std::vector<Found> by_parameter(const Expression& syntax,
                                         const std::vector<Found>& given) {
    if (syntax.parts.back().keyword.empty()) return given;
    std::vector<Found> parts(given.size());
    const auto& parameters =
        lang::primitives()[primitive_of(given[0].term.value_or(Term()))].parameters;
    for (std::size_t n = 0; n < given.size(); ++n) {
      const std::string_view keyword = syntax.parts[n].keyword;
      const auto is_named = [&](const lang::Parameter& parameter) {
        return parameter.name == keyword || (parameter.name == "value" && keyword == "color");
      };
      const std::size_t named = std::ranges::find_if(parameters, is_named) - parameters.begin();
      const std::size_t position = keyword.empty() ? n : named + 1;
      if (position < parts.size()) parts[position] = given[n];
    }
    return parts;
  }

  static Found branch(bool is_call, const std::vector<Found>& parts) {
    Found whole;
    std::vector<Term> terms;
    for (const Found& part : parts) {
      if (!part.term) return {};
      terms.push_back(*part.term);
      whole.reads_demos = whole.reads_demos || part.reads_demos;
      whole.extent.add(part.extent, is_call);
      whole.leaves = std::min(whole.leaves + part.leaves, kLongestFact);
    }
    if (!whole.extent.is_allowed()) return {};
    const Term term = branch_of(is_call, std::move(terms));
    whole.term = term;
    if (whole.reads_demos && !term.reads(Term::kInput) && whole.leaves < kLongestFact) {
      std::string text = term.text();
      if (text.size() <= kLongestFact) whole.term = Term::symbol(std::move(text));
    }
    return whole;
  }

  bool has_holes_;
  std::map<std::string_view, Found> locals_;
};

/// Visits the distinct calls and facts of terms, each after its parts.
template <class Visit>
class Walker {
 public:
  explicit Walker(Visit visit) : visit_(visit) { keys_.reserve(64); }

  void walk(const Term& term) {
    const bool is_tuple = term.form() == Form::kTuple;
    if (!is_tuple && !is_first_visit(term.key())) return;
    for (const Term& part : term.parts()) {
      if (part.form() > Form::kConstant || part.value().is_none()) walk(part);
    }
    if (!is_tuple) visit_(term);
  }

 private:
  bool is_first_visit(std::uint64_t key) {
    // Most are, and this shows it without a search.
    if (seen_[key >> 56] && std::ranges::find(keys_, key) != keys_.end()) return false;
    seen_[key >> 56] = true;
    keys_.push_back(key);
    return true;
  }

  Visit visit_;
  std::bitset<256> seen_;
  std::vector<std::uint64_t> keys_;
};

class Rewriter {
 public:
  explicit Rewriter(const Rewrite& rewrite) : rewrite_(rewrite) { done_.reserve(32); }

  Term apply(const Term& term) {
    for (const auto& [key, copy] : done_) {
      if (key == term.key()) return copy;
    }
    const std::span<const Term> old = term.parts();
    std::vector<Term> parts;
    for (std::size_t n = 0; n < old.size(); ++n) {
      std::optional<Term> part = rewrite_(term, n);
      if (!part && !old[n].parts().empty()) part = apply(old[n]);
      if (!part || *part == old[n]) continue;
      if (parts.empty()) parts.assign(old.begin(), old.end());
      parts[n] = std::move(*part);
    }
    Term copy = parts.empty() ? term : branch_of(term.form() == Form::kCall, std::move(parts));
    return done_.emplace_back(term.key(), std::move(copy)).second;
  }

 private:
  const Rewrite& rewrite_;
  std::vector<std::pair<std::uint64_t, Term>> done_;
};

Term leaf_of(const std::string& text) {
  if (text == "I" || text == "J") return Term::name(text);
  if (const std::optional<Term> builtin = builtin_term(text)) return *builtin;
  try {
    const Expression syntax = lang::parse_expression(text);
    return syntax.form == Expression::Form::kLiteral ? literal_term(syntax.literal)
                                                     : Term::symbol(text);
  } catch (const lang::SourceError&) {
    return literal_term({});
  }
}

}  // namespace

std::optional<Program> read_program(std::string_view source) {
  return ProgramReader(false).read(source);
}

Term read_production(std::string_view expression) {
  const std::string source = std::string("def solve(S, I):\n    return ").append(expression) + "\n";
  const std::optional<Program> program = ProgramReader(true).read(source);
  if (!program) throw std::logic_error("bad production in " + source);
  return program->term;
}

std::string source_of(const Program& program) {
  std::string text = program.term.function_text();
  const std::size_t parameter = text.find('I');
  if (program.language == lang::Language::kDialect) return text.replace(parameter, 1, "S, I, C");
  return facts_of(program.term).empty() ? text : text.insert(parameter, "S, ");
}

bool is_fact(const Term& term) {
  if (term.form() != Form::kConstant || !term.value().is_none()) return false;
  static const Term none = literal_term({});
  return term != none;
}

std::vector<Term> facts_of(const Term& term) {
  std::vector<Term> facts;
  Walker([&](const Term& node) {
    if (is_fact(node)) facts.push_back(node);
  }).walk(term);
  return facts;
}

std::vector<Term> calls_of(const Term& term) {
  std::vector<Term> calls;
  calls.reserve(32);
  Walker([&](const Term& node) {
    if (node.form() == Form::kCall) calls.push_back(node);
  }).walk(term);
  return calls;
}

std::uint32_t count_calls(const Term& term) {
  std::uint32_t calls = 0;
  Walker([&](const Term& node) { calls += node.form() == Form::kCall ? 1 : 0; }).walk(term);
  return calls;
}

lang::Value literal_value(const Term& term) {
  const lang::Value value = term.value();
  if (term.form() == Form::kConstant)
    return value.is_integer() || value.kind() == lang::Kind::kPair ? value : lang::Value();
  const auto is_side = [](const Term& item) {
    return item.form() == Form::kConstant && item.value().is_integer() &&
           std::in_range<std::int16_t>(item.value().number());
  };
  const std::span<const Term> items = term.parts();
  if (term.form() != Form::kTuple || items.size() != 2 || !std::ranges::all_of(items, is_side))
    return {};
  return lang::Value::pair(static_cast<int>(items[0].value().number()),
                           static_cast<int>(items[1].value().number()));
}

Term with_part(const Term& whole, std::size_t position, const Term& part) {
  std::vector<Term> parts(whole.parts().begin(), whole.parts().end());
  parts[position] = part;
  return branch_of(whole.form() == Form::kCall, std::move(parts));
}

Term rewritten(const Term& term, const Rewrite& rewrite) { return Rewriter(rewrite).apply(term); }

Term replaced(const Term& term, const Term& from, const Term& to) {
  if (term == from) return to;
  return rewritten(term, [&](const Term& whole, std::size_t position) {
    return whole.parts()[position] == from ? std::optional(to) : std::nullopt;
  });
}

std::vector<FlatNode> flattened(const Term& term) {
  std::vector<FlatNode> nodes;
  std::map<std::uint64_t, std::uint32_t> places;
  const auto add = [&](const auto& self, const Term& node) -> std::uint32_t {
    if (const auto known = places.find(node.key()); known != places.end()) return known->second;
    FlatNode flat{
        node.form() <= Form::kConstant ? node.text() : "", node.form() == Form::kCall, {}};
    for (const Term& part : node.parts()) flat.parts.push_back(self(self, part));
    nodes.push_back(std::move(flat));
    return places[node.key()] = static_cast<std::uint32_t>(nodes.size() - 1);
  };
  add(add, term);
  return nodes;
}

std::optional<Term> unflattened(std::span<const FlatNode> nodes) {
  std::vector<Term> terms;
  std::vector<Extent> extents;
  for (const FlatNode& node : nodes) {
    Extent extent;
    std::vector<Term> parts;
    for (const std::uint32_t part : node.parts) {
      if (part >= terms.size()) return std::nullopt;
      parts.push_back(terms[part]);
      extent.add(extents[part], node.is_call);
    }
    if (!extent.is_allowed() || (node.is_call && parts.empty())) return std::nullopt;
    terms.push_back(node.leaf.empty() ? branch_of(node.is_call, std::move(parts))
                                      : leaf_of(node.leaf));
    extents.push_back(extent);
  }
  return terms.empty() ? std::nullopt : std::optional(terms.back());
}

}  // namespace arcbatt::search::evolution
