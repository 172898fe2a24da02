#include "search/strokes/conditions.hpp"

#include <bit>
#include <cmath>
#include <cstring>

#include <span>
#include <utility>

#include "base/also_avx2.hpp"

namespace arcbatt::search::strokes {
namespace {

using namespace ops;
using Bits = std::uint64_t;

using Column = CellTable::Column;
constexpr std::size_t kFactsAtOnce = CellTable::kFactsAtOnce;
using Four = Bits __attribute__((vector_size(kFactsAtOnce * sizeof(Bits))));

constexpr std::size_t kMostConditions = 4;

const float* n_log_n() {
  static const std::vector<float> table = [] {
    std::vector<float> numbers(2 * FigureGround::kMostCells + 1);
    for (int n = 1; n < std::ssize(numbers); ++n) numbers[n] = static_cast<float>(n * std::log2(n));
    return numbers;
  }();
  return table.data();
}

/// The cells of one word under one turn. They are sorted by word.
struct Slice {
  Bits cells;
  int word;
  std::int16_t turn;
  bool ends_word;
};
/// A column's words under each turn.
using Rows = std::array<const Bits*, kTurns>;
/// For each fact, the cells where it holds under some turn, and then those where it does not.
using Counts = std::array<int, 2 * kFactCount>;

ARCBATT_ALSO_AVX2 void count_facts(std::span<const Slice> slices, const Rows& rows,
                                   std::size_t facts, Counts& counts) {
  for (std::size_t k = 0; k < facts; k += kFactsAtOnce) {
    Four yes{}, no{};
    // The counts of a fact and of its negation share a word, to keep them all in registers.
    Bits a = 0, b = 0, c = 0, d = 0;
    for (const Slice& slice : slices) {
      Four holds;
      std::memcpy(&holds, rows[slice.turn] + slice.word * facts + k, sizeof holds);
      yes |= holds & slice.cells;
      no |= ~holds & slice.cells;
      if (!slice.ends_word) continue;
      const auto both = [&](int n) {
        return Bits(std::popcount(no[n])) << 32 | Bits(std::popcount(yes[n]));
      };
      a += both(0), b += both(1), c += both(2), d += both(3);
      yes = no = Four{};
    }
    std::size_t n = k;
    for (const Bits sum : {a, b, c, d}) {
      counts[n] = static_cast<int>(sum);
      counts[facts + n++] = static_cast<int>(sum >> 32);
    }
  }
}

/// What a child must reach to be looked at in full.
struct ScreenThreshold {
  float worth;
  float spent;
  float scale;  ///< The harmful cells for each that is sampled.
  float exact;
  float open;
  int useful;
};

/// Marks the children that may reach the bar, on a low estimate of their harmful cells.
ARCBATT_ALSO_AVX2 void screen(const Counts& useful, const Counts& sampled,
                              std::span<const float> bits, ScreenThreshold bar,
                              Counts& is_hopeful) {
  // A float's bits are a little under its logarithm.
  const auto low_log2 = [](float x) {
    return static_cast<float>(std::bit_cast<int>(x) - (127 << 23)) * 0x1p-23F;
  };
  for (std::size_t first = 0; first < bits.size(); first += 2 * kFactsAtOnce) {
    std::array<int, 2 * kFactsAtOnce> marks{};
#pragma GCC unroll 1
    for (std::size_t n = 0; n < marks.size(); ++n) {
      const int bad = sampled[first + n];
      const int likely = std::max(bad, static_cast<int>(static_cast<float>(bad - 2) * bar.scale));
      const float good = static_cast<float>(useful[first + n]) + 0.01F,
                  harm = static_cast<float>(likely) + 0.01F;
      const float best = good * bar.worth - bar.spent - bits[first + n];
      const float score =
          best - good * low_log2(1 + harm / good) - 1.2F * harm * low_log2(1 + good / harm);
      marks[n] = static_cast<int>(useful[first + n] >= bar.useful) &
                 static_cast<int>(best > bar.exact) &
                 (static_cast<int>(bad == 0) | static_cast<int>(score > bar.open));
    }
    std::ranges::copy(marks, &is_hopeful[first]);
  }
}

/// The cells where one fact, with its bits flipped by `flip`, holds under some turn. It stops when
/// there are more than `most`.
ARCBATT_ALSO_AVX2 int count_fact(std::span<const Slice> slices, const Rows& rows, std::size_t facts,
                                 std::size_t fact, Bits flip, int most) {
  int count = 0;
  Bits set = 0;
  for (const Slice& slice : slices) {
    set |= slice.cells & (rows[slice.turn][slice.word * facts + fact] ^ flip);
    if (!slice.ends_word) continue;
    count += std::popcount(std::exchange(set, 0));
    if (count > most) break;
  }
  return count;
}

class ConditionBeam {
 public:
  ConditionBeam(const CellTable& table, const Goal& goal, int width, Budget& budget)
      : columns_(table.columns()), goal_(goal), width_(width), budget_(budget) {}

