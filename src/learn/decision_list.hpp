#pragma once

// Sequential covering: rules are stacked from the top down, so that each is right on every example
// that no earlier one covers, until the default is right on the rest.

#include <array>
#include <concepts>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "base/budget.hpp"
#include "base/seen.hpp"
#include "learn/bits.hpp"

namespace arcbatt::learn {

/// Rules in order of precedence, over a default. The first that covers an example decides it.
template <class Rule>
struct DecisionList {
  std::uint32_t base = 0;  ///< The default, as its domain numbers them.
  std::vector<Rule> rules;
  Bits open;  ///< The examples under no rule.
  double bits = 0;
};

/// A rule that can go under those of a list.
template <class Rule>
struct Extension {
  Rule rule;
  Bits covered;
  double bits = 0;
};

/// What a user of `CoverSearch` supplies: how to extend a list, and what to do with a complete one.
template <class Domain>
concept CoverDomain = requires(Domain domain, const DecisionList<typename Domain::Rule>& list,
                               Budget& budget) {
  /// A longer list is of no use.
  { domain.most_bits() } -> std::convertible_to<double>;
  /// The likeliest next rules, of at most so many bits.
  {
    domain.extensions(list, 1.0, budget)
    } -> std::same_as<std::vector<Extension<typename Domain::Rule>>>;
  /// A guess at what the rest of the list will cost, which is 0 just when it is complete.
  { domain.bits_to_go(list) } -> std::convertible_to<double>;
  domain.accept(list, budget);
};

/// A best-first search for short decision lists, with a queue for each length.
template <CoverDomain Domain>
class CoverSearch {
 public:
  using List = DecisionList<typename Domain::Rule>;

  explicit CoverSearch(Domain& domain) : domain_(domain) {}

  /// Gives the domain each complete list that it finds. It extends the best waiting list of each
  /// length in turn, so it goes deep first and then wide, and can stop at any time. It does
  /// that at most `width` times.
  void run(std::vector<List> starts, Budget& budget, int width = INT32_MAX) {
    waiting_ = {};
    seen_ = {};
    for (List& start : starts) admit(std::move(start), budget);
    for (bool is_busy = true; is_busy && width-- > 0;) {
      is_busy = false;
      for (auto& queue : waiting_) {
        if (queue.empty()) continue;
        if (budget.is_spent()) return;
        is_busy = true;
        extend(queue.extract(queue.begin()).mapped(), budget);
      }
    }
  }

  /// Over all runs, the nearest misses: of one rule, and of more.
  [[nodiscard]] std::vector<List> nearest() const {
    std::vector<List> lists;
    for (const Miss& miss : nearest_) {
      if (miss.list) lists.push_back(*miss.list);
    }
    return lists;
  }

 private:
  static constexpr std::size_t kMostRules = 10;
  static constexpr std::size_t kMostWaiting = 256;
  static constexpr std::size_t kMostSeen = 20000;
  static constexpr double kLeastRuleBits = 6;

  struct Miss {
    double rank = 0;
    std::optional<List> list;
  };

  void extend(const List& list, Budget& budget) {
    const double room = domain_.most_bits() - list.bits;
    if (room < kLeastRuleBits) return;
    for (auto& [rule, covered, bits] : domain_.extensions(list, room, budget)) {
      List next{list.base, list.rules, narrowed(list.open, covered, true), list.bits + bits};
      next.rules.push_back(std::move(rule));
      admit(std::move(next), budget);
    }
  }

  void admit(List list, Budget& budget) {
    budget.spend(1);
    if (list.bits >= domain_.most_bits()) return;
    const double to_go = domain_.bits_to_go(list);
    if (to_go == 0) return domain_.accept(list, budget);
    const double rank = list.bits + to_go;
    Miss& miss = nearest_[list.rules.size() > 1 ? 1 : 0];
    if (!list.rules.empty() && (!miss.list || rank + to_go < miss.rank))
      miss = {rank + to_go, list};
    if (list.rules.size() == kMostRules) return;
    auto& queue = waiting_[list.rules.size()];
    if (queue.size() == kMostWaiting && rank >= queue.rbegin()->first) return;
    if (seen_.size() == kMostSeen) seen_ = {};
    if (!seen_.improves(hash_of(list.open, list.base), list.bits)) return;
    queue.emplace(rank, std::move(list));
    if (queue.size() > kMostWaiting) queue.erase(std::prev(queue.end()));
  }

  Domain& domain_;
  std::array<std::multimap<double, List>, kMostRules> waiting_;  ///< By how many rules they have.
  /// By base and open examples, the fewest bits of a list so far. Longer ones are duplicates.
  Seen seen_;
  std::array<Miss, 2> nearest_;
};

}  // namespace arcbatt::learn
