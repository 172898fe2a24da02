#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <vector>

#include "search/objects/goal.hpp"
#include "search/objects/object_table.hpp"

namespace arcbatt::search::objects {

/// A cell that an action draws, numbered as in `Goal::cells`.
struct Mark {
  int cell = 0;
  Colour colour = 0;
};

/// Something that each object of a table can do, and what it then draws in the demos.
struct Action {
  /// Where it draws decides how it is given other colours. Copies of a model can have only one.
  enum class Form : std::uint8_t { kItself, kWithin, kAbroad, kCopies };
  /// Gives the drawing of a layer of objects. With `in_own_colour`, each draws in its own colour.
  using Drawing = std::function<Term(const Term& objects, bool in_own_colour)>;

  ObjectTable* table = nullptr;
  Form form = Form::kAbroad;
  double bits = 0;
  Drawing drawing{};
  /// Where objects get in each other's way, it holds for just these together.
  const Choice* only = nullptr;
  /// If it is a part of another action, the pattern that takes it from that one's drawing, with a
  /// colour for its second hole.
  const char* part = nullptr;
  Colour part_colour = 0;
  int origin = 0;  ///< A number that only an action and its parts share.
  std::vector<Mark> marks{};
  std::vector<int> ends{};  ///< Of each object's marks.
};

/// The actions that explain a fair part of a goal.
struct Actions {
  std::deque<Action> list;
  /// The drawings' hashes, so that at most two actions are kept for each.
  Seen seen;
};

/// Adds a table's actions whose rarity is over `from`, up to the table's depth.
void add_actions(ObjectTable& table, const Goal& goal, double from, Budget& budget,
                 Actions& actions);

}  // namespace arcbatt::search::objects
