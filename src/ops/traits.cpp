// The traits made from features, and choosing objects by them.

#include <utility>

#include "ops/features.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

constexpr int kFeatures = static_cast<int>(Feature::kEnd);
constexpr int kRelations = static_cast<int>(Relation::kEnd);
constexpr int kTraitSteps = static_cast<int>(Aspect::kEnd);
constexpr std::size_t kLongestTrait = 4;

constexpr std::array<Word, kFeatures> kFeatureWords = {{
#define FEATURE(name, constant, kind, bits, help) {#constant, bits, help, Kind::kind},
#include "kernels/ops/features.def"
#undef FEATURE
}};

constexpr std::array<Word, kTraitSteps> kStepWords = {{
#define RELATION(name, constant, bits, help) {#constant, bits, help},
#include "kernels/ops/relations.def"
#undef RELATION
    {"FROM_HIGHEST", 1, "How many different values are higher."},
    {"FROM_LOWEST", 2, "How many different values are lower."},
    {"FROM_HIGHEST_ALIKE", 4, "The same as FROM_HIGHEST, among the objects of its colour."},
    {"FROM_LOWEST_ALIKE", 4, "The same as FROM_LOWEST, among the objects of its colour."},
    {"SHARERS", 2, "How many objects have the same value, with this one."},
    {"MODULO_TWO", 4, "The remainder from halving the value."},
    {"MODULO_THREE", 7, "The remainder from dividing it by three."},
    {"IS_POSITIVE", 1, "1 if the value is above 0."},
}};

/// Visits each run of objects that have one `key`, in ascending order of key.
template <class Key, class Visit>
void for_each_run(int count, Key key, Visit visit) {
  thread_local std::vector<std::pair<std::int64_t, int>> order;
  order.resize(count);
  for (int n = 0; n < count; ++n) order[n] = {key(n), n};
  std::ranges::sort(order, {}, &std::pair<std::int64_t, int>::first);
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && order[end].first == order[first].first) ++end;
    visit(std::span(order).subspan(first, end - first));
  }
}

/// How many different numbers of the same group lie beyond each.
void find_ranks(std::span<const int> numbers, std::span<const int> groups, int sign,
                std::span<int> result) {
  const auto group_of = [&](int n) -> std::int64_t { return groups.empty() ? 0 : groups[n]; };
  std::int64_t group = -1;
  int rank = 0;
  for_each_run(
      static_cast<int>(numbers.size()),
      [&](int n) { return (group_of(n) << 32) + std::int64_t{sign} * numbers[n]; },
      [&](const auto& run) {
        rank = group_of(run[0].second) == group ? rank + 1 : 0;
        group = group_of(run[0].second);
        for (const auto& [key, n] : run) result[n] = rank;
      });
}

template <class Test>
Grid chosen_by(const Grid& layer, Reading reading, const Trait& trait, Test test) {
  const Scene scene(layer, reading);
  const std::vector<int> values = scene.values(trait);
  if (std::ssize(values) != scene.size()) return {};
  Flags chosen(values.size());
  std::transform(values.begin(), values.end(), chosen.begin(), test);
  return scene.keeping(chosen);
}

Grid having(const Grid& layer, Reading reading, const Trait& trait, int value) {
  return chosen_by(layer, reading, trait, [=](int own) { return own == value; });
}
Grid lacking(const Grid& layer, Reading reading, const Trait& trait, int value) {
  return chosen_by(layer, reading, trait, [=](int own) { return own != value; });
}
Grid having_over(const Grid& layer, Reading reading, const Trait& trait, int value) {
  return chosen_by(layer, reading, trait, [=](int own) { return own > value; });
}
Grid having_under(const Grid& layer, Reading reading, const Trait& trait, int value) {
  return chosen_by(layer, reading, trait, [=](int own) { return own < value; });
}

template <class Choose>
Grid coloured_by(const Grid& layer, Reading reading, const Trait& trait, Choose choose) {
  const Scene scene(layer, reading);
  const std::vector<int> values = scene.values(trait);
  if (std::ssize(values) != scene.size()) return {};
  Grid result = blank_like(layer);
  for (int n = 0; n < scene.size(); ++n) {
    const int colour = choose(values[n]);
    if (colour < 0 || colour >= kColours) continue;
    for (const Offset place : scene[n].places) at(result, place) = static_cast<Colour>(colour);
  }
  return result;
}

Grid colour_as(const Grid& layer, Reading reading, const Trait& trait) {
  return coloured_by(layer, reading, trait, [](int value) { return value; });
}

Grid colour_by(const Grid& layer, Reading reading, const Trait& trait, const Numbers& table) {
  if (table.width != 2) return {};
  return coloured_by(layer, reading, trait, [&](int value) {
    for (int row = 0; row < table.height; ++row) {
      if (at(table, {row, 0}) == value) return at(table, {row, 1});
    }
    return kClear;
  });
}

}  // namespace

const Word& word_for(Feature feature) { return kFeatureWords[static_cast<int>(feature)]; }
const Word& word_for_step(int step) { return kStepWords[step]; }

Scene::Scene(Grid layer, Reading reading) : layer_(std::move(layer)), objects_(layer_, reading) {}