  std::vector<Conjunction> run() {
    std::vector<Node> nodes = {{{}, slices_of(goal_.useful), slices_of(goal_.harmful)}};
    if (nodes[0].harmful.empty()) return {Conjunction{}};
    std::vector<Conjunction> found;
    for (std::size_t depth = 1; depth <= kMostConditions && !nodes.empty(); ++depth) {
      // At the last depth, only what is exact matters.
      open_ = {depth < kMostConditions ? width_ : 0, -1e9};
      for (const Node& node : nodes) {
        expand(node);
        if (!budget_.spend(std::exchange(work_, 0) / 1000)) return found;
      }
      for (const Child& child : exact_.children) found.push_back(extended(child));
      if (!exact_.children.empty()) exact_ = {exact_.room, exact_.children[0].score};
      std::vector<Node> next;
      for (const Child& child : open_.children) {
        if (child.useful * goal_.worth - child.bits - kSlack < exact_.floor) continue;
        next.push_back({extended(child), narrowed(child.parent->useful, child),
                        narrowed(child.parent->harmful, child)});
      }
      nodes = std::move(next);
    }
    return found;
  }

 private:
  static constexpr double kSlack = 4;
  static constexpr double kHopeless = -40;

  using Slices = std::vector<Slice>;
  struct Node {
    Conjunction conjunction;
    Slices useful;
    Slices harmful;
  };
  struct Child {
    const Node* parent;
    const Column* column;
    std::size_t fact;
    Bits flip;
    int useful;
    int harmful;
    double bits;
    double score;
  };
  /// The best children, of which no two admit the same numbers of cells.
  struct BestChildren {
    int room;
    double floor;
    std::vector<Child> children{};

    void add(const Child& child) {
      if (child.score <= floor || room == 0) return;
      const auto twin = std::ranges::find_if(children, [&](const Child& other) {
        return other.useful == child.useful && other.harmful == child.harmful && child.harmful > 0;
      });
      if (twin != children.end() && twin->score >= child.score) return;
      if (twin != children.end()) children.erase(twin);
      children.insert(
          std::ranges::upper_bound(children, child.score, std::greater(), &Child::score), child);
      if (std::ssize(children) > room) children.pop_back();
      if (std::ssize(children) == room) floor = children.back().score;
    }
  };

  static void append(Slices& slices, Slice slice) {
    if (slice.cells == 0) return;
    if (!slices.empty()) slices.back().ends_word = slices.back().word != slice.word;
    slice.ends_word = true;
    slices.push_back(slice);
  }

  [[nodiscard]] Slices slices_of(const std::array<CellSet, kTurns>& sets) const {
    Slices slices;
    for (int word = 0; word < std::ssize(sets[kNoTurn]); ++word) {
      for (std::int16_t turn = 0; turn < kTurns; ++turn) {
        if (includes(goal_.turns, turn)) append(slices, {sets[turn][word], word, turn, true});
      }
    }
    return slices;
  }

  [[nodiscard]] Rows rows_of(const Column& column) const {
    Rows rows{};
    for (int n = 0; n < kTurns; ++n) rows[n] = columns_[column.turned[n]].words.data();
    return rows;
  }

  [[nodiscard]] Slices narrowed(const Slices& slices, const Child& child) const {
    const Rows rows = rows_of(*child.column);
    Slices result;
    for (Slice slice : slices) {
      slice.cells &=
          rows[slice.turn][slice.word * child.column->facts.size() + child.fact] ^ child.flip;
      append(result, slice);
    }
    return result;
  }

  static Conjunction extended(const Child& child) {
    Conjunction result{child.parent->conjunction.conditions, child.bits};
    result.conditions.push_back(
        {child.column->probe, child.column->facts[child.fact], child.flip == 0});
    return result;
  }

  /// The turns that leave a node as it is. A condition and its images under them are one choice.
  [[nodiscard]] std::vector<int> symmetries(const Node& node) const {
    std::vector<int> turns;
    for (int turn = 0; turn < kNoTurn; ++turn) {
      const auto stays = [&](Offset step) { return turned(step, turn, 1, 1) == step; };
      if (includes(goal_.turns, turn) && std::ranges::all_of(goal_.steps, stays) &&
          std::ranges::all_of(node.conjunction.conditions, stays,
                              [](const Condition& c) { return c.probe.step; })) {
        turns.push_back(turn);
      }
    }
    return turns;
  }

  /// A column without a step is the same under every turn, so it needs only one slice of a word.
  static Slices merged(std::span<const Slice> slices) {
    Slices result;
    Bits cells = 0;
    for (const Slice& slice : slices) {
      cells |= slice.cells;
      if (slice.ends_word) result.push_back({std::exchange(cells, 0), slice.word, kNoTurn, true});
    }
    return result;
  }

  /// A node's cells, as a column sees them.
  struct Examples {
    std::span<const Slice> useful;
    std::span<const Slice> harmful;
    std::span<const Slice> sample;  ///< Of the harmful.
  };

