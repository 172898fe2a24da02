#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "search/candidate.hpp"
#include "search/evolution/variation.hpp"
#include "search/library/entry.hpp"

namespace arcbatt::search::evolution {

/// A program that has no tape. Its descendants read its grids as `J`.
struct Given {
  Term term;
  std::vector<arc::Grid> grids;
  std::uint32_t calls = 0;
  std::uint32_t bits = 0;
  std::uint32_t ticks = 0;  ///< That the interpreter took on one grid, if it made them.
};

/// What a program's place among the parents depends on.
struct Fitness {
  Marks marks;
  int mark = 0;              ///< The mean over the demos, with the differs' share.
  std::uint32_t calls = 0;   ///< Those of its `Given` included.
  std::uint32_t bits = 0;    ///< Likewise.
  std::uint32_t weight = 0;  ///< The bits that count against it.
  std::uint64_t cost = 0;
  std::uint64_t tries = 0;  ///< Children that it, or a parent no worse, has had.
  bool has_given = false;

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
  std::shared_ptr<const Given> given;
  Fitness worth;
  std::uint64_t family = 0;
  bool fits = false;
  bool has_shape = false;
  std::vector<Outcome> outcomes;  ///< By demo.
  std::vector<arc::Grid> grids;   ///< The demos', and then the test inputs'.

  /// With its given in the place of `J`.
  [[nodiscard]] Program whole() const;
};

/// Remembers hashes, with the fewest bits that led to each. New ones push old ones out.
class RecentHashes {
 public:
  explicit RecentHashes(std::size_t slots) : slots_(slots) {}

  [[nodiscard]] bool is_news(std::uint64_t hash, std::uint32_t bits) const {
    const std::uint32_t slot = slots_[hash & (slots_.size() - 1)];
    return slot >> 8 != hash >> 40 || std::min(bits, 255U) < (slot & 255);
  }
  /// Returns whether it was new, or reached in fewer bits.
  bool note(std::uint64_t hash, std::uint32_t bits = 0) {
    if (!is_news(hash, bits)) return false;
    slots_[hash & (slots_.size() - 1)] = (hash >> 40) << 8 | std::min(bits, 255U);
    return true;
  }

  /// For a checkpoint.
  [[nodiscard]] std::vector<std::uint32_t>& slots() { return slots_; }
  [[nodiscard]] const std::vector<std::uint32_t>& slots() const { return slots_; }

 private:
  std::vector<std::uint32_t> slots_;
};

/// The programs that a task has tried, as a Bloom filter. It takes a few new ones for old. It takes
/// no old one for new until it is full and starts again, at first soon, and then after a million.
class TriedPrograms {
 public:
  /// Returns whether it was new.
  bool note(std::uint64_t hash) {
    std::uint64_t& word = words_[hash >> 32 & (words_.size() - 1)];
    const std::uint64_t bits = 1ULL << (hash >> 52 & 63) | 1ULL << (hash >> 58);
    if ((word & bits) == bits) return false;
    word |= bits;
    if (++count_ >= (words_.size() == kWords ? 16 : 4) * words_.size()) {
      words_.assign(kWords, 0);
      count_ = 0;
    }
    return true;
  }

  // For a checkpoint.
  [[nodiscard]] std::vector<std::uint64_t>& words() { return words_; }
  [[nodiscard]] std::uint32_t& count() { return count_; }
  [[nodiscard]] bool is_sound() const {
    return words_.size() == kFirstWords || words_.size() == kWords;
  }

 private:
  static constexpr std::size_t kFirstWords = 1 << 11;
  static constexpr std::size_t kWords = 1 << 16;

  std::vector<std::uint64_t> words_ = std::vector<std::uint64_t>(kFirstWords);
  std::uint32_t count_ = 0;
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
  std::uint64_t generations = 0;  ///< In which it has bred.
  bool has_changed = false;       ///< The shelf or the candidates; the owner clears it.

  TriedPrograms programs;
  RecentHashes probes{1 << 13};
  RecentHashes behaviours{1 << 12};

  /// What a newcomer's priority must exceed.
  [[nodiscard]] int floor() const;
  /// Whether a program would find a place among the members, or on the shelf.
  [[nodiscard]] bool wants(const Fitness& worth) const;
  [[nodiscard]] bool shelves(const Fitness& worth) const;
  /// Those of its likeliest answer, if that fits.
  [[nodiscard]] std::optional<float> bits_of_fit() const;
  /// Whether it has a fit so short that it is hardly worth looking for another.
  [[nodiscard]] bool is_settled() const;

  /// Whether an evolution of `of` could have led to it, as far as safety needs.
  [[nodiscard]] bool is_sound(const arc::Task& of) const;

  /// Keeps the best, but only one of each behaviour and a few of each family.
  void select(std::vector<Member>& newcomers);
};

}  // namespace arcbatt::search::evolution
