#pragma once

// Painting from the cells that meet conditions.

#include <array>
#include <cstdint>
#include <map>
#include <string_view>
#include <vector>

#include "ops/facts.hpp"

namespace arcbatt::ops {

/// What a stroke covers. All but `kDot` start only from cells that are not clear.
enum class Brush : std::uint8_t {
  kDot,
  kDab,
  kRay,
  kFlood,
  kFigure,
  kBox,
  kCopy,
  kSpacedCopy,
  kFold,
  kElbow,
  kPath,
  kEnd
};

/// What a ray does on meeting a colour or the edge.
enum class Reaction : std::uint8_t {
  kHalt,
  kUnder,
  kOver,
  kBounce,
  kTurnLeft,
  kTurnRight,
  kFork,
  kDodgeLeft,
  kDodgeRight,
  kDodgeBoth,
  kUnderDyed,
  kBounceDyed,
  kLand,
  kBounceAcross,
  kEnd,
};

/// The turns under which a stroke and its conditions are tried.
enum class Turns : std::uint8_t { kUpright, kAll, kSideways, kMirrored, kEnd };
constexpr bool includes(Turns turns, int turn) {
  if (turns == Turns::kSideways) return turn == kNoTurn || turn == kVmirror;
  if (turns == Turns::kMirrored) return !swaps_sides(turn);
  return turns == Turns::kAll || turn == kNoTurn;
}

/// A test of a cell: whether a `Fact` holds of what the probe reads there.
struct Condition {
  Probe probe;
  int fact = 0;
  bool holds = true;

  bool operator==(const Condition&) const = default;
};

/// What `paint_where` draws from each cell that meets its conditions.
struct Stroke {
  Brush brush = Brush::kDot;
  Turns turns = Turns::kUpright;
  Offset step{};
  /// The colour is what `pen` reads or, if its sense is `kEnd`, the `i` of its step.
  Probe pen{};
  /// By the colour met, with the edge at `kNoColour`.
  std::array<Reaction, kNoColour + 1> reactions{};
  /// The colour that an elbow or a path leads to. Clear stands for that of its start.
  int goal = kClear;
};

/// A cell that a stroke covers, and the colour that a ray has picked up by then, or `kNoColour`.
struct PaintedCell {
  Offset place;
  int dye = kNoColour;
};

/// Works out what strokes cover on one layer.
class Tracer {
 public:
  explicit Tracer(const Senses& senses) : senses_(senses), layer_(senses.layer()) {}

  /// The stroke from `start`, along `step` in place of its own. It lasts until the next call.
  const std::vector<PaintedCell>& trace(const Stroke& stroke, Offset start, Offset step);

 private:
  void dab(Offset place);
  void trace_figure(Brush brush, Offset start, Offset step);
  /// The cells that a stroke from `start` may lead to.
  const std::vector<Offset>& goals(int colour, Offset start);
  void trace_elbow(int goal, Offset start, Offset step);
  void trace_path(int goal, Offset start, Offset step);

  const Senses& senses_;
  const Grid& layer_;
  std::vector<PaintedCell> dabs_;
  std::vector<Offset> goals_;
  /// The moves to the nearest of some goals, by the number of ways to move.
  std::map<std::pair<int, std::vector<Offset>>, Senses::Plane> distances_;
};

/// A value, and the name that the language has for it, if any.
struct Token {
  int value = 0;
  std::string_view name{};
};
Token token_of(Turns turns);
/// As `paint_where` takes them.
std::vector<Token> tokens_of(const Stroke& stroke);
std::vector<Token> tokens_of(const Condition& condition);

}  // namespace arcbatt::ops
