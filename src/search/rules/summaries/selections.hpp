#pragma once

// What a summary can be made of: selections of objects, and the numbers and colours that describe
// them. It grows in rounds, those of fewest bits first.

#include <cstdint>
#include <deque>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "base/seen.hpp"
#include "ops/assembly.hpp"
#include "ops/scores.hpp"
#include "search/rules/rules.hpp"

namespace arcbatt::search::summaries {

using arc::Grid;
/// A list of numbers for each input.
using Lists = std::vector<std::vector<int>>;

std::uint64_t hash_of_grids(const std::vector<Grid>& grids);

template <class Words, class Choice>
Term name_in(const Words& words, Choice choice) {
  return Term::name(words[static_cast<int>(choice)].name);
}

/// A layer of each input.
struct Layers {
  Term term;
  double bits = 0;
  std::vector<Grid> grids;  ///< None until it is first needed.
};

/// A way to score objects: by a trait, or else by their tie to marks.
struct Measure {
  ops::Trait trait;
  ops::Tie tie = ops::Tie::kEnd;
  Layers* marks = nullptr;
  ops::Kind kind = ops::Kind::kAmount;
  double bits = 0;
};

/// A measure's scores for the objects of one source.
struct MeasuredScores {
  const Measure* measure = nullptr;
  Lists scores;
};

/// The objects of a layer in one reading.
struct Source {
  Layers* layers = nullptr;
  ops::Reading reading = ops::Reading::kWhole;
  double bits = 0;
  std::vector<ops::Scene> scenes{};
  std::vector<std::vector<std::uint64_t>> keys{};  ///< For each object, the sum of its cells' keys.
  std::deque<MeasuredScores> gauges{};             ///< No two are equal.
  std::size_t measured = 0;
  std::unordered_set<std::uint64_t> seen_scores{};

  [[nodiscard]] Term scores_term(const MeasuredScores& gauge) const;
};

/// Some of a source's objects: all, or those of its parent that pass one more test.
struct Selection {
  enum class Test : std::uint8_t { kAll, kSieve, kEqual, kUnequal, kFirst };

  Source* source = nullptr;
  const Selection* parent = nullptr;
  const MeasuredScores* gauge = nullptr;
  Test test = Test::kAll;
  int value = 0;  ///< The sieve, or the score to compare with.
  double bits = 0;
  std::uint64_t key = 0;
  Lists members{};
  std::size_t fewest = 0;  ///< Of members in one input.
  std::size_t most = 0;
  std::size_t gauges_sifted = 0;
  std::size_t gauges_summed = 0;

  [[nodiscard]] int depth() const { return parent == nullptr ? 0 : 1 + parent->depth(); }
  /// The layer with only these objects.
  [[nodiscard]] Term term() const;
  [[nodiscard]] std::vector<int> scores(const MeasuredScores& by, std::size_t input) const;
};

/// A number or a colour for each input.
struct Quantity {
  std::vector<int> values;
  double bits = 0;
  const char* text = nullptr;  ///< Its expression, unless it is a sum over a selection.
  const Selection* selection = nullptr;
  const MeasuredScores* gauge = nullptr;
  ops::Sum sum = ops::Sum::kCount;

  [[nodiscard]] Term term() const;
};

/// Every distinct selection and quantity found so far.
class Catalogue {
 public:
  Catalogue(const Problem& problem, Budget& budget);

  /// Adds what has about `bits` or fewer.
  void grow(double bits);

  [[nodiscard]] const std::deque<Selection>& selections() const { return selections_; }
  [[nodiscard]] const std::vector<Quantity>& quantities(ops::Kind kind) const {
    return quantities_[static_cast<int>(kind)];
  }
  /// The source's gauge at `position`, if it has one of `bits` or fewer.
  const MeasuredScores* gauge(Source& source, std::size_t position, double bits);

 private:
  void list_sources();
  void list_measures();
  Layers& add_layers(const Term& term, double bits);
  const std::vector<Grid>& grids_of(Layers& layers);

  void open(Source& source);
  void sift(const Selection& parent, const MeasuredScores& gauge);
  void offer(Selection selection);
  void admit(Selection selection);
  void sum(const Selection& selection, const MeasuredScores& gauge);
  void add(Quantity quantity, ops::Kind kind);

  const Problem& problem_;
  Budget& budget_;
  std::vector<int> shared_colours_;
  std::deque<Layers> layers_;
  std::deque<Source> sources_;
  std::vector<Measure> measures_;
  std::vector<Selection> waiting_;
  std::deque<Selection> selections_;
  std::unordered_map<std::uint64_t, double> fewest_bits_;
  std::array<std::vector<Quantity>, 4> quantities_;
  std::unordered_map<std::uint64_t, std::size_t> quantity_positions_;
};

}  // namespace arcbatt::search::summaries