std::vector<int> Scene::values(const Trait& trait) const {
  if (trait.empty() || trait.size() > kLongestTrait) return {};
  if (trait[0] < 0 || trait[0] >= kFeatures) return {};
  std::vector<int> numbers = values(static_cast<Feature>(trait[0]));
  Kind kind = kFeatureWords[trait[0]].kind;
  for (const int step : std::span(trait).subspan(1)) {
    if (step < 0 || step >= kTraitSteps) return {};
    apply(step, std::vector(numbers), numbers);
    if (step >= kRelations) kind = Kind::kAmount;
  }
  for (int& number : numbers) number = trait_value(number, kind);
  return numbers;
}

void Scene::apply(int step, std::span<const int> numbers, std::span<int> result) const {
  const auto each = [&](std::span<const int> from, auto function) {
    std::ranges::transform(from, result.begin(), function);
  };
  switch (static_cast<Aspect>(step)) {
    case Aspect::kFromHighest: return find_ranks(numbers, {}, -1, result);
    case Aspect::kFromLowest: return find_ranks(numbers, {}, 1, result);
    case Aspect::kFromHighestAlike:
      return find_ranks(numbers, values(Feature::kColour), -1, result);
    case Aspect::kFromLowestAlike: return find_ranks(numbers, values(Feature::kColour), 1, result);
    case Aspect::kSharers:
      return for_each_run(
          size(), [&](int n) { return numbers[n]; },
          [&](const auto& run) {
            for (const auto& [key, n] : run) result[n] = static_cast<int>(run.size());
          });
    case Aspect::kParity: return each(numbers, [](int number) { return number % 2; });
    case Aspect::kThirds: return each(numbers, [](int number) { return number % 3; });
    case Aspect::kIsPositive: return each(numbers, [](int number) { return number > 0 ? 1 : 0; });
    default:
      return each(partners(static_cast<Relation>(step)),
                  [&](int partner) { return partner < 0 ? -1 : numbers[partner]; });
  }
}

Flags Scene::marked(const Grid& mask) const {
  Flags result(size());
  if (!same_shape(mask, layer_)) return result;
  for (int n = 0; n < size(); ++n) result[n] = at(mask, objects_[n].places[0]) != kClear;
  return result;
}

Grid Scene::keeping(Chosen chosen) const {
  Grid result = blank_like(layer_);
  for (int n = 0; n < size(); ++n) {
    if (!chosen[n]) continue;
    for (const Offset place : objects_[n].places) at(result, place) = at(layer_, place);
  }
  return result;
}

Family traits_family() {
  Family family{
      "Objects by their traits",
      {
          operation<having>("having(layer, reading, trait, value)", 12,
                            "The objects whose trait has this value. A trait is a tuple: a "
                            "feature, and then up to three relations or aspects to apply to it.",
                            "chosen_objects: each {reading} of {layer} {trait:is}",
                            {{6, "pm", "having(I, $objects, ($amount, $end), 0)"},
                             {7, "pm", "having(I, $objects, ($class,), 1)"},
                             {8, "f", "having(I, BY_SIDES, (SIZE, $end), 0)"},
                             {8, "f", "having(I, BY_SIDES, ($class,), 1)"}}),
          operation<lacking>("lacking(layer, reading, trait, value)", 12,
                             "The objects whose trait has any other value.",
                             "chosen_objects: each {reading} of {layer} {trait:is_not}",
                             {{8, "pm", "lacking(I, $objects, ($class,), 1)"},
                              {8, "pm", "lacking(I, $objects, (SIZE, $end), 0)"}}),
          operation<having_over>("having_over(layer, reading, trait, value)", 12,
                                 "The objects whose trait is higher.",
                                 "chosen_objects: each {reading} of {layer} {trait:is_over}"),
          operation<having_under>("having_under(layer, reading, trait, value)", 12,
                                  "The objects whose trait is lower.",
                                  "chosen_objects: each {reading} of {layer} {trait:is_under}"),
          operation<colour_as>(
              "colour_as(layer, reading, trait)", 12,
              "Each object in the colour that its trait is, if that is one.",
              "coloured_objects: each {reading} of {layer}, coloured by its {trait:trait}, taken "
              "as a colour's number",
              {{8, "m", "colour_as(I, $objects, ($hue,))"},
               {6, "pm", "colour_as(I, $objects, ($count,))", Step::kNumbers},
               {9, "f", "colour_as(I, $groups, (COLOUR_COUNT,))", Step::kNumbers}}),
          operation<colour_by>("colour_by(layer, reading, trait, table)", 12,
                               "Each object in the colour that the table's rows of (value, "
                               "colour) give its trait, or else clear.",
                               "coloured_objects: each {reading} of {layer}, coloured by its "
                               "{trait:trait}: {table:trait_table}; any other is left out"),
      }};
  for (int n = 0; n < kFeatures; ++n) {
    family.constants.push_back({kFeatureWords[n].name, n, kFeatureWords[n].help});
  }
  for (int n = 0; n < kTraitSteps; ++n) {
    family.constants.push_back({kStepWords[n].name, n, kStepWords[n].help});
  }
  return family;
}

}  // namespace arcbatt::ops
