#pragma once

// What programs can say about an object: its features, its partners, and traits made of both.

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "ops/objects.hpp"

namespace arcbatt::ops {

/// A feature, and then any relations and aspects to apply in turn. `(SIZE, FROM_HIGHEST)` is 0 for
/// the largest object, and `(COLOUR, NEAREST)` is the colour of the nearest one.
using Trait = std::vector<int>;

template <class... Steps>
Trait trait(Feature feature, Steps... steps) {
  return {static_cast<int>(feature), static_cast<int>(steps)...};
}

/// What a trait's numbers mean. Only amounts have an order. Codes are equal for like objects in any
/// grid.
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

/// As a program sees a trait's number: from -1 to 127.
constexpr int trait_value(int number, Kind kind) {
  // The modulus is a prime of which 2 is a primitive root, so that palettes seldom collide.
  return kind == Kind::kCode ? number % 107 : std::min(number, 127);
}

/// A byte for each object of a scene, which is 1 for those that are chosen.
using Flags = std::vector<std::uint8_t>;
using Chosen = std::span<const std::uint8_t>;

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
  const std::vector<int>& values(Feature feature) const {
    if (values_[static_cast<int>(feature)].empty()) measure(feature);
    return values_[static_cast<int>(feature)];
  }
  /// From -1 to 127, so that a program can hold them. Empty for what is not a trait.
  [[nodiscard]] std::vector<int> values(const Trait& trait) const;

  /// Makes a number for each object from `numbers`, by a relation or an aspect.
  void apply(int step, std::span<const int> numbers, std::span<int> result) const;

  /// For each object, the position of its partner, or `Objects::kNone`.
  const std::vector<int>& partners(Relation relation) const;
  /// The same, where only the `eligible` can be partners.
  void find_partners(Relation relation, Chosen eligible, std::span<int> result) const;
  /// Which objects start at a cell of `mask`. None do if its shape is not the layer's.
  [[nodiscard]] Flags marked(const Grid& mask) const;
  /// The layer with only these objects.
  [[nodiscard]] Grid keeping(Chosen chosen) const;
  /// For each object, the first with its shape and colours, or among very many, some earlier one.
  const std::vector<int>& twins() const;

 private:
  /// A row for each object, of a number for each other.
  using Matrix = std::vector<std::int16_t>;

  void measure(Feature feature) const;
  void measure_surroundings() const;
  /// A matrix's rows are padded to whole vectors.
  [[nodiscard]] int stride() const { return (size() + 7) & ~7; }
  /// The steps along rows and columns between the nearest cells of each two objects.
  const Matrix& distances() const;
  /// In row b, a key for b as each object's partner: the least is the best.
  [[nodiscard]] Matrix rank_partners(Relation relation) const;

  Grid layer_;
  Objects objects_;
  mutable std::array<std::vector<int>, static_cast<int>(Feature::kEnd)> values_;
  mutable std::array<std::vector<int>, static_cast<int>(Relation::kEnd)> partners_;
  mutable std::array<Matrix, static_cast<int>(Relation::kEnd)> partner_keys_;
  mutable Matrix distances_;
  mutable std::vector<int> twins_;
  mutable std::vector<Grid> cuts_;  ///< Of the objects that are their own twins.
};

/// Whether `outer` holds all of `inner`, and more.
inline bool is_round(const Box& outer, const Box& inner) {
  return outer != inner && outer.contains(inner.corner()) &&
         outer.contains({inner.bottom(), inner.right()});
}

/// The cells of an object's box that it cuts off from the outside, in the colour 0.
Grid holes_of(const Grid& cut);

}  // namespace arcbatt::ops
