// Making a found program shorter and naming its steps. No change is trusted: each is run.

#include <algorithm>
#include <array>
#include <unordered_map>
#include <unordered_set>

#include "base/hash.hpp"
#include "explain/explanation.hpp"
#include "explain/runner.hpp"
#include "explain/wording.hpp"
#include "explain/writer.hpp"
#include "lang/evaluator.hpp"
#include "lang/printer.hpp"

namespace arcbatt::explain {
namespace {

/// A longer program is tried for no steps to drop, as the trials grow with its square.
constexpr std::size_t kMostCalls = 40;

constexpr std::size_t kLongestRepeat = 32;
constexpr std::size_t kLongestRepeatedTable = 400;

/// Plainer ways to write what the search often finds.
constexpr std::array<std::array<std::string_view, 2>, 20> kRewrites = {{
    {"turn_layer(_0, 0)", "hmirror(_0)"},
    {"turn_layer(_0, 1)", "dmirror(_0)"},
    {"turn_layer(_0, 2)", "vmirror(_0)"},
    {"turn_layer(_0, 3)", "cmirror(_0)"},
    {"turn_layer(_0, 4)", "rot90(_0)"},
    {"turn_layer(_0, 5)", "rot180(_0)"},
    {"turn_layer(_0, 6)", "rot270(_0)"},
    {"mir_rot_t(_0, _1)", "turn_layer(_0, _1)"},
    {"stretch_to(_0, multiply(shape(_0), (_1, _1)))", "upscale(_0, _1)"},
    {"mirror_to(_0, multiply(shape(_0), (2, 1)))", "vconcat(_0, hmirror(_0))"},
    {"mirror_to(_0, multiply(shape(_0), (1, 2)))", "hconcat(_0, vmirror(_0))"},
    {"tile_to(_0, multiply(shape(_0), (2, 1)))", "vconcat(_0, _0)"},
    {"tile_to(_0, multiply(shape(_0), (1, 2)))", "hconcat(_0, _0)"},
    {"blend(_0, _0, BLEND_NEW, ((_1, _2),))", "replace(_0, _1, _2)"},
    {"overlay(_0, tint(only(_0, _1), _2))", "replace(_0, _1, _2)"},
    {"outside(_0, only(_0, _1))", "without(_0, _1)"},
    {"outside(_0, without(_0, _1))", "only(_0, _1)"},
    {"overlay(canvas(_0, shape(_1)), _2)", "flatten(_2, _0)"},
    {"overlay(canvas(_0, (_1, _2)), _3)", "flatten(_3, _0)"},
    {"within(wash(_0, _1), _2)", "tint(_2, mostcolor(_1))"},
}};

using Holes = std::array<std::optional<Term>, Term::kInput>;

bool matches(const Term& pattern, const Term& term, Holes& holes) {
  if (pattern.form() == Term::Form::kVariable) {
    std::optional<Term>& hole = holes.at(pattern.value().number());
    if (!hole) hole = term;
    return *hole == term;
  }
  if (is_leaf(pattern)) return pattern == term;
  const auto match = [&](const Term& a, const Term& b) { return matches(a, b, holes); };
  return pattern.form() == term.form() && std::ranges::equal(pattern.parts(), term.parts(), match);
}

std::optional<Term> rewritten(const Term& term) {
  static const auto rules = [] {
    std::vector<std::pair<Term, Term>> all;
    all.reserve(kRewrites.size());
    for (const auto& [before, after] : kRewrites) {
      all.emplace_back(Term::read(before), Term::read(after));
    }
    return all;
  }();
  for (const auto& [before, after] : rules) {
    Holes holes;
    if (before.parts()[0] != term.parts()[0] || !matches(before, term, holes)) continue;
    std::vector<Term> found;
    for (const std::optional<Term>& hole : holes) found.push_back(hole.value_or(Term()));
    return after.filled(found);
  }
  return std::nullopt;
}

/// `copies` begins with what to replace, and by what. Each other part that is met joins it.
Term replaced(const Term& term, std::vector<std::pair<std::uint64_t, Term>>& copies) {
  const auto known = std::ranges::find(copies, term.key(), &std::pair<std::uint64_t, Term>::first);
  if (known != copies.end()) return known->second;
  if (!term.reads(Term::kInput) || is_leaf(term)) return term;
  std::vector<Term> parts;
  parts.reserve(term.parts().size());
  for (const Term& part : term.parts()) parts.push_back(replaced(part, copies));
  return copies.emplace_back(term.key(), with_parts(term, std::move(parts))).second;
}

std::size_t calls_in(const Term& term) {
  return std::ranges::count(parts_of(term), Term::Form::kCall, &Term::form);
}

/// A layer may happen to serve in the place of scores or keys, but would not say what they are.
bool is_droppable(const Term& term) {
  return term.form() == Term::Form::kCall && !is_helper(term) && !is_call_of(term, "score") &&
         !is_call_of(term, "panel_keys");
}

/// A number or a pair of them, which is all that is worth writing out.
std::optional<Term> literal_of(lang::Value value) {
  const auto number = [](lang::Value one) { return Term::symbol(lang::to_string(one), one); };
  if (value.is_integer()) return number(value);
  if (value.kind() != lang::Kind::kPair) return std::nullopt;
  return Term::tuple({number(value[0]), number(value[1])});
}

class Simplifier {
 public:
  Simplifier(Listing listing, const arc::Task& task, std::span<const arc::Grid> inputs)
      : listing_(std::move(listing)),
        task_(task),
        runner_(task.demos, inputs),
        evaluator_(inputs) {}

