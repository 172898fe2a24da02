#include "learn/conjunctions.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "learn/best.hpp"

namespace arcbatt::learn {
namespace {

constexpr double kLeastLiteralBits = 2;

constexpr std::uint32_t kLeastReach = 512;
/// What two more literals cost at the least.
constexpr double kTwoLiteralsBits = 8;

/// A conjunction that still holds some shunned examples.
struct OpenConjunction {
  std::size_t separation = 0;
  Conjunction conjunction;
  Bits wanted;
  Bits shunned;
  int depth = 0;
  int harm = 0;
};

class ConjunctionBeam {
 public:
  ConjunctionBeam(const ConjunctionSearch& search, std::vector<ExampleSets> separations,
                  Budget& budget)
      : search_(search),
        budget_(budget),
        best_(separations.size(), Best<Conjunction>(search.results)) {
    const Bits split = search.split ? search.matrix->row(*search.split) : Bits();
    for (std::size_t n = 0; n < separations.size(); ++n) {
      auto& [wanted, shunned, bits, depth] = separations[n];
      OpenConjunction whole{n, {.bits = bits}, std::move(wanted), std::move(shunned), depth, 0};
      const int harm = count(whole.shunned);
      const int inside = count_common(whole.shunned, split);
      for (const bool is_negated : {false, true}) {
        if (!search.split || (is_negated ? harm - inside : inside) == harm) continue;
        admit(extended(whole, {*search.split, is_negated}, split));
      }
      admit(std::move(whole));
    }
  }

  std::vector<std::vector<Conjunction>> run() {
    while (!open_.empty() && !budget_.is_spent()) {
      std::vector<OpenConjunction> level = std::exchange(open_, {});
      close(level);
      std::erase_if(level, [&](const OpenConjunction& node) {
        return node.depth == 0 || !may_win(node, kTwoLiteralsBits);
      });
      narrow(level);
    }
    std::vector<std::vector<Conjunction>> results(best_.size());
    for (std::size_t n = 0; n < best_.size(); ++n) {
      for (const auto& entry : best_[n].entries()) results[n].push_back(entry.item);
    }
    return results;
  }

 private:
  [[nodiscard]] double score(int gain, double bits) const { return search_.worth * gain - bits; }
  [[nodiscard]] bool may_win(const OpenConjunction& node, double more_bits) const {
    return best_[node.separation].would_take(
        score(node.conjunction.gain, node.conjunction.bits + more_bits));
  }

  [[nodiscard]] OpenConjunction extended(const OpenConjunction& node, Literal literal,
                                         BitSpan row) const {
    return {node.separation, node.conjunction.with(literal, search_.bits_of(literal)),
            narrowed(node.wanted, row, literal.is_negated),
            narrowed(node.shunned, row, literal.is_negated), std::max(node.depth - 1, 0)};
  }

  void admit(OpenConjunction node) {
    Conjunction& conjunction = node.conjunction;
    conjunction.gain = count(node.wanted);
    node.harm = count(node.shunned);
    if (conjunction.gain == 0 || conjunction.bits > search_.most_bits || !may_win(node, 0)) return;
    if (node.harm == 0)
      return best_[node.separation].add(score(conjunction.gain, conjunction.bits), conjunction);
    open_.push_back(std::move(node));
  }

  /// Seeks a last literal for each.
  void close(const std::vector<OpenConjunction>& level) {
    std::vector<BitMatrix::Query> queries;
    queries.reserve(level.size());
    for (const OpenConjunction& node : level) {
      const std::uint32_t end =
          node.conjunction.size < 2 ? search_.reach : std::max(search_.reach / 4, kLeastReach);
      queries.push_back({node.shunned, node.wanted, end});
    }
    const auto matches = search_.matrix->sift(queries, budget_);
    for (std::size_t n = 0; n < level.size(); ++n) {
      const Conjunction& start = level[n].conjunction;
      Best<Conjunction>& best = best_[level[n].separation];
      for (const auto& [literal, gain] : matches[n]) {
        if (!best.would_take(score(gain, start.bits + kLeastLiteralBits))) continue;
        Conjunction whole = start.with(literal, search_.bits_of(literal));
        whole.gain = gain;
        if (whole.bits <= search_.most_bits) best.add(score(gain, whole.bits), whole);
      }
    }
  }

  /// Adds to each the few literals that lose nothing wanted, and drop the most that is shunned.
  void narrow(const std::vector<OpenConjunction>& level) {
    std::vector<BitMatrix::Query> queries;
    queries.reserve(level.size());
    for (const OpenConjunction& node : level) {
      queries.push_back({node.wanted, node.shunned, std::max(search_.reach / 2, kLeastReach)});
    }
    const auto matches = search_.matrix->sift(queries, budget_);
    for (std::size_t n = 0; n < level.size(); ++n) {
      const OpenConjunction& node = level[n];
      const double all = node.harm + node.conjunction.gain;
      Best<Literal> steps(node.depth + 1);
      for (const auto& [literal, dropped] : matches[n]) {
        if (dropped == node.harm) continue;
        const double progress = 4 * std::log2(all / (all - dropped));
        if (!steps.would_take(progress - kLeastLiteralBits)) continue;
        const Literal keeper{literal.row, !literal.is_negated};
        steps.add(progress - search_.bits_of(keeper), keeper);
      }
      for (const auto& [progress, literal] : steps.entries()) {
        if (node.conjunction.size == 0 && literal.row == search_.split) continue;
        admit(extended(node, literal, search_.matrix->row(literal.row)));
      }
    }
  }

  const ConjunctionSearch& search_;
  Budget& budget_;
  std::vector<Best<Conjunction>> best_;
  std::vector<OpenConjunction> open_;
};

}  // namespace

std::vector<std::vector<Conjunction>> ConjunctionSearch::run(std::vector<ExampleSets> separations,
                                                             Budget& budget) const {
  return ConjunctionBeam(*this, std::move(separations), budget).run();
}

}  // namespace arcbatt::learn
