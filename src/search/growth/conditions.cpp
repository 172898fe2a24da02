#include "search/growth/conditions.hpp"

#include <bit>
#include <cmath>
#include <cstring>
#include <numeric>
#include <span>
#include <utility>

#include "search/also_avx2.hpp"

namespace arcbatt::search::growth {
namespace {

using namespace ops;
using Bits = std::uint64_t;

/// A column's facts are padded to a multiple of what one vector holds.
constexpr std::size_t kFactsAtOnce = 4;
using Four = Bits __attribute__((vector_size(kFactsAtOnce * sizeof(Bits))));

constexpr int kFactCount = 64;
constexpr std::size_t kMostConditions = 4;

/// Unlike `std::popcount`, it is inlined and vectorised for any processor.
constexpr Bits ones(Bits x) {
  x -= x >> 1 & 0x5555555555555555;
  x = (x & 0x3333333333333333) + (x >> 2 & 0x3333333333333333);
  x = (x + (x >> 4)) & 0x0f0f0f0f0f0f0f0f;
  x += x >> 8;
  x += x >> 16;
  return (x + (x >> 32)) & 127;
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
using Counts = std::array<Bits, 2 * kFactCount>;

ARCBATT_ALSO_AVX2 void count(std::span<const Slice> slices, const Rows& rows, std::size_t facts,
                             Counts& counts) {
  Counts sets;
  std::fill_n(sets.begin(), 2 * facts, 0);
  std::fill_n(counts.begin(), 2 * facts, 0);
  for (const Slice& slice : slices) {
    const Bits* const row = rows[slice.turn] + slice.word * facts;
    const Bits cells = slice.cells;
    for (std::size_t k = 0; k < facts; k += kFactsAtOnce) {
      Four holds, yes, no;
      std::memcpy(&holds, row + k, sizeof holds);
      std::memcpy(&yes, &sets[k], sizeof yes);
      std::memcpy(&no, &sets[facts + k], sizeof no);
      yes |= holds & cells;
      no |= ~holds & cells;
      std::memcpy(&sets[k], &yes, sizeof yes);
      std::memcpy(&sets[facts + k], &no, sizeof no);
    }
    if (!slice.ends_word) continue;
    for (std::size_t k = 0; k < 2 * facts; ++k)
      counts[k] += std::popcount(std::exchange(sets[k], 0));
  }
}

/// Transposes 64 rows of 64 bits, by swapping ever smaller blocks.
void transpose(Bits* rows) {
  Bits mask = 0xffffffff;
  for (int side = 32; side > 0; side /= 2, mask ^= mask << side) {
    for (int block = 0; block < 64; block += 2 * side) {
      for (int n = block; n < block + side; ++n) {
        const Bits change = (rows[n] >> side ^ rows[n + side]) & mask;
        rows[n] ^= change << side;
        rows[n + side] ^= change;
      }
    }
  }
}

std::vector<Offset> steps_of(SenseInfo::Steps steps) {
  if (steps == SenseInfo::kNone) return {Offset{}};
  std::vector<Offset> list(kSteps.begin(), kSteps.begin() + (steps == SenseInfo::kFour ? 4 : 8));
  if (steps != SenseInfo::kNear) return list;
  list.clear();
  for_each_place(Box{-2, -2, 5, 5}, [&](Offset step) { list.push_back(step); });
  return list;
}

/// Over `kNever` for a fact that is not worth trying.
constexpr double kNever = 9;
double fact_bits(const SenseInfo& info, int fact) {
  if (info.gives != SenseInfo::kNumber) {
    return fact == kIsClear ? 1 : fact == kNoColour ? 1.5 : fact < kNoColour ? 2.5 : 3;
  }
  const double growth = info.steps == SenseInfo::kNone ? 0.4 : 1.1;
  if (fact > kIsLeast) return 3 + growth * 1.3 * std::abs(fact - kAtMostZero + 0.3);
  if (fact <= kIsClear) return 2 + growth * (fact == kIsClear ? 1 : fact);
  return fact >= kIsThird && fact < kIsGreatest ? 5 : 3;
}

}  // namespace

int size_of(const CellSet& set) {
  Bits sum = 0;
  for (const Bits word : set) sum += ones(word);
  return static_cast<int>(sum);
}

double bits_of(Probe probe, Turns turns) {
  const int reach = std::abs(probe.step.i) + std::abs(probe.step.j);
  return info_of(probe.sense).bits + (reach == 0 ? 0 : reach + (turns == Turns::kAll ? 0 : 1));
}

const std::vector<Probe>& usual_probes() {
  static const std::vector<Probe> probes = [] {
    std::vector<Probe> list;
    for (int n = 0; n < static_cast<int>(Sense::kEnd); ++n) {
      for (const Offset step : steps_of(info_of(Sense(n)).steps)) list.push_back({Sense(n), step});
    }
    return list;
  }();
  return probes;
}

std::uint64_t Survey::evaluations(const Sheet& sheet) {
  std::uint64_t cells = 0;
  for (const Grid& target : sheet.targets) cells += target.cells.size() + 40;
  return 400 + 4 * cells;
}

Survey::Survey(const Sheet& sheet) {
  std::array<std::vector<Cell>, 3> kinds;
  senses_.reserve(sheet.demos());
  for (int demo = 0; demo < sheet.demos(); ++demo) {
    const Grid& layer = sheet.layers[demo];
    senses_.emplace_back(layer);
    numbers_.emplace_back(layer.cells.size());
    for_each_place(layer, [&](Offset place) {
      const Colour colour = at(layer, place);
      const int kind = colour != at(sheet.targets[demo], place) ? 0 : colour != kClear ? 1 : 2;
      kinds[kind].push_back({demo, place, senses_[demo].index(place)});
    });
  }
  for (const auto& kind : kinds) {
    // A stride that is prime to the count shuffles the cells, so that each word is a fair sample.
    std::size_t stride = kind.size() * 618 / 1000;
    while (std::gcd(stride, kind.size()) > 1) ++stride;
    for (std::size_t n = 0; n < kind.size(); ++n) cells_.push_back(kind[n * stride % kind.size()]);
  }
  for (int n = 0; n < std::ssize(cells_); ++n) numbers_[cells_[n].demo][cells_[n].index] = n;
  words_ = (cells_.size() + 63) / 64;
  n_log_n_.resize(2 * cells_.size() + 1);
  for (int n = 1; n < std::ssize(n_log_n_); ++n) n_log_n_[n] = n * std::log2(n);
  for (int sense = 0; sense < static_cast<int>(Sense::kEnd); ++sense) add_columns(Sense(sense));
}

std::vector<Bits> Survey::transposed_facts(Probe probe) {
  std::vector<Bits> rows(words_ * kFactCount);
  for (std::size_t demo = 0; demo < senses_.size(); ++demo) {
    const std::vector<Facts> facts = senses_[demo].facts(probe);
    for (std::size_t n = 0; n < facts.size(); ++n) rows[numbers_[demo][n]] = facts[n];
  }
  // The padding copies a cell, so that a fact of all cells is all ones.
  std::fill(rows.begin() + std::ssize(cells_), rows.end(), rows[0]);
  for (std::size_t word = 0; word < words_; ++word) transpose(&rows[word * kFactCount]);
  return rows;
}

void Survey::add_columns(Sense sense) {
  const SenseInfo& info = info_of(sense);
  const std::vector<Offset> steps = steps_of(info.steps);
  std::vector<Bits> all;
  for (const Offset step : steps) {
    const std::vector<Bits> rows = transposed_facts({sense, step});
    all.insert(all.end(), rows.begin(), rows.end());
  }
  // Of the facts that are equal or contrary everywhere, the cheapest is kept.
  std::vector<int> order, facts;
  for (int fact = 0; fact < kFactCount; ++fact) {
    if (fact_bits(info, fact) <= kNever) order.push_back(fact);
  }
  std::ranges::stable_sort(order, {}, [&](int fact) { return fact_bits(info, fact); });
  const auto repeats = [&](int fact, int other) {
    const auto word = [&](std::size_t n) {
      return all[n + fact] ^ (other < 0 ? 0 : all[n + other]);
    };
    for (std::size_t n = 0; n < all.size(); n += kFactCount) {
      if (word(n) != -(word(0) & 1)) return false;
    }
    return true;
  };
  for (const int fact : order) {
    const auto is_twin = [&](int other) { return repeats(fact, other); };
    if (!is_twin(-1) && std::ranges::none_of(facts, is_twin)) facts.push_back(fact);
  }
  while (facts.size() % kFactsAtOnce != 0) facts.push_back(facts.back());
  const int first = static_cast<int>(columns_.size());
  for (std::size_t n = 0; n < steps.size(); ++n) {
    Column column{{sense, steps[n]}, facts, {}, {}};
    for (const int fact : facts) column.bits.push_back(fact_bits(info, fact));
    column.words.reserve(words_ * facts.size());
    for (std::size_t word = n * words_; word < (n + 1) * words_; ++word) {
      for (const int fact : facts) column.words.push_back(all[word * kFactCount + fact]);
    }
    for (int turn = 0; turn < kTurns; ++turn) {
      const auto twin = std::ranges::find(steps, turned(steps[n], turn, 1, 1));
      column.turned[turn] = first + static_cast<int>(twin - steps.begin());
    }
    columns_.push_back(std::move(column));
  }
}

CellSet Survey::meeting(const Conjunction& conjunction, int turn) const {
  CellSet set(words_, ~Bits{0});
  for (const auto& [probe, fact, holds] : conjunction.conditions) {
    const Column& column = *std::ranges::find(columns_, turned(probe, turn), &Column::probe);
    const auto k = std::ranges::find(column.facts, fact) - column.facts.begin();
    for (std::size_t word = 0; word < words_; ++word) {
      set[word] &= column.words[word * column.facts.size() + k] ^ (holds ? 0 : ~Bits{0});
    }
  }
  return set;
}

class Survey::Beam {
 public:
  Beam(const Survey& survey, const Goal& goal, int width, Meter& meter)
      : survey_(survey), goal_(goal), width_(width), meter_(meter) {}

