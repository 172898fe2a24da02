#pragma once

// What a cell of a layer can tell about its surroundings.

#include <cstdint>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "ops/layers.hpp"
#include "ops/objects.hpp"

namespace arcbatt::ops {

enum class Sense : std::uint8_t {
#define SENSE(enumerator, ...) enumerator,
#include "ops/senses.def"
#undef SENSE
  kEnd,
};

/// A sense's line of senses.def.
struct SenseInfo {
  /// One colour, a set of them as `colour_bit`s, or a number.
  enum Gives : std::uint8_t { kHue, kHues, kNumber };
  /// The steps that are worth trying.
  enum Steps : std::uint8_t { kNone, kFour, kEight, kNear };

  std::string_view name;
  Gives gives;
  Steps steps;
  int bits;
  std::string_view help;
};
const SenseInfo& info_of(Sense sense);

/// A sense in a direction: one feature of a cell.
struct Probe {
  Sense sense = Sense::kColour;
  Offset step{};

  auto operator<=>(const Probe&) const = default;  // NOLINT(modernize-use-nullptr)
};
inline Probe turned(Probe probe, int turn) { return {probe.sense, turned(probe.step, turn, 1, 1)}; }

/// The colour beyond the edge, and where a sense finds no single colour.
constexpr int kNoColour = 15;
constexpr int or_none(Colour colour) { return colour == kClear ? kNoColour : colour; }

/// A reading as a table holds it.
constexpr int as_byte(int reading) { return std::clamp(reading, -128, 127); }

/// For a colour, `kNoColour` or clear, which is -1 and so the last.
constexpr int kClearBit = 16;
constexpr int colour_bit(int colour) { return 1 << std::min<unsigned>(colour, kClearBit); }

/// Reads a layer, which must outlive it, and remembers what it has read.
class Senses {
 public:
  using Plane = std::vector<int>;

  explicit Senses(const Grid& layer) : layer_(layer), census_(layer) {}

  [[nodiscard]] const Grid& layer() const { return layer_; }
  [[nodiscard]] const Census& census() const { return census_; }
  [[nodiscard]] const Objects& regions() const {
    if (!regions_) regions_.emplace(flatten(layer_, kColours - 1), Reading::kSides);
    return *regions_;
  }
  [[nodiscard]] const Objects& figures() const {
    if (!figures_) figures_.emplace(layer_, Reading::kMixedCorners);
    return *figures_;
  }
  /// One object for each colour.
  [[nodiscard]] const Objects& colours() const {
    if (!colours_) colours_.emplace(layer_, Reading::kByColour);
    return *colours_;
  }
  [[nodiscard]] int index(Offset place) const { return place.i * layer_.width + place.j; }
  /// A reading for each cell.
  const Plane& read(Probe probe);

 private:
  [[nodiscard]] int colour(Offset place) const { return peek(layer_, place, kNoColour); }
  template <class Read>
  Plane each(Read read) const {
    Plane plane(layer_.cells.size());
    int* next = plane.data();
    for_each_place(layer_, [&](Offset place) { *next++ = read(place); });
    return plane;
  }
  /// `read` has the cell's index.
  template <class Read>
  Plane each_index(Read read) const {
    Plane plane(layer_.cells.size());
    int* const out = plane.data();
    for (std::size_t n = 0; n < plane.size(); ++n) out[n] = read(n);
    return plane;
  }
  template <class Read>
  Plane scan(Offset step, int at_edge, Read read) const;
  template <class Read>
  Plane each_region(Read read) const;
  template <class Read>
  Plane each_figure(Read read);
  /// For each cell, the figure that it belongs to or takes.
  const Plane& figure_of();
  /// The colours a step away.
  [[nodiscard]] Plane shifted(Offset step) const;

  Plane along(Probe probe);
  [[nodiscard]] Plane sequences(Offset step) const;
  Plane in_sight(Sense sense);
  Plane nearby(Sense sense);
  [[nodiscard]] Plane nesting() const;
  Plane nearest_other();
  [[nodiscard]] Plane of_region(Probe probe) const;
  Plane of_figure(Probe probe);
  Plane of_layer(Probe probe);
  [[nodiscard]] Plane squares() const;

  const Grid& layer_;
  Census census_;
  mutable std::optional<Objects> regions_;
  mutable std::optional<Objects> figures_;
  mutable std::optional<Objects> colours_;
  Plane figure_of_;
  /// By the sense and the step.
  std::map<int, Plane> planes_;
};

}  // namespace arcbatt::ops
