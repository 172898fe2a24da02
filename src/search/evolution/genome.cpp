#include "search/evolution/genome.hpp"

#include <algorithm>
#include <utility>

#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "lang/printer.hpp"
#include "search/library/entry.hpp"

namespace arcbatt::search::evolution {
namespace {

using lang::Expression;
using Kind = Atom::Kind;

/// A longer one stays in steps, as writing out what they share can take any room.
constexpr std::size_t kLongestFact = 400;

/// `texts` are the callee's and then the arguments'.
std::string call_text(std::span<const std::string> texts) {
  std::string items;
  for (const std::string& text : texts.subspan(1)) {
    items.append(items.empty() ? "" : ", ").append(text);
  }
  if (texts[0] == "_tuple") return "(" + items + (texts.size() == 2 ? ",)" : ")");
  if (texts[0] == "_set") return items.empty() ? "frozenset()" : "frozenset({" + items + "})";
  return texts[0] + "(" + items + ")";
}

std::string heading(lang::Language language, bool reads_demos) {
  if (language == lang::Language::kDialect) return "def solve(S, I, C):\n";
  return reads_demos ? "def solve(S, I):\n" : "def solve(I):\n";
}

}  // namespace

bool Genome::uses(Operand atom) const {
  for (const Step& step : steps) {
    if (std::ranges::find(step.parts(), atom) != step.parts().end()) return true;
  }
  return result == atom;
}

void mark_needed(const Genome& genome, Operand root, std::vector<Operand>& needed) {
  needed.assign(std::max(root, -1) + 1, 0);
  if (is_step(root)) needed[root] = 1;
  for (std::size_t n = needed.size(); n-- > 0;) {
    if (needed[n] == 0) continue;
    // An atom marks the step itself again, which is quicker than an unpredictable branch.
    for (const Operand part : genome.steps[n].parts()) needed[is_step(part) ? part : n] = 1;
  }
}

void Genome::prune() {
  thread_local std::vector<Operand> scratch;
  std::vector<Operand>& places = scratch;
  mark_needed(*this, result, places);
  Operand kept = 0;
  for (std::size_t n = 0; n < places.size(); ++n) {
    if (places[n] == 0) continue;
    if (std::cmp_not_equal(kept, n)) {
      for (Operand& part : (steps[kept] = steps[n]).parts()) {
        if (is_step(part)) part = places[part];
      }
    }
    places[n] = kept++;
  }
  steps.resize(kept);
  if (is_step(result)) result = kept - 1;
}

template <class Make>
Operand Vocabulary::intern(std::string key, Make make) {
  if (const auto known = by_key_.find(key); known != by_key_.end()) return known->second;
  Atom& atom = atoms_.emplace_back(make());
  // ONE and 1 are the same.
  atom.hash = program_id(atom.kind == Kind::kConstant ? lang::to_string(atom.value) : atom.text);
  index_.push_back(&atom);
  return by_key_[std::move(key)] = -static_cast<Operand>(index_.size());
}

/// Whatever cannot be read is `kNothing`, which does no harm in an unused assignment.
class Vocabulary::Reader {
 public:
  Reader(Vocabulary& vocabulary, bool has_holes) : words_(vocabulary), has_holes_(has_holes) {}

  Genome read(const lang::Function& function) {
    const std::vector<lang::Parameter>& parameters = function.parameters;
    if (parameters.size() == 3) {
      genome_.language = lang::Language::kDialect;
      locals_[parameters[2].name] = {words_.constant({})};
    }
    if (parameters.size() > 1) locals_["S"] = fact("S");
    locals_[parameters.size() == 1 ? parameters[0].name : "I"] = {kInput, true};
    for (const lang::Assignment& assignment : function.assignments) {
      const Found value = expression(assignment.value);
      locals_[assignment.name] = value;
    }
    genome_.result = expression(function.result).operand;
    genome_.prune();
    return std::move(genome_);
  }

 private:
  struct Found {
    Operand operand = kNothing;
    bool reads_input = false;
    bool reads_demos = false;
  };
  using Parts = std::vector<Found>;

