#pragma once

#include <cstdint>
#include <vector>

#include "ops/panel_keys.hpp"
#include "ops/recipes.hpp"

// What the primitives of `panel_recipes_family` read from a sheet, for the rules that fit them.

namespace arcbatt::ops {

enum class PileKey : std::uint8_t { kNone, kCoverage, kInks, kColourCount, kInkSet, kPair, kEnd };

/// The cells at one place of equal panels.
struct Pile {
  Roles roles{};
  std::array<int, static_cast<int>(PileKey::kEnd)> keys{};
};

Pile pile_at(const Panels& panels, Offset place);
/// What a panel's own cell in `summarise_panels` may be.
Roles panel_roles(const Panels& panels, int panel);

/// Where `redraw_panels` takes a second picture from, for each panel.
class PanelSources {
 public:
  /// The last of them are the first panels, by number.
  static constexpr int kNamed = 19;
  static constexpr int kCount = kNamed + 9;
  static constexpr int kSlots = 4;

  explicit PanelSources(const Panels& panels);

  /// Calls `visit(place, slot, roles)` for the cells of one panel while it returns true. It is
  /// false if that stopped it, or if the turned source has another shape.
  template <class Visit>
  bool each_cell(int panel, int source, int turn, Visit visit) const {
    const Grid& own = panels_.grids[panel];
    const Source& other = sources_[source_for(panel, source)];
    const int height = swaps_sides(turn) ? other.grid.width : other.grid.height;
    if (height != own.height || other.grid.cells.size() != own.cells.size()) return false;
    Roles roles = roles_[panel];
    roles[3] = other.ink;
    roles[7] = other.ground;
    const int back = inverse_turn(turn);
    for (int i = 0; i < own.height; ++i) {
      for (int j = 0; j < own.width; ++j) {
        roles[0] = at(own, {i, j});
        roles[1] = at(other.grid, turned({i, j}, back, own.height, own.width));
        const int slot =
            2 * int{roles[0] != panels_.grounds[panel]} + int{roles[1] != other.ground};
        if (!visit(Offset{i, j}, slot, roles)) return false;
      }
    }
    return true;
  }

 private:
  struct Source {
    Grid grid;
    Colour ground = 0;
    Colour ink = 0;
  };

  [[nodiscard]] int source_for(int panel, int source) const;
  void add_source(Grid grid, Colour ground);
  void add_union(const Box& among);

  const Panels& panels_;
  std::vector<Roles> roles_;
  /// The panels; the majority; and the unions of all, of each row and of each column.
  std::vector<Source> sources_;
  int fullest_ = 0;
  int most_colourful_ = 0;
  int odd_one_ = 0;
};

}  // namespace arcbatt::ops
