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
    if (lines[n].depth > 0 || is_helper(lines[n].term)) continue;
    const auto program = runner.load(plain_text(*listing, lines[n].term));
    if (!program) continue;
    const lang::Result result = runner.run(*program, 0);
    if (result.failure) return;
    if (!result.value.is_function()) visit(n, result.value, runner.language(*program));
  }
}

}  // namespace arcbatt::explain