  Found expression(const Expression& syntax) {
    if (syntax.form == Expression::Form::kName) return name(syntax.token.text);
    if (syntax.form == Expression::Form::kLiteral) return {words_.constant(syntax.literal)};
    Parts parts;
    if (syntax.form != Expression::Form::kCall) {
      parts.push_back(builtin(syntax.form == Expression::Form::kSet ? "_set" : "_tuple"));
    }
    for (const Expression& part : syntax.parts) {
      parts.push_back(expression(part));
      if (parts.back().operand == kNothing) return {};
    }
    return syntax.form == Expression::Form::kCall ? call(by_parameter(syntax, parts))
                                                  : display(std::move(parts));
  }

  Found name(std::string_view text) {
    if (const auto local = locals_.find(text); local != locals_.end()) return local->second;
    if (!text.starts_with('_')) return builtin(text);
    if (!has_holes_) return {};
    const auto make = [&] { return Atom{std::string(text), Kind::kHole}; };
    return {words_.intern(std::string(text) + "?", make), true};
  }

  Found builtin(std::string_view text) { return {words_.builtin(text)}; }

  [[nodiscard]] Parts by_parameter(const Expression& syntax, const Parts& given) const {
    if (syntax.parts.back().keyword.empty()) return given;
    Parts parts(given.size());
    if (is_step(given[0].operand)) return parts;
    const auto& parameters = lang::primitives()[words_[given[0].operand].primitive()].parameters;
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

  Found display(Parts parts) {
    const auto is_constant = [&](const Found& part) {
      return !is_step(part.operand) && words_[part.operand].kind == Kind::kConstant;
    };
    if (std::ranges::all_of(parts, is_constant)) {
      std::vector<std::string> texts;
      for (const Found& part : parts) texts.push_back(words_[part.operand].text);
      const std::string text = call_text(texts);
      const std::uint32_t program = compile(text);
      const lang::Node& node = words_.module().graph()[words_.module().program(program).result];
      if (node.kind == lang::NodeKind::kConstant) {
        return {words_.intern(key_of(text), [&] {
          return Atom{text, Kind::kConstant, 0, node.constant};
        })};
      }
    }
    // A step has room for only so many items.
    Found whole;
    while (parts.size() > 1) {
      const auto end =
          parts.begin() + std::min<std::ptrdiff_t>(std::ssize(parts), Linker::kMostParts);
      const Found piece = call({parts.begin(), end});
      whole = whole.operand == kNothing ? piece : call({builtin("combine"), whole, piece});
      parts.erase(parts.begin() + 1, end);
    }
    return whole;
  }

  Found call(const Parts& parts) {
    if (parts.size() < 2 || parts.size() > Linker::kMostParts) return {};
    Found found;
    Step step;
    for (const Found& part : parts) {
      if (part.operand == kNothing) return {};
      step.operands[step.count++] = part.operand;
      found.reads_input = found.reads_input || part.reads_input;
      found.reads_demos = found.reads_demos || part.reads_demos;
    }
    found.operand = words_.append(genome_, step);
    if (!found.reads_demos || found.reads_input) return found;
    const std::string text = written_out(found.operand, 0);
    return text.size() > kLongestFact ? found : fact(text);
  }

  /// It gives up as soon as the text is too long for a fact.
  [[nodiscard]] std::string written_out(Operand operand, std::size_t before) const {
    if (!is_step(operand)) return words_[operand].text;
    std::vector<std::string> texts;
    for (const Operand part : genome_.steps[operand].parts()) {
      if (before > kLongestFact) return std::string(kLongestFact + 1, ' ');
      before += texts.emplace_back(written_out(part, before + 1)).size();
    }
    return call_text(texts);
  }

  Found fact(const std::string& text) {
    try {
      const auto make = [&] { return Atom{text, Kind::kFact, 0, {}, compile(text)}; };
      return {words_.intern(key_of(text), make), false, true};
    } catch (const lang::SourceError&) {
      return {};
    }
  }

  [[nodiscard]] std::string key_of(const std::string& text) const {
    return genome_.language == lang::Language::kDialect ? text + " in the dialect" : text;
  }

  std::uint32_t compile(const std::string& text) {
    const std::string source = heading(genome_.language, true) + "    return " + text + "\n";
    if (const auto known = words_.compiled_.find(source); known != words_.compiled_.end()) {
      return known->second;
    }
    const lang::File file = lang::parse_file(source);
    const lang::Function& function = file.functions.at(0);
    if (!function.error.empty()) throw lang::SourceError(function.name, function.error);
    return words_.compiled_[source] = words_.module_->add(function, lang::FileScope{});
  }

  Vocabulary& words_;
  bool has_holes_;
  Genome genome_;
  std::map<std::string_view, Found> locals_;
};

Vocabulary::Vocabulary() : module_(std::make_unique<lang::Module>()) {
  // In the order of their numbers.
  for (const char* const text : {"I", "the given"}) {
    intern(text, [&] { return Atom{text, Kind::kGrid}; });
  }
}

Vocabulary::~Vocabulary() = default;

Operand Vocabulary::constant(lang::Value value) {
  const std::string text = lang::to_string(value);
  return intern(text, [&] { return Atom{text, Kind::kConstant, 0, value}; });
}

Operand Vocabulary::builtin(std::string_view name) {
  const std::optional<lang::Value> value = lang::primitives().find(name);
  if (!value) return kNothing;
  return intern(std::string(name), [&] {
    return Atom{std::string(name), Kind::kConstant, 0, *value};
  });
}

Operand Vocabulary::append(Genome& genome, Step step) const {
  step.hash = hash(genome, step);
  if (const Operand known = genome.find(step.hash); known != kNothing) return known;
  genome.steps.push_back(step);
  return static_cast<Operand>(genome.steps.size() - 1);
}

std::optional<Genome> Vocabulary::read(std::string_view source) {
  const lang::File file = lang::parse_file(source);
  if (file.functions.empty() || !file.functions[0].error.empty()) return std::nullopt;
  try {
    Genome genome = Reader(*this, false).read(file.functions[0]);
    return genome.result == kNothing ? std::nullopt : std::optional(std::move(genome));
  } catch (const lang::SourceError&) {
    return std::nullopt;
  }
}

Genome Vocabulary::read_production(std::string_view expression) {
  const std::string source = heading({}, true).append("    return ").append(expression) + "\n";
  const lang::File file = lang::parse_file(source);
  return Reader(*this, true).read(file.functions.at(0));
}

Genome Vocabulary::joined(const Genome& given, const Genome& genome) const {
  Genome whole{given.language, given.steps};
  std::vector<Operand> places;
  const auto place_of = [&](Operand operand) {
    return is_step(operand) ? places[operand] : operand == kGiven ? given.result : operand;
  };
  for (Step step : genome.steps) {
    for (Operand& part : step.parts()) part = place_of(part);
    places.push_back(append(whole, step));
  }
  whole.result = place_of(genome.result);
  whole.prune();
  return whole;
}

std::string Vocabulary::print(const Genome& genome) const {
  bool reads_demos = false;
  const auto name_of = [&](Operand operand) -> std::string {
    if (is_step(operand)) return operand == genome.result ? "O" : "x" + std::to_string(operand + 1);
    reads_demos = reads_demos || (*this)[operand].kind == Kind::kFact;
    return (*this)[operand].text;
  };
  std::string body;
  std::vector<std::string> texts;
  for (Operand n = 0; n < std::ssize(genome.steps); ++n) {
    texts.clear();
    for (const Operand part : genome.steps[n].parts()) texts.push_back(name_of(part));
    body.append("    ").append(name_of(n)).append(" = ").append(call_text(texts)) += '\n';
  }
  body.append("    return ").append(name_of(genome.result)) += '\n';
  return heading(genome.language, reads_demos) + body;
}

std::uint32_t Vocabulary::count_calls(const Genome& genome) const {
  std::size_t calls = genome.steps.size();
  for (const Step& step : genome.steps) {
    for (const Operand part : step.parts()) {
      if (is_step(part) || (*this)[part].kind != Kind::kFact) continue;
      calls += std::ranges::count((*this)[part].text, '(');
    }
  }
  return static_cast<std::uint32_t>(calls);
}

}  // namespace arcbatt::search::evolution