  std::optional<std::string> simplify(const std::string& source) && {
    const auto program = runner_.load(source);
    for (std::size_t n = 0; program && n < runner_.inputs(); ++n) {
      const lang::Result result = runner_.run(*program, n);
      // Its job may have had a larger budget.
      if (lang::is_limit(result.failure.reason)) return std::nullopt;
      results_.push_back(result.failure ? arc::Grid() : lang::to_grid(result.value));
    }
    if (!program) return std::nullopt;
    unwrap();
    fold_demos();
    // A solver's docstring would no longer be true of what is left.
    const bool is_found = listing_.heading.find("# From ") == std::string::npos;
    const bool fits = std::ranges::equal(task_.demos, std::span(results_).first(task_.demos.size()),
                                         {}, &arc::Pair::output);
    is_evaluable_ = listing_.parameters == std::vector<std::string>{"I"} &&
                    !listing_.has_python_order &&
                    std::ranges::none_of(parts_of(listing_.result), [](const Term& term) {
                      return is_helper(term) || is_call_of(term, "frozenset");
                    });
    while (rewrite_once() || (is_found && fits && drop_once())) {
    }
    name_steps();
    std::string text = readable_text(listing_);
    if (!agrees(runner_.load(text))) return std::nullopt;
    if (listing_.has_python_order || agrees(runner_.load_alone(text))) return text;
    return text.insert(text.find('\n') + 1, "    " + std::string(lang::kAscendingNote) + "\n");
  }

 private:
  bool agrees(std::optional<std::uint32_t> program) {
    for (std::size_t n = 0; program && n < results_.size(); ++n) {
      const lang::Result result = runner_.run(*program, n);
      if ((result.failure ? arc::Grid() : lang::to_grid(result.value)) != results_[n]) return false;
    }
    return program.has_value();
  }

  /// Most trials fail, and this finds it out without writing and compiling a text.
  bool surely_differs(const Term& before, const Term& after) {
    if (!is_evaluable_) return false;
    std::vector<std::pair<std::uint64_t, Term>> copies{{before.key(), after}};
    const Term whole = replaced(listing_.result, copies);
    const std::function<void()> no_tick = [] {};
    Budget budget(UINT64_MAX, {}, no_tick);
    for (std::size_t n = 0; n < results_.size(); ++n) {
      if (evaluator_.run(whole, n, budget) != results_[n]) return true;
    }
    return false;
  }

  /// Puts `after` in the place of `before`, unless the results change.
  bool try_change(const Term& before, const Term& after, bool must_shrink) {
    if (!tried_.insert(mix(before.key(), after.key())).second) return false;
    if (surely_differs(before, after)) return false;
    Listing changed = listing_;
    changed.rewrite([&](const Term& part) { return part == before ? after : part; });
    if (must_shrink && calls_in(changed.result) >= calls_in(listing_.result)) return false;
    if (!agrees(runner_.load(plain_text(changed, changed.result)))) return false;
    listing_ = std::move(changed);
    return true;
  }

  /// A solver with helpers comes as a helper itself, which is called once and on the input.
  void unwrap() {
    const Term whole = listing_.result;
    if (whole.form() != Term::Form::kCall || whole.parts().size() != 2) return;
    const Term solver = whole.parts()[0];
    if (!is_helper(solver) || whole.parts()[1] != listing_.input()) return;
    const auto is_beside = [&](const Term& term) {
      return is_helper(term) && term != solver && term.parts()[1].parts()[0].text() == "part";
    };
    if (std::ranges::any_of(parts_of(whole), is_beside)) return;
    listing_.result = solver.parts()[2];
    listing_.rewrite([&](const Term& part) {
      if (!is_leaf(part)) return part;
      if (part.text() == "part") return listing_.input();
      return part.text() == "part2" ? Term::symbol("part") : part;
    });
  }

