#pragma once

#include <utility>

#include "search/objects/actions.hpp"

namespace arcbatt::search::objects {

/// Records what an action draws, object by object, and keeps it if it shows promise.
class ActionTrial {
 public:
  /// A move gains nothing by drawing in the background's colour, but may have each of its colours
  /// painted anew.
  enum class Sort : std::uint8_t { kRemake, kMove };

  /// It tries the actions whose rarity is over `from` and at most `to`.
  ActionTrial(Sort sort, ObjectTable& table, const Goal& goal, double from, double to,
              Budget& budget, Actions& actions)
      : is_move_(sort == Sort::kMove),
        table_(table),
        goal_(goal),
        from_(from),
        to_(to),
        budget_(budget),
        actions_(actions) {}

  [[nodiscard]] ObjectTable& table() const { return table_; }
  [[nodiscard]] const Goal& goal() const { return goal_; }
  /// A rarity is about an action's bits, and more for one that takes long to try.
  [[nodiscard]] bool reaches(double rarity) const { return rarity <= to_ && !budget_.is_spent(); }
  [[nodiscard]] bool is_due(double rarity) const { return rarity > from_ && reaches(rarity); }
  void spend_nanoseconds(std::uint64_t count) {
    work_ += count;
    budget_.spend(work_ / 1000);
    work_ %= 1000;
  }

  /// `draw(grid)` calls `mark` and `next_object` for each object of that demo. With `is_patient`
  /// it goes on to the later demos whatever the first show. Returns whether it shows promise.
  template <class Draw>
  bool run(Draw draw, const Choice* only = nullptr, bool is_patient = false) {
    begin(only);
    bool is_hopeful = true;
    for (grid_ = 0; is_hopeful && grid_ < goal_.demos.size(); ++grid_) {
      begin_demo();
      draw(grid_);
      is_hopeful = (only == nullptr || !has_failure_) && (is_patient || shows_promise(kEarlyShare));
    }
    spend_nanoseconds(60 + 4 * cells_marked_ + 25 * ends_.size());
    return is_hopeful && shows_promise(1);
  }
  /// Adds what has just been run to the actions.
  void keep(Action::Form form, double bits, Action::Drawing drawing);

  /// Returns whether the object may yet be right, in its own colours, in one, or in one for each.
  bool mark(ops::Offset place, Colour colour) {
    ++cells_marked_;
    if (!ops::contains(*layer_, place)) return true;
    const int cell = demo_.first + place.i * layer_->width + place.j;
    const auto [wanted, is_shielded, worth] = goal_.cells[cell];
    if (is_move_ && wanted == demo_.background && wanted != colour && !is_shielded) {
      object_.is_right = object_.is_plain = object_.is_mapped = false;
      return false;
    }
    marks_.push_back({cell, colour});
    if (is_shielded) return true;
    object_.is_right &= wanted == colour;
    object_.is_plain &= object_.colour == ops::kClear || object_.colour == wanted;
    object_.colour = wanted;
    object_.gain += worth;
    // A colour and 1 are stored, so that a fresh table is all 0.
    Colour& known = object_.wanted_for[colour];
    object_.is_mapped &=
        is_move_ && wanted != demo_.background && (known == 0 || known == wanted + 1);
    known = static_cast<Colour>(wanted + 1);
    return object_.is_right || object_.is_plain || object_.is_mapped;
  }
  void next_object();
  /// Marks a pose's cells, as far as there is hope, and goes to the next object.
  void mark(const ops::Pose& pose);

 private:
  /// The first demos need show only this share of the promise that is asked of all.
  static constexpr double kEarlyShare = 0.4;
  struct Tally {
    std::array<Colour, ops::kColours> wanted_for{};
    Colour colour = ops::kClear;
    bool is_right = true;
    bool is_plain = true;
    bool is_mapped = true;
    int gain = 0;
  };

  void begin(const Choice* only);
  void begin_demo();
  [[nodiscard]] bool shows_promise(double share) const;
  void add_parts(const Action& whole);

  bool is_move_;
  ObjectTable& table_;
  const Goal& goal_;
  double from_;
  double to_;
  Budget& budget_;
  Actions& actions_;
  std::uint64_t work_ = 0;

  const Choice* only_ = nullptr;
  std::vector<Mark> marks_;
  std::vector<int> ends_;
  std::uint64_t cells_marked_ = 0;
  std::size_t grid_ = 0;
  Goal::Demo demo_;
  const arc::Grid* layer_ = nullptr;
  Tally object_;
  bool has_failure_ = false;
  int at_stake_ = 0;  ///< In the demos so far.
  int gain_ = 0;
  int own_gain_ = 0;
  int mapped_gain_ = 0;
  std::array<int, ops::kColours> gains_{};
};

// The kinds of action. Each is in the file of its name.
void try_remakes(ActionTrial& trial);
void try_moves(ActionTrial& trial);
void try_models(ActionTrial& trial);

}  // namespace arcbatt::search::objects
