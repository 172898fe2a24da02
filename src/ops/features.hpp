#pragma once

// What programs can say about an object: its features, its partners, and traits made of both.

#include <array>
#include <cstdint>
#include <string_view>
#include <vector>

#include "ops/objects.hpp"

namespace arcbatt::ops {

enum class Feature : std::uint8_t {
#define FEATURE(name, ...) name,
#include "ops/features.def"
#undef FEATURE
  kEnd,
};

enum class Relation : std::uint8_t {
#define RELATION(name, ...) name,
#include "ops/relations.def"
#undef RELATION
  kEnd,
};

/// Ways to make one number of each object from another. They follow the relations, which do too.
enum class Aspect : std::uint8_t {
  kFromHighest = static_cast<int>(Relation::kEnd),
  kFromLowest,
  kFromHighestAlike,
  kFromLowestAlike,
  kSharers,
  kParity,
  kThirds,
  kIsPositive,
  kEnd,
};

/// A feature, and then any relations and aspects to apply in turn. `(SIZE, FROM_HIGHEST)` is 0 for
/// the largest object, and `(COLOUR, NEAREST)` is the colour of the nearest one.
using Trait = std::vector<int>;

template <class... Steps>
Trait trait(Feature feature, Steps... steps) {
  return {static_cast<int>(feature), static_cast<int>(steps)...};
}

/// Only amounts have an order. Codes are equal for like objects in any grid.
enum class Kind : std::uint8_t { kColour, kAmount, kClass, kCode };

/// How the language names a feature, a relation or an aspect.
struct Word {
  std::string_view name;
  int bits = 0;
  std::string_view help;
  Kind kind = Kind::kClass;
};
const Word& word_for(Feature feature);
/// For a relation or an aspect.
const Word& word_for_step(int step);

/// A layer's objects, with their features and partners, each worked out when first asked for.
class Scene {
 public:
  /// With more objects than this, none has a partner.
  static constexpr int kMostRelated = 160;

  Scene(Grid layer, Reading reading);

  [[nodiscard]] const Grid& layer() const { return layer_; }
  [[nodiscard]] const Objects& objects() const { return objects_; }
  [[nodiscard]] int size() const { return objects_.size(); }
  const Object& operator[](int position) const { return objects_[position]; }

  /// A number for each object.
  const std::vector<int>& values(Feature feature) const;
  /// From -1 to 127, so that a program can hold them. Empty for what is not a trait.
  [[nodiscard]] std::vector<int> values(const Trait& trait) const;

  /// For each object, the position of its partner, or `Objects::kNone`.
  const std::vector<int>& partners(Relation relation) const;
  /// The same, where only those marked in `eligible` can be partners.
  [[nodiscard]] std::vector<int> partners(Relation relation,
                                          const std::vector<bool>& eligible) const;
  /// Which objects start at a cell of `mask`. None do if its shape is not the layer's.
  [[nodiscard]] std::vector<bool> marked(const Grid& mask) const;
  /// The layer with only these objects.
  [[nodiscard]] Grid keeping(const std::vector<bool>& chosen) const;

 private:
  [[nodiscard]] std::vector<int> measure(Feature feature) const;
  [[nodiscard]] std::vector<int> apply(int step, const std::vector<int>& numbers) const;
  /// The steps along rows and columns between their nearest cells.
  [[nodiscard]] int distance(int a, int b) const;
  /// Less for a better partner.
  [[nodiscard]] int remoteness(Relation relation, int a, int b) const;

  Grid layer_;
  Objects objects_;
  mutable std::array<std::vector<int>, static_cast<int>(Feature::kEnd)> values_;
  mutable std::array<std::vector<int>, static_cast<int>(Relation::kEnd)> partners_;
  mutable std::array<std::vector<int>, static_cast<int>(Relation::kEnd)> remoteness_;
  mutable std::vector<std::int16_t> distances_;
};

/// Whether `outer` holds all of `inner`, and more.
inline bool is_round(const Box& outer, const Box& inner) {
  return outer != inner && outer.contains(inner.corner()) &&
         outer.contains({inner.bottom(), inner.right()});
}

/// The cells of an object's box that it cuts off from the outside, in the colour 0.
Grid holes_of(const Grid& cut);

}  // namespace arcbatt::ops
