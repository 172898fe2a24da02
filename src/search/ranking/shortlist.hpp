#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "base/budget.hpp"
#include "search/candidate.hpp"
#include "search/observer.hpp"
#include "search/origin.hpp"
#include "search/problem.hpp"
#include "search/term.hpp"

namespace arcbatt::search {

/// The shortest program that one unit has found for each of a few dozen answers, and who else
/// agreed with it. The learned ranking chooses among them at the end.
class Shortlist {
 public:
  /// It starts with the `earlier` candidates. The task and the observer must outlive it.
  Shortlist(const Problem& task, const Candidates& earlier, Stages stages,
            Observer* observer = nullptr);

  /// For a part of a task, of which only the shortest program is wanted.
  explicit Shortlist(const Problem& part) : task_(part), margin_(0) {}

  /// `candidate` has no source yet. `whole` is its program, and `term` that of the last view.
  void offer(Candidate candidate, const Term& term, const Term& whole, Finder finder,
             const Route& route, Budget& budget);

  /// A program of more bits than this would hardly become one of the two answers.
  [[nodiscard]] double bits_to_beat() const;

  struct Fit {
    Term term;
    double bits = 0;
    std::uint32_t finders = 0;  ///< A bit for each `Finder` that gave its answers.
  };
  [[nodiscard]] std::optional<Fit> shortest_fit() const;

  /// The likeliest few, with their sources. `searched` is the budget that found them.
  [[nodiscard]] Candidates ranked(std::uint64_t searched, Budget& budget) const;

 private:
  struct Entry {
    Candidate candidate;
    double oddness = 0;  ///< The part of its bits that is for implausible answers.
    /// None for an earlier candidate that has not been found again.
    std::optional<Term> term{};
    Finder finder = Finder::battery;
    Route route{};
    /// Of the programs that gave these answers and miss only a cell or two of one demo: the fewest
    /// bits, and a bit for each `Finder`.
    float slip_bits = 400;
    std::uint32_t slip_finders = 0;
    // Of all the fits that gave these answers:
    std::uint32_t finders = 0;  ///< A bit for each `Finder`.
    std::uint32_t views = 0;    ///< A bit for each `ViewKind`.
    std::vector<std::uint64_t> programs{};
    /// The fewest bits that each finder needed.
    std::array<float, kFinderNames.size()> least_bits{};
  };

  void note_support(Entry& entry, const Candidate& candidate, std::uint64_t key, Finder finder,
                    const Route& route) const;
  /// About how many cells of the demos it gets wrong.
  [[nodiscard]] std::size_t cells_missed(const Candidate& candidate) const;
  [[nodiscard]] bool has_room_for(const Candidate& candidate) const;
  void restore_order();
  [[nodiscard]] learn::Features features_of(const Entry& entry, std::uint64_t searched) const;

  const Problem& task_;
  /// A rival that is this much longer than the shortest fit is hardly ever the right one.
  double margin_ = 25;
  bool is_learned_ = false;
  Observer* observer_ = nullptr;
  std::vector<Entry> entries_;  ///< By `prior_doubt`.
};

}  // namespace arcbatt::search
