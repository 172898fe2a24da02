#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <vector>

#include "ops/motions.hpp"
#include "search/meter.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search::objects {

using ops::Colour;

constexpr int kMostObjects = 512;
/// Some of a cast's objects.
using Set = std::bitset<kMostObjects>;

struct Choice;

/// A test of one trait or of one relation to a group, and the objects that pass it.
struct Condition {
  enum class Test : std::uint8_t {
    kEqual,
    kUnequal,
    kOver,
    kUnder,
    kHasPartner,
    kHasNone,
    kIsPartner,
    kIsNone
  };

  Set set;
  double bits = 0;
  int trait = 0;  ///< Its position in `usual_traits`, or -1.
  Test test = Test::kEqual;
  int value = 0;  ///< Or the relation.
  const Choice* group = nullptr;
};

/// The objects that meet up to two conditions, or else all the others.
struct Choice {
  Set set;
  double bits = 0;
  const Condition* first = nullptr;
  const Condition* second = nullptr;
  bool is_negated = false;
};

/// A way to give objects partners.
struct Pairs {
  Choice candidates;
  std::vector<int> link;
  double bits = 0;
  /// Partners by rank depend on who looks for one. Otherwise it is null.
  const Choice* seekers = nullptr;
  std::vector<std::vector<int>> partners{};  ///< For each grid.
};

/// A way to give each object a colour: a trait, or a feature of its partner.
struct Ink {
  std::vector<Colour> colours;
  double bits = 0;
  ops::Trait trait;
  const Pairs* pairs = nullptr;
};

/// The objects that one reading of one layer finds in all of a problem's inputs, numbered in one
/// run, the demos' first. What can be said of them is worked out when it is first asked for.
class Cast {
 public:
  Cast(const Problem& problem, Term layer, const std::vector<arc::Grid>& layers,
       ops::Reading reading, double bits, Meter& meter);

  [[nodiscard]] const Term& layer() const { return layer_; }
  [[nodiscard]] ops::Reading reading() const { return reading_; }
  [[nodiscard]] double bits() const { return bits_; }
  [[nodiscard]] const std::vector<ops::Scene>& scenes() const { return scenes_; }
  /// The number of a grid's first object.
  [[nodiscard]] int first(std::size_t grid) const { return firsts_[grid]; }
  [[nodiscard]] int size() const { return firsts_.back(); }
  [[nodiscard]] int in_demos() const { return firsts_[demos_]; }

  [[nodiscard]] const Choice& everyone() const { return everyone_; }
  [[nodiscard]] const Set& tested() const { return tested_; }
  /// How many demos have one of these objects.
  [[nodiscard]] int demos_with(const Set& set) const;
  [[nodiscard]] Choice all_but(const Choice& choice) const;
  [[nodiscard]] std::vector<bool> flags(const Set& set, std::size_t grid) const;

  /// Of a usual trait, for each object.
  const std::vector<int>& values(int trait);
  /// No two have the same objects, and the shortest come first. So it is with the lists below.
  const std::vector<Condition>& conditions();
  /// Plain choices that have objects in every grid.
  const std::vector<Choice>& groups();
  /// The groups that may be what moves. If one holds every object that changes, it is first.
  const std::vector<Choice>& movers();
  const std::vector<Pairs>& pairs();
  const std::vector<Ink>& inks();

  [[nodiscard]] Term term_for(const Choice& choice) const;
  [[nodiscard]] Term term_for(const Ink& ink) const;

 private:
  void add_conditions(int trait, std::vector<Condition>& list);
  const std::vector<Condition>& trait_conditions();
  void add_relations(const Choice& group);
  void add_changing_groups();
  void add_ranked_pairs(const Choice& seekers, std::vector<Pairs>& list);
  [[nodiscard]] Term term_for(const Condition& condition) const;
  [[nodiscard]] bool is_in_every_grid(const Set& set) const;

  Term layer_;
  ops::Reading reading_;
  double bits_;
  std::size_t demos_;
  Meter& meter_;
  std::vector<ops::Scene> scenes_;
  std::vector<int> firsts_;
  std::uint64_t cells_ = 0;
  std::uint64_t couples_ = 0;
  Choice everyone_;
  std::vector<Set> by_grid_;
  Set tested_;
  Set changed_;
  std::vector<std::vector<int>> values_;
  std::vector<Condition> of_traits_;
  std::vector<Condition> conditions_;
  std::vector<Condition> plain_;
  std::vector<Choice> groups_;
  std::vector<Choice> movers_;
  std::vector<Pairs> pairs_;
  std::vector<Ink> inks_;
  bool has_movers_ = false;
};

/// The colour that is plentiful in all inputs and the commonest in most, but not in all. Or clear.
Colour steady_ground(const Problem& problem);

/// The readings of a problem that differ, the likeliest first.
std::deque<Cast> casts_of(const Problem& problem, Meter& meter);

/// The tuple of `words` and then the link's.
Term how_term(std::vector<Term> words, ops::Link link);

}  // namespace arcbatt::search::objects
