#pragma once

#include <utility>

#include "search/objects/actions.hpp"

namespace arcbatt::search::objects {

/// Records what an action draws, object by object, and keeps it if it shows promise.
class Trial {
 public:
  /// A move gains nothing by drawing in the background's colour, but may have each of its colours
  /// painted anew.
  enum class Sort : std::uint8_t { kRemake, kMove };

  Trial(Sort sort, Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions)
      : is_move_(sort == Sort::kMove), cast_(cast), goal_(goal), meter_(meter), actions_(actions) {}

  /// Go on to the later demos, even after two without gain.
  void be_patient(bool is_patient) { is_patient_ = is_patient; }

  /// `draw(grid)` calls `mark` and `next_object` for each object of that demo. The result is the
  /// action, for the caller to describe, or null.
  template <class Draw>
  Action* run(Draw draw, const Choice* only = nullptr) {
    begin();
    const std::size_t demos = goal_.firsts.size();
    bool is_hopeful = !meter_.is_spent();
    for (grid_ = 0; is_hopeful && grid_ < demos; ++grid_) {
      draw(grid_);
      is_hopeful = (only == nullptr || !has_failure_) &&
                   (grid_ != 1 || gain_ + mapped_gain_ > 0 || is_patient_);
    }
    meter_.spend(1 + (marks_.size() + 4 * ends_.size()) / 150);
    return is_hopeful && shows_promise() ? keep(only) : nullptr;
  }

  /// Returns whether the object may yet be right, in its own colours, in one, or in one for each.
  bool mark(ops::Offset place, Colour colour) {
    const arc::Grid& layer = cast_.scenes()[grid_].layer();
    if (!ops::contains(layer, place)) return true;
    const int cell = goal_.firsts[grid_] + place.i * layer.width + place.j;
    marks_.push_back({cell, colour});
    if (goal_.shielded[cell] != 0) return true;
    const Colour wanted = goal_.colours[cell];
    object_.is_right &= wanted == colour;
    object_.is_plain &= object_.colour == ops::kClear || object_.colour == wanted;
    object_.colour = wanted;
    object_.gain += goal_.worths[cell];
    // A colour and 1 are stored, so that a fresh table is all 0.
    Colour& known = object_.wanted_for[colour];
    object_.is_mapped &=
        is_move_ && wanted != goal_.backgrounds[grid_] && (known == 0 || known == wanted + 1);
    known = static_cast<Colour>(wanted + 1);
    return object_.is_right || object_.is_plain || object_.is_mapped;
  }
  void next_object();
  /// Marks a pose's cells, as far as there is hope, and goes to the next object.
  void mark(const ops::Pose& pose);

 private:
  struct Tally {
    bool is_right = true;
    bool is_plain = true;
    bool is_mapped = true;
    std::array<Colour, ops::kColours> wanted_for{};
    Colour colour = ops::kClear;
    int gain = 0;
  };

  void begin();
  Action* keep(const Choice* only);
  [[nodiscard]] bool shows_promise() const;

  bool is_move_;
  Cast& cast_;
  const Goal& goal_;
  Meter& meter_;
  std::vector<Action>& actions_;
  std::vector<Mark> marks_;
  std::vector<int> ends_;
  std::size_t grid_ = 0;
  Tally object_;
  bool has_failure_ = false;
  bool is_patient_ = false;
  int gain_ = 0;
  int own_gain_ = 0;
  int mapped_gain_ = 0;
  std::array<int, ops::kColours> gains_{};
};

}  // namespace arcbatt::search::objects
