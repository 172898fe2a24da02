#include "explain/explanation.hpp"

#include <sstream>

#include "explain/runner.hpp"
#include "explain/wording.hpp"
#include "explain/writer.hpp"

namespace arcbatt::explain {
namespace {

/// A step, before it is put into words.
struct Line {
  Term term;
  int depth = 0;
  bool is_return = false;
};

void add_lines(const Listing& listing, const Term& result, int depth, std::vector<Line>& lines) {
  for (const Term& term : listing.lines_of(result)) {
    lines.push_back({term, depth});
    if (is_helper(term)) add_lines(listing, term.parts()[2], depth + 1, lines);
  }
  lines.push_back({result, depth, true});
}

std::vector<Line> all_lines(const Listing& listing) {
  std::vector<Line> lines;
  add_lines(listing, listing.result, 0, lines);
  return lines;
}

/// On one line. The search's own says only where the program comes from.
std::string summary_of(const std::string& docstring) {
  std::vector<std::string> words;
  std::istringstream stream(docstring);
  for (std::string word; stream >> word;) words.push_back(word);
  return docstring.starts_with("Found by ") ? "" : joined(words, " ", " ");
}

Step step_of(const Listing& listing, const Line& line) {
  Wording wording(listing);
  const Term& term = line.term;
  if (line.is_return) {
    const bool is_named = is_helper(term);
    const std::string words = is_named ? wording.mention(term) : wording.definition(term);
    return {"", is_named ? *listing.name_of(term) : code_of(listing, term),
            (line.depth == 0 ? "The output is " : "It gives ") + words + ".", line.depth};
  }
  const std::string& name = *listing.name_of(term);
  if (!is_helper(term)) {
    return {name, code_of(listing, term), "Let `" + name + "` be " + wording.definition(term) + ".",
            line.depth};
  }
  std::vector<std::string> parameters;
  for (const Term& parameter : term.parts()[1].parts()) {
    parameters.push_back(wording.mention(parameter));
  }
  return {name, "",
          "For each " + joined(parameters) + " that is given to `" + name + "`:", line.depth};
}

/// What each call of the helper computes: its argument, the values of `steps`, and its result.
std::string text_of_calls(Listing listing, const Term& helper, std::span<const Line> steps) {
  std::vector<Term> values{helper.parts()[1].parts()[0]};
  for (const Line& step : steps) values.push_back(is_helper(step.term) ? Term(0) : step.term);
  const Term note = Term::call(Term::symbol("_calls.append"), {Term::tuple(std::move(values))});
  const Term result = Term::call(Term::name("first"), {Term::tuple({helper.parts()[2], note})});
  const Term noting = Term::call(helper.parts()[0], {helper.parts()[1], result});
  listing.rewrite([&](const Term& part) { return part == helper ? noting : part; });
  std::string text = plain_text(listing, Term::tuple({listing.result, Term::symbol("_calls")}));
  return text.insert(text.find('\n') + 1, "    _calls = []\n");
}

/// Of the helper at `lines[start]`, in the first call that changes what it gets, if any does.
void trace_helper(const Listing& listing, std::span<const Line> lines, std::size_t start,
                  Runner& runner, const VisitStep& visit) {
  std::vector<std::size_t> positions{start};
  std::vector<Line> steps;
  for (std::size_t n = start + 1; lines[n].depth > 0; ++n) {
    if (lines[n].depth > 1) continue;
    positions.push_back(n);
    steps.push_back(lines[n]);
  }
  const auto program = runner.load(text_of_calls(listing, lines[start].term, steps));
  if (!program) return;
  const lang::Result result = runner.run(*program, 0);
  if (result.failure || !result.value.is_container() || result.value[1].size() == 0) return;
  const lang::Value calls = result.value[1];
  const auto changes = [&](std::size_t n) {
    return lang::to_grid(calls[n][0]) != lang::to_grid(calls[n][steps.size()]);
  };
  std::size_t shown = 0;
  while (shown < calls.size() && !changes(shown)) ++shown;
  const lang::Value call = calls[shown % calls.size()];
  for (std::size_t n = 0; n < positions.size(); ++n) {
    if (n > 0 && is_helper(steps[n - 1].term)) continue;
    visit(positions[n], call[n], runner.language(*program));
  }
}

}  // namespace

std::vector<std::string> Explanation::sentences() const {
  std::vector<std::string> all;
  if (!summary.empty()) all.push_back(summary);
  for (const Step& step : steps) all.push_back(step.sentence);
  return all;
}

Explanation explanation_of(const std::string& source) {
  const std::optional<Listing> listing = read_listing(source);
  Explanation explanation{summary_of(std::string(docstring_of(source))), {}};
  if (!listing) {
    if (explanation.summary.empty())
      explanation.summary = "A program that is best read as it stands.";
    return explanation;
  }
  for (const Line& line : all_lines(*listing)) explanation.steps.push_back(step_of(*listing, line));
  return explanation;
}

void trace(const std::string& source, std::span<const arc::Pair> demos, const arc::Grid& input,
           const VisitStep& visit) {
  const std::optional<Listing> listing = read_listing(source);
  if (!listing) return;
  Runner runner(demos, {&input, 1});
  const std::vector<Line> lines = all_lines(*listing);
  for (std::size_t n = 0; n < lines.size(); ++n) {
    if (lines[n].depth > 0) continue;
    if (is_helper(lines[n].term)) {
      if (!lines[n].is_return) trace_helper(*listing, lines, n, runner, visit);
      continue;
    }
    const auto program = runner.load(plain_text(*listing, lines[n].term));
    if (!program) continue;
    const lang::Result result = runner.run(*program, 0);
    if (result.failure) return;
    if (!result.value.is_function()) visit(n, result.value, runner.language(*program));
  }
}

}  // namespace arcbatt::explain
