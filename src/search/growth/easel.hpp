#pragma once

// Which strokes could paint what is still wrong in the demos.

#include <map>
#include <vector>

#include "search/growth/conditions.hpp"

namespace arcbatt::search::growth {

struct Prospect {
  ops::Stroke stroke;
  double bits = 0;
  /// The open cells that it could paint, given the right conditions.
  int reach = 0;
  double score = 0;
  std::size_t tool = 0;
};

/// Strokes are found from the top down, so those found later may do as they like on a cell that
/// is *settled*. An *open* cell is changed by the demo and not settled.
class Easel {
 public:
  Easel(const Sheet& sheet, Survey& survey, Meter& meter);

  /// Begins again, with no cell settled. An undercoat may give an open cell a wrong colour.
  void clear(bool is_undercoat = false);
  void settle(const std::vector<int>& painting);
  [[nodiscard]] int open_cells() const { return size_of(open_); }
  [[nodiscard]] bool is_open(int cell) const { return has(open_, cell); }
  /// The colour that the demo's output has at a cell.
  [[nodiscard]] int wanted(int cell) const { return wanted_[cell]; }
  /// The bits that painting one open cell saves.
  [[nodiscard]] double cell_bits() const;

  /// The best `count` of each kind, for each of `turn_sets`, the best first.
  std::vector<Prospect> prospects(int count, const std::vector<ops::Turns>& turn_sets);
  Goal goal_of(const Prospect& prospect);
  /// The colour that each cell gets, or `kNoColour`.
  std::vector<int> painting(const ops::Stroke& stroke, const Conjunction& conjunction);

 private:
  /// The cells where a pen gives a colour, and where it gives the wanted one.
  struct Ink {
    std::vector<std::int8_t> colours;
    CellSet flows;
    CellSet suits;
  };
  /// A stroke from one cell.
  struct Trial {
    int cell = 0;
    int need = 0;  ///< The pen's colour, `kAnyPen` or `kNoPen`.
    int first = 0;
    int last = 0;  ///< Its open cells, in `pool_`.
  };
  /// A brush, with its trials along each step of `kSteps` and then along none.
  struct Tool {
    ops::Stroke stroke;
    double bits = 0;
    std::array<std::vector<Trial>, 9> trials{};
    /// Those that paint an open cell and do no harm.
    std::array<std::vector<Trial>, 9> fruitful{};
  };

  const Ink& ink_of(ops::Probe pen);
  Trial attempt(const ops::Stroke& stroke, int cell, ops::Offset step);
  /// Returns how many open cells its trials paint.
  int try_out(Tool& tool);
  void add_linking_tools();
  int promise(const ops::Stroke& stroke, const Tool& plain);
  void learn_reactions();
  [[nodiscard]] std::vector<ops::Probe> fixed_pens() const;
  void add_dots(ops::Turns turns, std::vector<Prospect>& fixed, std::vector<Prospect>& read);
  void add_strokes(std::size_t number, ops::Probe pen, const std::vector<ops::Turns>& turn_sets,
                   std::vector<Prospect>& list);

  const Sheet& sheet_;
  Survey& survey_;
  Meter& meter_;
  std::vector<int> wanted_;
  std::vector<int> sources_;
  CellSet open_;
  CellSet settled_;
  std::map<ops::Probe, Ink> inks_;
  std::vector<Tool> tools_;
  std::vector<int> pool_;
  std::vector<ops::Tracer> tracers_;
  bool is_undercoat_ = false;
  std::uint64_t work_ = 0;
};

}  // namespace arcbatt::search::growth
