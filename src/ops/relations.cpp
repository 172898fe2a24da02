// Finding each object's partner. A relation is a matrix of 16-bit keys, so that the best partner
// among any candidates is a minimum over rows.

#include <cstdint>
#include <functional>

#include "ops/features.hpp"

namespace arcbatt::ops {
namespace {

/// A key's high byte is a remoteness, and its low byte the partner. It is biased, since every
/// processor has a minimum of signed vectors.
constexpr std::int16_t kUnrelated = INT16_MAX;
constexpr int kMostRemote = 2 * (kLongestSide - 1);
static_assert(kMostRemote < 255 && Scene::kMostRelated <= kMostRemote);

/// The steps between two ranges, which is 0 or less if they overlap.
int row_gap(const Box& a, const Box& b) { return std::max(a.top - b.bottom(), b.top - a.bottom()); }
int column_gap(const Box& a, const Box& b) {
  return std::max(a.left - b.right(), b.left - a.right());
}

/// The steps from the object to each cell of the layer.
std::vector<std::int16_t> steps_from(const Object& object, const Grid& layer) {
  const int width = layer.width;
  std::vector<std::int16_t> steps(layer.cells.size(), kMostRemote);
  for (const Offset place : object.places) steps[place.i * width + place.j] = 0;
  const auto relax = [&](int to, int from) {
    steps[to] = std::min(steps[to], static_cast<std::int16_t>(steps[from] + 1));
  };
  const int count = layer.height * width;
  for (int row = object.box.top * width; row <= object.box.bottom() * width; row += width) {
    for (int n = row + 1; n < row + width; ++n) relax(n, n - 1);
    for (int n = row + width - 2; n >= row; --n) relax(n, n + 1);
  }
  for (int row = (object.box.top + 1) * width; row < count; row += width) {
    for (int n = row; n < row + width; ++n) relax(n, n - width);
  }
  for (int row = (object.box.bottom() - 1) * width; row >= 0; row -= width) {
    for (int n = row; n < row + width; ++n) relax(n, n + width);
  }
  return steps;
}

/// Row b marks the objects that touch b.
Flags contacts_of(const Scene& scene) {
  Flags contacts(static_cast<std::size_t>(scene.size()) * scene.size());
  for (int a = 0; a < scene.size(); ++a) {
    for (const Offset place : scene[a].places) {
      for (const Offset step : {Offset{0, 1}, {1, -1}, {1, 0}, {1, 1}}) {
        const int b = scene.objects().owner(place + step);
        if (b != Objects::kNone)
          contacts[a * scene.size() + b] = contacts[b * scene.size() + a] = 1;
      }
    }
  }
  return contacts;
}

/// Calls `use(qualifies)`, where `qualifies(a, b)` says whether b may be the partner of a.
template <class Use>
void with_test_of(const Scene& scene, Relation relation, Use use) {
  const auto by = [&](Feature feature, auto test) {
    const int* const numbers = scene.values(feature).data();
    use([=](int a, int b) { return test(numbers[a], numbers[b]); });
  };
  const auto by_boxes = [&](auto test) {
    use([&](int a, int b) { return test(scene[a].box, scene[b].box); });
  };
  const auto in_row = [](const Box& a, const Box& b) { return row_gap(a, b) <= 0; };
  const auto in_column = [](const Box& a, const Box& b) { return column_gap(a, b) <= 0; };
  switch (relation) {
    case Relation::kUnlike: return by(Feature::kColour, std::not_equal_to());
    case Relation::kLarger: return by(Feature::kSize, std::less());
    case Relation::kSmaller: return by(Feature::kSize, std::greater());
    case Relation::kTouching:
      return use([&, contacts = contacts_of(scene)](int a, int b) {
        return contacts[b * scene.size() + a] != 0;
      });
    case Relation::kEnclosing: return by_boxes([](auto& a, auto& b) { return is_round(b, a); });
    case Relation::kEnclosed: return by_boxes([](auto& a, auto& b) { return is_round(a, b); });
    case Relation::kSameColour: return by(Feature::kColour, std::equal_to());
    case Relation::kSameShape: return by(Feature::kShape, std::equal_to());
    case Relation::kSameForm: return by(Feature::kForm, std::equal_to());
    case Relation::kSameProfile: return by(Feature::kProfile, std::equal_to());
    case Relation::kSameSize: return by(Feature::kSize, std::equal_to());
    case Relation::kSameHoles: return by(Feature::kHoles, std::equal_to());
    case Relation::kSameBox:
      return by_boxes([](auto& a, auto& b) { return a.height == b.height && a.width == b.width; });
    case Relation::kSharedColour:
      return by(Feature::kPalette, [](int a, int b) { return (a & b) != 0; });
    case Relation::kInLine:
      return by_boxes([=](auto& a, auto& b) { return in_row(a, b) || in_column(a, b); });
    case Relation::kInRow: return by_boxes(in_row);
    case Relation::kInColumn: return by_boxes(in_column);
    case Relation::kAbove:
      return by_boxes([=](auto& a, auto& b) { return in_column(a, b) && b.top < a.top; });
    case Relation::kBelow:
      return by_boxes([=](auto& a, auto& b) { return in_column(a, b) && b.bottom() > a.bottom(); });
    case Relation::kLeftward:
      return by_boxes([=](auto& a, auto& b) { return in_row(a, b) && b.left < a.left; });
    case Relation::kRightward:
      return by_boxes([=](auto& a, auto& b) { return in_row(a, b) && b.right() > a.right(); });
    default: return use([](int, int) { return true; });
  }
}

/// For a relation that ranks partners by a feature and not by distance, each object's rank.
std::vector<int> ranks_in(const Scene& scene, Relation relation) {
  const bool is_falling = relation == Relation::kEnclosed || relation == Relation::kLargest;
  if (!is_falling && relation != Relation::kEnclosing && relation != Relation::kSmallest) return {};
  std::vector<int> ranks(scene.size());
  scene.apply(static_cast<int>(is_falling ? Aspect::kFromHighest : Aspect::kFromLowest),
              scene.values(relation == Relation::kEnclosing ? Feature::kArea : Feature::kSize),
              ranks);
  return ranks;
}

}  // namespace

const Scene::Matrix& Scene::distances() const {
  if (!distances_.empty()) return distances_;
  distances_.resize(static_cast<std::size_t>(size()) * stride());
  const auto is_solid = [&](int n) { return objects_[n].size() == objects_[n].box.area(); };
  for (int a = 0; a < size(); ++a) {
    const std::vector<std::int16_t> steps =
        is_solid(a) ? std::vector<std::int16_t>() : steps_from(objects_[a], layer_);
    for (int b = 0; b < size(); ++b) {
      int least = kMostRemote;
      if (is_solid(a)) {
        if (b > a || !is_solid(b)) continue;
        least = std::max(0, row_gap(objects_[a].box, objects_[b].box)) +
                std::max(0, column_gap(objects_[a].box, objects_[b].box));
      } else {
        if (b >= a && !is_solid(b)) continue;
        for (const Offset place : objects_[b].places) {
          least = std::min<int>(least, steps[place.i * layer_.width + place.j]);
        }
      }
      distances_[a * stride() + b] = distances_[b * stride() + a] =
          static_cast<std::int16_t>(least);
    }
  }
  return distances_;
}

Scene::Matrix Scene::rank_partners(Relation relation) const {
  const int count = size(), width = stride();
  const std::vector<int> ranks = ranks_in(*this, relation);
  Matrix keys = ranks.empty() ? distances() : Matrix(static_cast<std::size_t>(count) * width);
  for (int b = 0; b < count; ++b) {
    const int rank = ranks.empty() ? 0 : ranks[b];
    for (std::int16_t& key : std::span(keys).subspan(b * width, width)) {
      const int remoteness = relation == Relation::kFarthest ? kMostRemote - key : key + rank;
      key = static_cast<std::int16_t>(INT16_MIN + remoteness * 256 + b);
    }
    keys[b * width + b] = kUnrelated;
  }
  with_test_of(*this, relation, [&](const auto& qualifies) {
    for (int b = 0; b < count; ++b) {
      std::int16_t* const row = &keys[b * width];
      for (int a = 0; a < count; ++a) row[a] = qualifies(a, b) ? row[a] : kUnrelated;
    }
  });
  return keys;
}

void Scene::find_partners(Relation relation, Chosen eligible, std::span<int> result) const {
  if (size() < 2 || size() > kMostRelated) {
    std::ranges::fill(result, Objects::kNone);
    return;
  }
  Matrix& keys = partner_keys_[static_cast<int>(relation)];
  if (keys.empty()) keys = rank_partners(relation);
  const int count = size(), width = stride();
  for (int first = 0; first < count; first += 8) {
    std::array<std::int16_t, 8> least{};
    least.fill(kUnrelated);
    for (int b = 0; b < count; ++b) {
      if (eligible[b] == 0) continue;
      for (int k = 0; k < 8; ++k) least[k] = std::min(least[k], keys[b * width + first + k]);
    }
    for (int k = 0; k < std::min(8, count - first); ++k) {
      result[first + k] = least[k] == kUnrelated ? Objects::kNone : least[k] & 255;
    }
  }
}

const std::vector<int>& Scene::partners(Relation relation) const {
  std::vector<int>& known = partners_[static_cast<int>(relation)];
  if (known.empty()) {
    known.resize(size());
    find_partners(relation, Flags(size(), 1), known);
  }
  return known;
}

}  // namespace arcbatt::ops
