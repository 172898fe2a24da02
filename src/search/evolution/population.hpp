#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "search/candidate.hpp"
#include "search/evolution/variation.hpp"
#include "search/library/entry.hpp"

namespace arcbatt::search::evolution {

/// A program that only the interpreter can run. Its descendants read its grids as `kGiven`.
struct InterpretedParent {
  Genome genome;
  std::vector<arc::Grid> grids;
  std::uint64_t hash = 0;
  std::uint32_t ticks = 0;  ///< On one grid, as `Tally` counts them.
  bool can_change = false;  ///< It reads `S` only through facts.
};

/// What a program's place among the parents depends on.
struct Fitness {
  Marks marks;
  int mark = 0;              ///< The mean over the demos, with the differs' share.
  std::uint32_t steps = 0;   ///< Those of its `InterpretedParent` included.
  std::uint32_t weight = 0;  ///< The steps that count against it.
  std::uint64_t cost = 0;
  std::uint64_t tries = 0;  ///< Children that it, or a parent no worse, has had.

  [[nodiscard]] int merit() const;
  /// It sinks with every try, so that a dead end gives way to what is newer.
  [[nodiscard]] int priority() const;
};

/// A program in a population, with its results on the task.
struct Member {
  struct Outcome {
    int mark = 0;
    std::uint64_t fingerprint = 0;
  };

  Strain strain;
  std::shared_ptr<const InterpretedParent> given;
  Fitness worth;
  std::uint64_t family = 0;
  bool fits = false;
  bool has_shape = false;
  std::vector<Outcome> outcomes;  ///< By demo.
  std::vector<arc::Grid> grids;   ///< The demos', and then the test inputs'.
};

/// Remembers hashes, with the fewest steps that led to each. New ones push old ones out.
class RecentHashes {
 public:
  explicit RecentHashes(int bits) : slots_(std::size_t{1} << bits) {}

  [[nodiscard]] bool is_news(std::uint64_t hash, std::uint32_t steps) const {
    const std::uint32_t slot = slots_[hash & (slots_.size() - 1)];
    return slot >> 8 != hash >> 40 || std::min(steps, 255U) < (slot & 255);
  }
  /// Returns whether it was new, or reached in fewer steps.
  bool note(std::uint64_t hash, std::uint32_t steps = 0) {
    if (!is_news(hash, steps)) return false;
    slots_[hash & (slots_.size() - 1)] = (hash >> 40) << 8 | std::min(steps, 255U);
    return true;
  }

  /// For an archive.
  [[nodiscard]] std::vector<std::uint32_t>& slots() { return slots_; }
  [[nodiscard]] const std::vector<std::uint32_t>& slots() const { return slots_; }

 private:
  std::vector<std::uint32_t> slots_;
};

/// One task's evolution. It owes nothing to the other tasks but the programs that it is handed.
struct Population {
  static constexpr std::size_t kCapacity = 64;

  std::uint32_t task = 0;
  Random random;
  std::vector<Member> members;  ///< The highest priority first.
  Shelf shelf;
  Candidates candidates;
  std::uint64_t evaluations = 0;
  bool has_changed = false;  ///< The shelf or the candidates; the owner clears it.

  RecentHashes programs{16};
  RecentHashes probes{13};
  RecentHashes behaviours{12};

  /// What a newcomer's priority must exceed.
  [[nodiscard]] int floor() const;
  /// Whether a program would find a place among the members, or on the shelf.
  [[nodiscard]] bool wants(const Fitness& worth) const;
  [[nodiscard]] bool shelves(const Fitness& worth) const;
  /// Whether it has a fit so short that it is hardly worth looking for another.
  [[nodiscard]] bool is_settled() const;

  /// Keeps the best, but only one of each behaviour and a few of each family.
  void select(std::vector<Member>& newcomers);
};

}  // namespace arcbatt::search::evolution
