#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "search/objects/cast.hpp"

namespace arcbatt::search::objects {

/// The cells of all the demos' outputs in one run, and what it is worth to explain each.
struct Goal {
  explicit Goal(const Problem& problem);

  /// A last cell, which no colour matches.
  [[nodiscard]] int impossible() const { return static_cast<int>(colours.size()) - 1; }

  [[nodiscard]] Term erasing(const Term& layer) const;

  const std::vector<arc::Grid>& inputs;
  std::vector<int> firsts;  ///< For each demo.
  std::vector<Colour> colours;
  /// 0 where the input is already right. Each patch of change is worth about the same.
  std::vector<int> worths;
  /// The background of every grid, if it is not always the commonest colour. Otherwise clear.
  Colour ground = ops::kClear;
  std::vector<Colour> backgrounds;  ///< For each demo.
  /// The cells of the colours that never change, behind which what is drawn may lie. `exposed` has
  /// the others, and is the whole input if there are no bits for it.
  std::vector<std::uint8_t> shielded;
  Term exposed;
  double shield_bits = 0;
  bool keeps_foreground = true;
  int total = 0;
  int drawn = 0;  ///< The part of the total that does not turn to background.
};

struct Mark {
  int cell = 0;
  Colour colour = 0;
};

/// Something that each object of a cast can do, and what it then draws in the demos.
struct Action {
  /// Where it draws decides how it is given other colours. Copies of a model can have only one.
  enum class Form : std::uint8_t { kItself, kWithin, kAbroad, kCopies };

  Cast* cast = nullptr;
  Form form = Form::kAbroad;
  double bits = 0;
  Term drawing{};        ///< With `J` for the objects that do it.
  Term in_own_colour{};  ///< The same, where each draws in its own colour.
  /// Where objects get in each other's way, it holds for just these together.
  const Choice* only = nullptr;
  /// If it is a part of another action, that one's drawing where this one shows.
  std::optional<Term> part{};
  int origin = 0;          ///< A number that only an action and its parts share.
  bool has_parts = false;  ///< It explains much only if each of its colours is painted anew.
  bool is_spare = false;   ///< Shorter ones draw the same in the demos.
  std::vector<Mark> marks{};
  std::vector<int> ends{};  ///< Of each object's marks.
};

/// Each adds the actions that explain a fair part of the goal.
void add_stay(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions);
void add_remakes(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions);
void add_lone_moves(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions);
void add_queues(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions);
/// These try only a part of a list that has the likeliest first: of ways to find partners, and of
/// groups of models.
struct Ranks {
  std::size_t first = 0;
  std::size_t end = 0;
};
void add_partnered_moves(Cast& cast, const Goal& goal, Ranks ranks, Meter& meter,
                         std::vector<Action>& actions);
void add_copies(Cast& cast, const Goal& goal, Ranks ranks, Meter& meter,
                std::vector<Action>& actions);

/// Adds the parts of the actions from `first` on, and marks those that are spare.
void tidy_actions(const Goal& goal, std::size_t first, Meter& meter, std::vector<Action>& actions);

}  // namespace arcbatt::search::objects