  /// Writes out the colours and sizes that it reads from the demos.
  void fold_demos() {
    if (listing_.parameters.size() < 2) return;
    const Term demos = Term::symbol("S");
    std::unordered_set<std::uint64_t> of_demos{demos.key()};
    std::unordered_set<std::uint64_t> of_input{listing_.input().key()};
    std::unordered_map<std::uint64_t, Term> literals;
    for (const Term& term : parts_of(listing_.result)) {
      for (const Term& part : term.parts()) {
        if (of_demos.contains(part.key())) of_demos.insert(term.key());
        if (of_input.contains(part.key())) of_input.insert(term.key());
      }
      if (is_leaf(term) || !of_demos.contains(term.key()) || of_input.contains(term.key()))
        continue;
      const auto program = runner_.load(plain_text(listing_, term));
      const lang::Result result = program ? runner_.run(*program, 0) : lang::Result();
      if (const auto literal = literal_of(result.value)) literals.emplace(term.key(), *literal);
    }
    // The outermost first, as a change within one would hide it.
    const std::vector<Term> parts = parts_of(listing_.result);
    for (auto term = parts.rbegin(); term != parts.rend(); ++term) {
      const auto literal = literals.find(term->key());
      if (literal == literals.end()) continue;
      listing_.rewrite([&](const Term& part) { return part == *term ? literal->second : part; });
    }
    const bool reads_demos = std::ranges::count(parts_of(listing_.result), demos) > 0;
    if (!reads_demos && listing_.parameters.size() == 2) listing_.parameters = {"I"};
  }

  bool rewrite_once() {
    return std::ranges::any_of(parts_of(listing_.result), [&](const Term& term) {
      const auto after = term.form() == Term::Form::kCall ? rewritten(term) : std::nullopt;
      return after && try_change(term, *after, false);
    });
  }

  /// Skips a call: everywhere, or only where one other call takes it.
  bool drop_once() {
    if (calls_in(listing_.result) > kMostCalls) return false;
    const auto may_stand_in = [&](const Term& part) {
      return part.form() == Term::Form::kCall || part == listing_.input();
    };
    for (const Term& call : parts_of(listing_.result)) {
      if (!is_droppable(call)) continue;
      const std::vector<Term> arguments(call.parts().begin() + 1, call.parts().end());
      for (std::size_t n = 0; n < arguments.size(); ++n) {
        if (may_stand_in(arguments[n]) && try_change(call, arguments[n], true)) return true;
        if (!is_droppable(arguments[n])) continue;
        for (const Term& inner : arguments[n].parts().subspan(1)) {
          std::vector<Term> shorter = arguments;
          shorter[n] = inner;
          if (is_call_of(call, "shape") && !may_stand_in(inner) && !is_leaf(inner) &&
              try_change(call, inner, true)) {
            return true;
          }
          if (may_stand_in(inner) && try_change(call, Term::call(call.parts()[0], shorter), true)) {
            return true;
          }
        }
      }
    }
    return false;
  }

  void name_steps() {
    std::erase_if(listing_.names, [](const auto& entry) { return is_made_up(entry.second); });
    const std::vector<Term> parts = parts_of(listing_.result);
    std::unordered_map<std::uint64_t, int> uses;
    for (const Term& term : parts) {
      for (const Term& part : term.parts()) ++uses[part.key()];
    }
    for (const Term& term : parts) {
      if (is_leaf(term) || listing_.name_of(term) != nullptr) continue;
      if (term == listing_.result && !is_helper(term)) continue;
      std::string name = Wording(listing_).name_for(term);
      // What has no name of its own is written out each time, as long as that stays short.
      const bool is_call = term.form() == Term::Form::kCall;
      if (name.empty() && uses[term.key()] > 1 &&
          code_of(listing_, term).size() > (is_call ? kLongestRepeat : kLongestRepeatedTable)) {
        name = is_call && primitive_of(term.parts()[0]) ? "the_" + term.parts()[0].text() : "value";
      }
      if (lang::primitives().find(name)) name += "_found";
      if (!name.empty()) listing_.add_name(term, name);
    }
  }

  Listing listing_;
  const arc::Task& task_;
  Runner runner_;
  lang::Evaluator evaluator_;
  bool is_evaluable_ = false;
  std::vector<arc::Grid> results_;  ///< Of the program as it came.
  std::unordered_set<std::uint64_t> tried_;
};

}  // namespace

std::string readable(const std::string& source, const arc::Task& task) {
  std::optional<Listing> listing = read_listing(source);
  std::vector<arc::Grid> inputs;
  inputs.reserve(task.demos.size() + task.test_inputs.size());
  for (const arc::Pair& demo : task.demos) inputs.push_back(demo.input);
  inputs.insert(inputs.end(), task.test_inputs.begin(), task.test_inputs.end());
  if (!listing || task.demos.empty()) return source;
  return Simplifier(std::move(*listing), task, inputs).simplify(source).value_or(source);
}

}  // namespace arcbatt::explain
