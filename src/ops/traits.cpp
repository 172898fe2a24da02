// Relations between objects, the traits made from features, and choosing objects by them.

#include <utility>

#include "ops/features.hpp"
#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

constexpr int kFeatures = static_cast<int>(Feature::kEnd);
constexpr int kRelations = static_cast<int>(Relation::kEnd);
constexpr int kTraitSteps = static_cast<int>(Aspect::kEnd);
constexpr std::size_t kLongestTrait = 4;
constexpr int kLargestValue = 127;
constexpr int kUnrelated = 1 << 20;
constexpr std::int16_t kFar = 2 * kLongestSide;

constexpr std::array<Word, kFeatures> kFeatureWords = {{
#define FEATURE(name, constant, kind, bits, help) {#constant, bits, help, Kind::kind},
#include "ops/features.def"
#undef FEATURE
}};

constexpr std::array<Word, kTraitSteps> kStepWords = {{
#define RELATION(name, constant, bits, help) {#constant, bits, help},
#include "ops/relations.def"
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

/// The steps between two ranges, which is 0 or less if they overlap.
int row_gap(const Box& a, const Box& b) { return std::max(a.top - b.bottom(), b.top - a.bottom()); }
int column_gap(const Box& a, const Box& b) {
  return std::max(a.left - b.right(), b.left - a.right());
}

/// The steps from the object to each cell of the layer.
std::vector<std::int16_t> steps_from(const Object& object, const Grid& layer) {
  const int width = layer.width;
  std::vector<std::int16_t> steps(layer.cells.size(), kFar);
  for (const Offset place : object.places) steps[place.i * width + place.j] = 0;
  const auto relax = [&](int to, int from) {
    steps[to] = std::min(steps[to], static_cast<std::int16_t>(steps[from] + 1));
  };
  const int count = layer.height * width;
  for (int row = 0; row < count; row += width) {
    for (int n = row + 1; n < row + width; ++n) relax(n, n - 1);
    for (int n = row + width - 2; n >= row; --n) relax(n, n + 1);
  }
  for (int n = width; n < count; ++n) relax(n, n - width);
  for (int n = count - width - 1; n >= 0; --n) relax(n, n + width);
  return steps;
}

bool touches(const Scene& scene, int a, int b) {
  return std::ranges::any_of(scene[a].places, [&](Offset place) {
    return std::ranges::any_of(
        kSteps, [&](Offset step) { return scene.objects().owner(place + step) == b; });
  });
}

bool qualifies(const Scene& scene, Relation relation, int a, int b) {
  const Box& own = scene[a].box;
  const Box& other = scene[b].box;
  const auto same = [&](Feature f) { return scene.values(f)[a] == scene.values(f)[b]; };
  switch (relation) {
    case Relation::kUnlike: return !same(Feature::kColour);
    case Relation::kLarger: return scene[b].size() > scene[a].size();
    case Relation::kSmaller: return scene[b].size() < scene[a].size();
    case Relation::kTouching:
      return row_gap(own, other) <= 1 && column_gap(own, other) <= 1 && touches(scene, a, b);
    case Relation::kEnclosing: return is_round(other, own);
    case Relation::kEnclosed: return is_round(own, other);
    case Relation::kSameColour: return same(Feature::kColour);
    case Relation::kSameShape: return same(Feature::kShape);
    case Relation::kSameForm: return same(Feature::kForm);
    case Relation::kSameProfile: return same(Feature::kProfile);
    case Relation::kSameSize: return same(Feature::kSize);
    case Relation::kSameHoles: return same(Feature::kHoles);
    case Relation::kSameBox: return own.height == other.height && own.width == other.width;
    case Relation::kSharedColour:
      return (scene.values(Feature::kPalette)[a] & scene.values(Feature::kPalette)[b]) != 0;
    case Relation::kInLine: return row_gap(own, other) <= 0 || column_gap(own, other) <= 0;
    case Relation::kInRow: return row_gap(own, other) <= 0;
    case Relation::kInColumn: return column_gap(own, other) <= 0;
    case Relation::kAbove: return column_gap(own, other) <= 0 && other.top < own.top;
    case Relation::kBelow: return column_gap(own, other) <= 0 && other.bottom() > own.bottom();
    case Relation::kLeftward: return row_gap(own, other) <= 0 && other.left < own.left;
    case Relation::kRightward: return row_gap(own, other) <= 0 && other.right() > own.right();
    default: return true;
  }
}

/// How many different numbers of the same group lie beyond each.
std::vector<int> ranks(const std::vector<int>& numbers, const std::vector<int>* groups, int sign) {
  const auto key = [&](std::size_t n) {
    return std::pair(groups != nullptr ? (*groups)[n] : 0, sign * numbers[n]);
  };
  std::vector<std::pair<int, int>> keys(numbers.size());
  for (std::size_t n = 0; n < keys.size(); ++n) keys[n] = key(n);
  std::sort(keys.begin(), keys.end());
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  std::vector<int> result(numbers.size());
  for (std::size_t n = 0; n < result.size(); ++n) {
    const auto place = std::lower_bound(keys.begin(), keys.end(), key(n));
    const auto first =
        std::partition_point(keys.begin(), place, [&](auto k) { return k.first < place->first; });
    result[n] = static_cast<int>(place - first);
  }
  return result;
}

template <class Test>
Grid chosen_by(const Grid& layer, Reading reading, const Trait& trait, Test test) {
  const Scene scene(layer, reading);
  const std::vector<int> values = scene.values(trait);
  if (std::ssize(values) != scene.size()) return {};
  std::vector<bool> chosen(values.size());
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

const std::vector<int>& Scene::values(Feature feature) const {
  std::vector<int>& known = values_[static_cast<int>(feature)];
  if (known.empty()) known = measure(feature);
  return known;
}

std::vector<int> Scene::values(const Trait& trait) const {
  if (trait.empty() || trait.size() > kLongestTrait) return {};
  if (trait[0] < 0 || trait[0] >= kFeatures) return {};
  std::vector<int> numbers = values(static_cast<Feature>(trait[0]));
  bool is_code = kFeatureWords[trait[0]].kind == Kind::kCode;
  for (const int step : std::span(trait).subspan(1)) {
    if (step < 0 || step >= kTraitSteps) return {};
    numbers = apply(step, numbers);
    is_code = is_code && step < kRelations;
  }
  // The modulus is a prime of which 2 is a primitive root, so that palettes seldom collide.
  constexpr int kCodes = 107;
  for (int& number : numbers) number = is_code ? number % kCodes : std::min(number, kLargestValue);
  return numbers;
}

std::vector<int> Scene::apply(int step, const std::vector<int>& numbers) const {
  std::vector<int> result = numbers;
  const auto change = [&](auto function) {
    for (int& number : result) number = function(number);
    return result;
  };
  switch (static_cast<Aspect>(step)) {
    case Aspect::kFromHighest: return ranks(numbers, nullptr, -1);
    case Aspect::kFromLowest: return ranks(numbers, nullptr, 1);
    case Aspect::kFromHighestAlike: return ranks(numbers, &values(Feature::kColour), -1);
    case Aspect::kFromLowestAlike: return ranks(numbers, &values(Feature::kColour), 1);
    case Aspect::kSharers: {
      std::vector<int> sorted = numbers;
      std::sort(sorted.begin(), sorted.end());
      return change([&](int number) {
        const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), number);
        return static_cast<int>(last - first);
      });
    }
    case Aspect::kParity: return change([](int number) { return number % 2; });
    case Aspect::kThirds: return change([](int number) { return number % 3; });
    case Aspect::kIsPositive: return change([](int number) { return number > 0 ? 1 : 0; });
    default:
      result = partners(static_cast<Relation>(step));
      return change([&](int partner) { return partner < 0 ? -1 : numbers[partner]; });
  }
}

int Scene::distance(int a, int b) const {
  const auto is_solid = [&](int n) { return objects_[n].size() == objects_[n].box.area(); };
  if (is_solid(a) && is_solid(b)) {
    return std::max(0, row_gap(objects_[a].box, objects_[b].box)) +
           std::max(0, column_gap(objects_[a].box, objects_[b].box));
  }
  if (is_solid(a)) std::swap(a, b);
  const int count = size();
  if (distances_.empty()) distances_.assign(static_cast<std::size_t>(count) * count, kFar);
  if (distances_[a * count + a] != 0) {
    const std::vector<std::int16_t> steps = steps_from(objects_[a], layer_);
    for (int other = 0; other < count; ++other) {
      std::int16_t& least = distances_[a * count + other];
      for (const Offset place : objects_[other].places) {
        least = std::min(least, steps[place.i * layer_.width + place.j]);
      }
    }
  }
  return distances_[a * count + b];
}

int Scene::remoteness(Relation relation, int a, int b) const {
  constexpr int kAllCells = kLongestSide * kLongestSide;
  if (a == b || !qualifies(*this, relation, a, b)) return kUnrelated;
  switch (relation) {
    case Relation::kEnclosing: return objects_[b].box.area();
    case Relation::kEnclosed:
    case Relation::kLargest: return kAllCells - objects_[b].size();
    case Relation::kSmallest: return objects_[b].size();
    case Relation::kFarthest: return kFar - distance(a, b);
    default: return distance(a, b);
  }
}

std::vector<int> Scene::partners(Relation relation, const std::vector<bool>& eligible) const {
  std::vector<int> result(size(), Objects::kNone);
  if (size() > kMostRelated) return result;
  const int count = size();
  std::vector<int>& known = remoteness_[static_cast<int>(relation)];
  known.resize(static_cast<std::size_t>(count) * count);
  std::vector<int> least(count, kUnrelated);
  for (int b = 0; b < count; ++b) {
    if (!eligible[b]) continue;
    int* const row = &known[b * count];
    if (row[b] != kUnrelated) {
      for (int a = 0; a < count; ++a) row[a] = remoteness(relation, a, b);
    }
    for (int a = 0; a < count; ++a) {
      result[a] = row[a] < least[a] ? b : result[a];
      least[a] = std::min(least[a], row[a]);
    }
  }
  return result;
}

const std::vector<int>& Scene::partners(Relation relation) const {
  std::vector<int>& known = partners_[static_cast<int>(relation)];
  if (known.empty()) known = partners(relation, std::vector<bool>(size(), true));
  return known;
}

std::vector<bool> Scene::marked(const Grid& mask) const {
  std::vector<bool> result(size());
  if (!same_shape(mask, layer_)) return result;
  for (int n = 0; n < size(); ++n) result[n] = at(mask, objects_[n].places[0]) != kClear;
  return result;
}

Grid Scene::keeping(const std::vector<bool>& chosen) const {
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
                            "feature, and then up to three relations or aspects to apply to it."),
          operation<lacking>("lacking(layer, reading, trait, value)", 12,
                             "The objects whose trait has any other value."),
          operation<having_over>("having_over(layer, reading, trait, value)", 12,
                                 "The objects whose trait is higher."),
          operation<having_under>("having_under(layer, reading, trait, value)", 12,
                                  "The objects whose trait is lower."),
          operation<colour_as>("colour_as(layer, reading, trait)", 12,
                               "Each object in the colour that its trait is, if that is one."),
          operation<colour_by>("colour_by(layer, reading, trait, table)", 12,
                               "Each object in the colour that the table's rows of (value, "
                               "colour) give its trait, or else clear."),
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
