#pragma once

#include <cstdint>
#include <deque>
#include <span>
#include <vector>

#include "base/budget.hpp"
#include "base/seen.hpp"
#include "ops/motions.hpp"
#include "search/objects/object_set.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search::objects {

using ops::Colour;

/// A test of one trait, or of one relation to a group.
struct Condition {
  enum class Test : std::uint8_t {
    kEqual,
    kUnequal,
    kOver,
    kUnder,
    kHasPartner,
    kHasNone,
    kIsPartner,
    kIsNone,
    kAlways,
  };

  Test test = Test::kAlways;
  int trait = -1;  ///< Its position in `usual_traits`.
  int value = 0;   ///< Or the relation.
  int group = -1;  ///< Its position in `groups`.

  [[nodiscard]] bool is_some() const { return test != Test::kAlways; }
};

/// The objects that meet up to two conditions, or else all the others.
struct Choice {
  ObjectSet set;
  double bits = 0;
  Condition first{};
  Condition second{};
  bool is_negated = false;
};

/// A way to give each object a partner, such as the nearest of a group.
struct Pairs {
  Choice candidates;
  std::vector<int> link;
  double bits = 0;
  /// Partners by rank depend on who looks for one. Otherwise it is null.
  const Choice* seekers = nullptr;
  /// How late to try them. A plain relation to a group costs more bits than a rare one to
  /// everyone, but is as likely.
  double rarity = 0;
  std::vector<int> partners{};  ///< For each object, a position in its own grid.
};

/// A number for each object: a trait, or a feature of its partner.
struct Column {
  std::vector<std::int8_t> values;
  double bits = 0;
  int trait = 0;  ///< Its position in `usual_traits`, or with `pairs` the feature.
  const Pairs* pairs = nullptr;
};

/// The objects that one reading of one layer finds in all of a problem's inputs, numbered in one
/// sequence, the demos' first. What can be said of them is worked out when it is first asked for,
/// and only as far as the table's depth: about the bits of the longest trait.
class ObjectTable {
 public:
  ObjectTable(const Problem& problem, Term layer, const std::vector<arc::Grid>& layers,
              ops::Reading reading, double bits, Budget& budget);

  [[nodiscard]] const Term& layer() const { return layer_; }
  [[nodiscard]] ops::Reading reading() const { return reading_; }
  [[nodiscard]] bool has_mixed_objects() const {
    using ops::Reading;
    return reading_ > Reading::kCorners && reading_ != Reading::kByColour &&
           reading_ != Reading::kCells;
  }
  [[nodiscard]] double bits() const { return bits_; }
  [[nodiscard]] const std::vector<ops::Scene>& scenes() const { return scenes_; }
  /// The number of a grid's first object.
  [[nodiscard]] int first(std::size_t grid) const { return firsts_[grid]; }
  [[nodiscard]] int size() const { return firsts_.back(); }
  [[nodiscard]] int in_demos() const { return firsts_[demos_]; }
  /// One grid's part of something that has an item for each object.
  template <class Items>
  [[nodiscard]] auto in_grid(Items& items, std::size_t grid) const {
    return std::span(items).subspan(first(grid), scenes_[grid].size());
  }

  [[nodiscard]] double depth() const { return depth_; }
  /// For a search to this depth. A rare reading, or one with many objects, gets less.
  void deepen(double depth);

  [[nodiscard]] const Choice& everyone() const { return everyone_; }
  [[nodiscard]] const ObjectSet& tested() const { return tested_; }
  /// How many demos have one of these objects.
  [[nodiscard]] int demos_with(const ObjectSet& set) const;
  [[nodiscard]] Choice all_but(const Choice& choice) const;
  [[nodiscard]] ops::Flags flags(const ObjectSet& set) const;

  /// The distinct traits.
  const std::deque<Column>& traits();
  /// The distinct ways to give each object a colour.
  const std::deque<Column>& inks();
  /// The choices that have a single condition.
  const std::vector<Choice>& conditions();
  /// Plain choices that have objects in every grid, the shortest first.
  const std::vector<Choice>& groups();
  /// The groups that may be what moves. If one holds every object that changes, it is first.
  const std::vector<Choice>& movers();
  /// The distinct ways to give partners, the likeliest first, and then null.
  const Pairs* pairs(std::size_t position);

  [[nodiscard]] Term term_for(const Choice& choice) const;
  [[nodiscard]] Term ink_term(const Column& ink) const;

 private:
  /// Those of a usual trait, before they are cut to a byte.
  std::span<const int> numbers(int trait);
  Column column_of(int trait);
  template <class Add>
  void for_each_test(const Column& column, Add add) const;
  void add_condition(const Choice& choice);
  void add_relation(int group, ops::Relation relation, double bits);
  void add_changing_groups();
  void list_pairs();
  void list_ranked_pairs(const Choice& seekers);
  /// Returns false when there are no more.
  bool try_next_pairs();
  void add_inks(const Pairs& pairs);
  void add_ink(Column ink);
  [[nodiscard]] Term term_for(const Condition& condition) const;
  [[nodiscard]] bool is_in_every_grid(const ObjectSet& set) const;

  Term layer_;
  ops::Reading reading_;
  double bits_;
  std::size_t demos_;
  Budget& budget_;
  std::vector<ops::Scene> scenes_;
  std::vector<int> firsts_;
  std::uint64_t cells_ = 0;    ///< Of the objects.
  std::uint64_t couples_ = 0;  ///< Pairs of objects that share a grid.
  double depth_ = 0;
  Choice everyone_;
  std::vector<ObjectSet> by_grid_;
  ObjectSet tested_;
  ObjectSet changed_;

  /// The hashes of what the lists below hold, each with its least bits.
  Seen seen_;
  std::vector<std::vector<int>> numbers_;
  /// For each usual trait so far, whether an earlier one has its numbers.
  std::vector<bool> is_repeat_;
  std::deque<Column> traits_;
  std::deque<Column> inks_;
  std::size_t inked_traits_ = 0;
  std::size_t inked_pairs_ = 0;
  std::vector<Choice> conditions_;
  std::size_t tested_traits_ = 0;
  double relation_bits_ = 0;

  std::vector<Choice> groups_;
  std::vector<Choice> movers_;
  bool has_movers_ = false;
  /// Pairs that are yet to be tried.
  struct Link {
    double rarity = 0;
    double bits = 0;
    std::array<int, 3> words{};
    const Choice* group = nullptr;  ///< The candidates of a relation, or the seekers by rank.
    bool is_by_rank = false;
    bool seeks_others = false;
  };
  /// The likeliest last.
  std::vector<Link> links_;
  std::deque<Pairs> pairs_;
  bool has_listed_pairs_ = false;
};

/// The tuple of `words` and then the link's.
Term how_term(std::vector<Term> words, ops::Link link);

}  // namespace arcbatt::search::objects