  void expand(const Node& node) {
    constexpr int kEnough = 64, kMostWords = 4;
    const Slices useful = merged(node.useful), harmful = merged(node.harmful);
    // The last words hold the commonest kind of cell.
    std::size_t words = 0;
    harm_ = sampled_harm_ = 0;
    for (auto slice = harmful.rbegin(); slice != harmful.rend(); ++slice) {
      harm_ += std::popcount(slice->cells);
      if (sampled_harm_ < kEnough && words < kMostWords)
        std::tie(sampled_harm_, words) = std::pair(harm_, words + 1);
    }
    const auto first =
        std::ranges::find(node.harmful, harmful[harmful.size() - words].word, &Slice::word);
    const Examples turned{node.useful, node.harmful, {first, node.harmful.end()}};
    const Examples unturned{useful, harmful, std::span(harmful).last(words)};
    int all = 0;
    for (const Slice& slice : useful) all += std::popcount(slice.cells);
    const std::vector<int> turns = symmetries(node);
    for (int n = 0; n < std::ssize(columns_); ++n) {
      const Column& column = columns_[n];
      const bool has_step = column.probe.step != Offset{};
      const double bits = node.conjunction.bits + column.probe_bits +
                          (has_step && goal_.turns != Turns::kAll ? 1 : 0);
      if (bits + 1 > goal_.most_bits || all * goal_.worth - bits - 1 <= exact_.floor) continue;
      if (std::ranges::any_of(turns, [&](int turn) { return column.turned[turn] < n; })) continue;
      try_column(node, column, bits, has_step ? turned : unturned);
    }
    work_ += 500 + 4 * columns_.size();
  }

  void try_column(const Node& node, const Column& column, double bits, const Examples& examples) {
    const Rows rows = rows_of(column);
    const std::size_t facts = column.facts.size();
    Counts useful, sampled;
    count_facts(examples.useful, rows, facts, useful);
    count_facts(examples.sample, rows, facts, sampled);
    work_ += facts * (examples.useful.size() + examples.sample.size() + 6) / 2 + 50;
    Counts is_hopeful;
    screen(useful, sampled, column.bits,
           {static_cast<float>(goal_.worth), static_cast<float>(bits),
            0.75F * static_cast<float>(harm_) / static_cast<float>(sampled_harm_),
            static_cast<float>(exact_.floor),
            static_cast<float>(open_.room > 0 ? open_.floor + kSlack : 1e9), goal_.least_useful},
           is_hopeful);
    for (std::size_t k = 0; k < 2 * facts; ++k) {
      if (is_hopeful[k] == 0 || bits + column.bits[k] > goal_.most_bits) continue;
      judge({&node, &column, k < facts ? k : k - facts, k < facts ? 0 : ~Bits{0}, useful[k], 0,
             bits + column.bits[k], 0},
            rows, examples.harmful);
    }
  }

  /// Counts the harmful cells, until the child has too many to matter.
  void judge(Child child, const Rows& rows, std::span<const Slice> harmful) {
    const double best = child.useful * goal_.worth - child.bits;
    const auto score_with = [&](int harm) {
      return best - (entropy_[child.useful + harm] - entropy_[child.useful] - entropy_[harm]) -
             kSlack;
    };
    int most = 0;
    while (open_.room > 0 && most < harm_ && score_with(most + 1) > open_.floor)
      most = std::min(2 * most + 4, harm_);
    const std::size_t facts = child.column->facts.size();
    child.harmful = count_fact(harmful, rows, facts, child.fact, child.flip, most);
    work_ += 30 + (child.harmful > most ? harmful.size() / 2 : harmful.size());
    if (child.harmful > most) return;
    child.score = child.harmful == 0 ? best : score_with(child.harmful);
    // One that keeps every harmful cell may still drop some under some turns.
    if (child.harmful == harm_ && count_fact(harmful, rows, facts, child.fact, ~child.flip, 0) == 0)
      return;
    (child.harmful == 0 ? exact_ : open_).add(child);
  }

  const std::vector<Column>& columns_;
  const Goal& goal_;
  int width_;
  Budget& budget_;
  std::uint64_t work_ = 0;
  const float* entropy_ = n_log_n();
  /// The harmful cells of the node that is being expanded, and of its sample.
  int harm_ = 0;
  int sampled_harm_ = 0;
  BestChildren open_{0, 0};
  BestChildren exact_{3, kHopeless};
};

}  // namespace

double confusion(int useful, int harmful) {
  const float* const entropy = n_log_n();
  return entropy[useful + harmful] - entropy[useful] - entropy[harmful];
}

std::vector<Conjunction> separate(const CellTable& table, const Goal& goal, int width,
                                  Budget& budget) {
  return ConditionBeam(table, goal, width, budget).run();
}

CellSet cells_meeting(const CellTable& table, const Conjunction& conjunction, int turn) {
  CellSet set = table.all_cells();
  for (const auto& [probe, fact, holds] : conjunction.conditions) {
    const Column& column =
        table.columns()[std::ranges::find(table.columns(), probe, &Column::probe)->turned[turn]];
    const auto k = std::ranges::find(column.facts, fact) - column.facts.begin();
    for (std::size_t word = 0; word < set.size(); ++word) {
      set[word] &= column.words[word * column.facts.size() + k] ^ (holds ? 0 : ~Bits{0});
    }
  }
  return set;
}

}  // namespace arcbatt::search::strokes
