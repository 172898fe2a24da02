#pragma once

// What a cell of a layer can tell about its surroundings.

#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "ops/objects.hpp"

namespace arcbatt::ops {

enum class Sense : std::uint8_t {
#define SENSE(enumerator, ...) enumerator,
#include "ops/senses.def"
#undef SENSE
  kEnd,
};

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

/// A bit for each statement that is true of a reading. Bits 0 to 15 say that it is that value.
using Facts = std::uint64_t;
enum Fact : std::uint8_t {
  kIsClear = 16,  ///< Or the number -1.
  kIsOwnColour,
  kIsMainColour,
  kIsOddColour,
  kIsNearestColour,
  kAsOpposite,  ///< Compared with the same sense along the opposite step.
  kOverOpposite,
  kUnderOpposite,
  kAsAcross,
  kOverAcross,
  kIsOdd,
  kIsThird,  ///< And the next two: the remainder by 3.
  kIsGreatest = kIsThird + 3,
  kIsLeast,
  kAtMostZero = 36,  ///< And its neighbours, for the bounds from -4 to 27.
};
constexpr int colour_bit(int colour) { return 1 << (colour == kClear ? kIsClear : colour); }

/// Reads a layer, which must outlive it, and remembers what it has read.
class Senses {
 public:
  using Plane = std::vector<int>;

  explicit Senses(const Grid& layer);

  [[nodiscard]] const Grid& layer() const { return layer_; }
  [[nodiscard]] const Objects& regions() const { return regions_; }
  [[nodiscard]] const Objects& figures() const { return figures_; }
  /// One object for each colour.
  [[nodiscard]] const Objects& colours() const { return colours_; }
  [[nodiscard]] int index(Offset place) const { return place.i * layer_.width + place.j; }
  /// A reading for each cell.
  const Plane& read(Probe probe);
  std::vector<Facts> facts(Probe probe);

 private:
  [[nodiscard]] int colour(Offset place) const { return peek(layer_, place, kNoColour); }
  template <class Read>
  Plane each(Read read) const {
    Plane plane(layer_.cells.size());
    for_each_place(layer_, [&](Offset place) { plane[index(place)] = read(place); });
    return plane;
  }
  template <class Read>
  Plane scan(Offset step, int at_edge, Read read) const;
  template <class Read>
  Plane each_region(Read read) const;
  template <class Read>
  Plane each_figure(Read read) const;

  Plane along(Probe probe);
  [[nodiscard]] Plane sequences(Offset step) const;
  Plane in_sight(Sense sense);
  [[nodiscard]] Plane nearby(Sense sense) const;
  [[nodiscard]] Plane nesting() const;
  Plane nearest_other();
  [[nodiscard]] Plane of_region(Probe probe) const;
  Plane of_figure(Probe probe);
  Plane of_layer(Probe probe);
  [[nodiscard]] Plane squares() const;
  void add_colour_facts(Probe probe, std::vector<Facts>& facts);
  void add_number_facts(Probe probe, std::vector<Facts>& facts);

  const Grid& layer_;
  Census census_;
  Objects regions_;
  Objects figures_;
  Objects colours_;
  Plane figure_of_;
  std::map<Probe, Plane> planes_;
};

}  // namespace arcbatt::ops
