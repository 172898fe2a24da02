#pragma once

// Which strokes could paint what is still wrong in the demos.

#include <array>
#include <span>
#include <vector>

#include "search/strokes/conditions.hpp"

namespace arcbatt::search::strokes {

constexpr int kAnyPen = -2;
constexpr int kNoPen = -3;
constexpr int kNoWay = 8;

constexpr ops::Offset step_of(int way) { return way == kNoWay ? ops::Offset{} : ops::kSteps[way]; }

/// Whether it paints nothing unless it paints the next cell.
inline bool leaves_by_next_cell(const ops::Stroke& stroke) {
  using ops::Brush, ops::kColours, ops::Reaction;
  return stroke.brush == Brush::kDab || stroke.brush >= Brush::kElbow ||
         (stroke.brush == Brush::kRay && stroke.reactions[kColours - 1] != Reaction::kUnder &&
          stroke.reactions[kColours - 1] != Reaction::kOver);
}

/// A stroke whose conditions are yet to be found.
struct StrokeCandidate {
  ops::Stroke stroke;
  double bits = 0;
  /// The wrong cells that it could paint, given the right conditions.
  int reach = 0;
  double score = 0;
  int pen = 0;
  int tool = -1;  ///< None for a dot.
};

/// What a stroke draws in the demos, once it has its conditions.
struct Painting {
  CellSet covered;
  CellSet spoilt;  ///< Those that get a wrong colour.
};

/// Proposes the next stroke of a decision list. Strokes are found from the top down, so they may do
/// as they like on a cell that is not open, which an earlier one covers.
class StrokeFinder {
 public:
  StrokeFinder(const FigureGround& scene, CellTable& table);

  /// Adds the brushes of at most these bits.
  void deepen(double bits, Budget& budget);
  /// The best `count` of each kind, for each of `turn_sets`, those that reach furthest first.
  std::vector<StrokeCandidate> candidates(const CellSet& open, int count,
                                          std::span<const ops::Turns> turn_sets, Budget& budget);
  /// `candidate` is from the latest call of `candidates`.
  Goal goal_of(const StrokeCandidate& candidate);
  Painting painting(const StrokeCandidate& candidate, const Conjunction& conjunction);
  [[nodiscard]] const CellSet& changed() const { return changed_; }
  /// Charges for the work since it last did so, and returns whether any budget is left.
  bool pay(Budget& budget);

 private:
  /// The eight directions of `kSteps`, and then no direction.
  static constexpr int kWays = 9;

  /// A stroke from one cell.
  struct Trace {
    int cell = 0;
    int need = 0;  ///< The pen's colour, `kAnyPen` or `kNoPen`.
    int first = 0;
    int last = 0;  ///< The wrong cells that it mends, in `pool_`.
  };
  struct Tool {
    ops::Stroke stroke;
    double bits = 0;
    /// For each way, the traces that mend a cell and do no harm.
    std::array<std::vector<Trace>, kWays> fruitful{};
    /// And those from every source, when they are needed.
    std::array<std::vector<Trace>, kWays> all{};
  };

  void set_open(const CellSet& open);
  /// The colours that a pen has at the sources, with clear as the ground's.
  const std::vector<std::int8_t>& colours_of(int pen);
  Trace trace(const ops::Stroke& stroke, int cell, ops::Offset step);
  void trace_all(const ops::Stroke& stroke, int way, std::span<const int> cells,
                 std::vector<Trace>& traces);
  /// Returns how many wrong cells it can mend.
  int try_out(Tool& tool);
  void add_linking_tools(double from, double to);
  int promise(const ops::Stroke& stroke);
  void learn_reactions(Budget& budget);
  [[nodiscard]] double cell_bits() const;
  void add_dots(ops::Turns turns, int count, std::vector<StrokeCandidate>& list);
  void add_strokes(int number, int pen, std::span<const ops::Turns> turn_sets,
                   std::vector<StrokeCandidate>& list);

  const FigureGround& scene_;
  CellTable& table_;
  std::vector<ops::Tracer> tracers_;
  std::vector<std::int8_t> wanted_;  ///< In the demos' outputs.
  CellSet changed_;
  std::vector<int> sources_;
  /// For each step, the sources and their next cells, which are -1 unless clear.
  std::array<std::vector<std::pair<int, int>>, kWays - 1> exits_;
  std::vector<std::vector<std::int8_t>> pen_colours_;
  std::vector<Tool> tools_;
  double depth_ = 0;
  bool has_reactions_ = false;

  CellSet open_;
  CellSet wrong_;  ///< The open cells that change.
  bool has_wrong_ground_ = false;
  /// For each way, the sources from which a stroke that paints its next cell could be of use.
  std::array<std::vector<int>, kWays> starts_;
  /// Those, and the sources whose next cell is not clear.
  std::array<std::vector<int>, kWays> inner_starts_;
  std::vector<int> pool_;
  std::vector<Trace> shared_;
  std::uint64_t work_ = 0;
};

}  // namespace arcbatt::search::strokes