  std::vector<Conjunction> run() {
    std::vector<Node> nodes = {{{}, slices_of(goal_.useful), slices_of(goal_.harmful)}};
    if (nodes[0].harmful.empty()) return {Conjunction{}};
    std::vector<Conjunction> found;
    for (std::size_t depth = 1; depth <= kMostConditions && !nodes.empty(); ++depth) {
      // At the last depth, only what is exact matters.
      open_ = {depth < kMostConditions ? width_ : 0, -HUGE_VAL};
      for (const Node& node : nodes) {
        take_sample(node);
        expand(node);
        if (!meter_.spend(std::exchange(work_, 0) / 720)) return found;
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
  /// The best children, of which no two admit as many cells.
  struct Podium {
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
    for (int word = 0; word < static_cast<int>(survey_.words_); ++word) {
      for (std::int16_t turn = 0; turn < kTurns; ++turn) {
        if (includes(goal_.turns, turn)) append(slices, {sets[turn][word], word, turn, true});
      }
    }
    return slices;
  }

  [[nodiscard]] Rows rows_of(const Column& column) const {
    Rows rows{};
    for (int n = 0; n < kTurns; ++n) rows[n] = survey_.columns_[column.turned[n]].words.data();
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

  void expand(const Node& node) {
    const std::vector<int> turns = symmetries(node);
    for (int n = 0; n < std::ssize(survey_.columns_); ++n) {
      const Column& column = survey_.columns_[n];
      if (!column.facts.empty() &&
          std::ranges::none_of(turns, [&](int turn) { return column.turned[turn] < n; })) {
        try_column(node, column);
      }
    }
  }

  /// The last words hold the commonest kind of cell.
  void take_sample(const Node& node) {
    constexpr int kEnough = 64, kMostWords = 4;
    int all = 0, taken = 0, words = 0;
    std::size_t first = 0;
    Bits set = 0;
    for (std::size_t n = node.harmful.size(); n-- > 0;) {
      set |= node.harmful[n].cells;
      if (n > 0 && !node.harmful[n - 1].ends_word) continue;
      all += static_cast<int>(ones(std::exchange(set, 0)));
      if (taken < kEnough && words++ < kMostWords) std::tie(taken, first) = std::pair(all, n);
    }
    sample_ = std::span(node.harmful).subspan(first);
    scale_ = 0.75 * all / std::max(taken, 1);
  }

  void try_column(const Node& node, const Column& column) {
    const Rows rows = rows_of(column);
    const std::size_t facts = column.facts.size();
    Counts useful, sampled;
    count(node.useful, rows, facts, useful);
    count(sample_, rows, facts, sampled);
    work_ += facts * (node.useful.size() + sample_.size() + 40) / 4 + 60;
    const double bits = node.conjunction.bits + bits_of(column.probe, goal_.turns);
    for (std::size_t k = 0; k < 2 * facts; ++k) {
      const std::size_t fact = k < facts ? k : k - facts;
      if (useful[k] == 0 || (fact > 0 && column.facts[fact] == column.facts[fact - 1])) continue;
      const int good = static_cast<int>(useful[k]), bad = static_cast<int>(sampled[k]);
      const double all_bits = bits + column.bits[fact] + (k < facts ? 0 : 0.5);
      const double best = good * goal_.worth - all_bits;
      // A low estimate of the harmful cells, which spares counting them for most children.
      const int likely = std::max(bad, static_cast<int>((bad - 2) * scale_));
      const bool may_be_exact = bad == 0 && best > exact_.floor;
      if (may_be_exact || (open_.room > 0 && best - kSlack > exact_.floor &&
                           best - survey_.confusion(good, likely) - kSlack > open_.floor)) {
        judge({&node, &column, fact, k < facts ? 0 : ~Bits{0}, good, 0, all_bits, 0}, rows);
      }
    }
  }

  /// Counts the harmful cells, until the child has too many to matter.
  void judge(Child child, const Rows& rows) {
    const double best = child.useful * goal_.worth - child.bits;
    const std::size_t facts = child.column->facts.size();
    Bits set = 0, lost = 0;
    child.score = best;
    work_ += 20;
    for (const Slice& slice : child.parent->harmful) {
      const Bits kept = rows[slice.turn][slice.word * facts + child.fact] ^ child.flip;
      set |= slice.cells & kept;
      lost |= slice.cells & ~kept;
      work_ += 2;
      if (!slice.ends_word || set == 0) continue;
      child.harmful += static_cast<int>(ones(std::exchange(set, 0)));
      child.score = best - survey_.confusion(child.useful, child.harmful) - kSlack;
      work_ += 8;
      if (child.score <= open_.floor || open_.room == 0) return;
    }
    if (lost != 0) (child.harmful == 0 ? exact_ : open_).add(child);
  }

  const Survey& survey_;
  const Goal& goal_;
  int width_;
  Meter& meter_;
  std::uint64_t work_ = 0;
  /// Some of a node's harmful cells, and how many there are for each of them.
  std::span<const Slice> sample_;
  double scale_ = 1;
  Podium open_{0, 0};
  Podium exact_{3, kHopeless};
};

std::vector<Conjunction> Survey::separate(const Goal& goal, int width, Meter& meter) const {
  return Beam(*this, goal, width, meter).run();
}

}  // namespace arcbatt::search::growth
