#include "search/enumeration/catalogue.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "ops/table.hpp"

namespace arcbatt::search {
namespace {

constexpr std::string_view kCatalogue =
#include "embedded/catalogue.tsv.inc"
    ;

std::vector<std::string> split(std::string_view text, char separator) {
  std::vector<std::string> parts;
  for (std::size_t start = 0; start < text.size();) {
    const std::size_t end = std::min(text.find(separator, start), text.size());
    parts.emplace_back(text.substr(start, end - start));
    start = end + 1;
  }
  return parts;
}

Filling read_filling(const std::string& field) {
  const std::size_t colon = field.rfind(':');
  return {field.substr(0, colon), std::stoi(field.substr(colon + 1)), field.ends_with('*')};
}

/// Puts `J` in the place of the second grid's name.
Second take_second(std::string& text) {
  constexpr std::array<std::pair<std::string_view, Second>, 3> kNames = {
      {{"$input", Second::kInput}, {"$figure", Second::kFigure}, {"$part", Second::kPart}}};
  for (const auto& [name, second] : kNames) {
    const std::size_t start = text.find(name);
    if (start == std::string::npos) continue;
    text.replace(start, name.size(), "J");
    return second;
  }
  return text.find("$shape") == std::string::npos ? Second::kNone : Second::kModel;
}

int effort_of(const std::string& text) {
  int effort = 0;
  for (const ops::Family& family : ops::families()) {
    for (const ops::Operation& extension : family.operations) {
      const std::string_view call =
          extension.signature.substr(0, extension.signature.find('(') + 1);
      if (text.find(call) != std::string::npos) effort += extension.effort;
    }
  }
  return effort;
}

}  // namespace

Catalogue::Catalogue(engine::Engine& engine) : engine_(engine) {
  Fillings fillings;
  std::vector<Draft> drafts;
  for (const std::string& line : split(kCatalogue, '\n')) {
    if (line.empty() || line.starts_with('#')) continue;
    std::vector<std::string> fields = split(line, '\t');
    if (line.starts_with('$')) {
      for (std::size_t n = 1; n < fields.size(); ++n) {
        fillings[fields[0]].push_back(read_filling(fields[n]));
      }
      continue;
    }
    Step step{.bits = std::stoi(fields.at(0)),
              .second = take_second(fields.at(3)),
              .gives_numbers = fields[2] == "numbers",
              .gives_piece = fields[2] == "piece"};
    for (const char letter : fields[1]) step.takes |= 1 << std::string_view("pmfn").find(letter);
    drafts.push_back({std::move(fields[3]), step});
  }
  open_ = fill(std::move(drafts), fillings, whole_);
}

std::vector<Step> Catalogue::steps(const Fillings& of_task) {
  std::vector<Step> steps = whole_;
  fill(open_, of_task, steps);
  return steps;
}

std::vector<Catalogue::Draft> Catalogue::fill(std::vector<Draft> drafts, const Fillings& fillings,
                                              std::vector<Step>& steps) {
  std::vector<Draft> open;
  for (std::size_t next = 0; next < drafts.size(); ++next) {
    Draft draft = std::move(drafts[next]);
    // From the right, since the task's own names stand to the left of the others.
    const std::size_t start = draft.text.rfind('$');
    if (start == std::string::npos) {
      draft.step.formula = &formula(draft.text);
      steps.push_back(draft.step);
      continue;
    }
    const std::size_t length = draft.text.find_first_of("(,)", start) - start;
    const auto choices = fillings.find(std::string_view(draft.text).substr(start, length));
    if (choices == fillings.end()) {
      open.push_back(std::move(draft));
      continue;
    }
    for (const Filling& filling : choices->second) {
      Draft& filled = drafts.emplace_back(draft);
      filled.text.replace(start, length, filling.text);
      filled.step.bits += filling.bits;
      if (filling.needs_colours) filled.step.takes &= ~(1 << static_cast<int>(Sort::kPlain));
    }
  }
  return open;
}

Formula& Catalogue::formula(const std::string& text) {
  const auto [entry, is_new] = formulas_.try_emplace(text);
  if (is_new) entry->second = {text, effort_of(text), {}};
  return entry->second;
}

const engine::Operation& Catalogue::operation(Formula& formula) {
  if (!formula.operation) formula.operation = engine_.compile(formula.text);
  return *formula.operation;
}

}  // namespace arcbatt::search
