#include "search/evolution/table_variation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/hash.hpp"
#include "search/composition/composer.hpp"
#include "search/enumeration/move_table.hpp"

namespace arcbatt::search::evolution {
namespace {

constexpr int kLevels = 40;
constexpr int kDearestMove = 12;
/// Added to a step that leaves the outputs' shapes, or does not lead towards them.
constexpr int kAstrayBits = 3;
// The most that a handicap adds to the bits, or for a step takes off. A fragment's is large, so
// that a few at a time get the steps.
constexpr int kStepNoise = 2;
constexpr int kRootNoise = 2;
constexpr int kFragmentNoise = 5;
constexpr std::size_t kMostParts = 32;
constexpr int kSelectionsDrawn = 8;
constexpr std::size_t kLeastArena = std::size_t{8} << 20;
constexpr std::size_t kArenaForProgram = 1536;

/// The steps that pick some of a layer's objects or lines.
const std::vector<const BoardStep*>& selection_steps() {
  static const std::vector<const BoardStep*> all = [] {
    std::vector<const BoardStep*> steps;
    for (const BoardStep& step : board_steps()) {
      const std::string callee = step.term.parts()[0].text();
      const bool selects = callee == "having" || callee == "lacking" || callee == "full_lines" ||
                           callee == "odd_cells";
      // The cheaper, the more often it is listed.
      if (selects && (step.takes >> static_cast<int>(Sort::kMixed) & 1) != 0)
        steps.insert(steps.end(), 1U << std::max(9 - step.bits, 0), &step);
    }
    return steps;
  }();
  return all;
}

bool is_layer(const arc::Grid& grid) {
  const auto is_cell = [](int cell) { return cell >= ops::kClear && cell <= 9; };
  return !grid.cells.empty() && std::ranges::all_of(grid.cells, is_cell);
}

/// Applies steps to values in the order of their bits. Every step and every value to start from has
/// a random handicap, so each litter reaches other programs than the last.
class StepDrawer {
 public:
  StepDrawer(Values& values, CandidateSink& sink, Budget& budget, Random& random, Litter& litter)
      : values_(values),
        sink_(sink),
        problem_(sink.problem()),
        budget_(budget),
        random_(random),
        litter_(litter) {}

  /// Returns the last level that it began.
  int run(std::span<const Fragment> fragments, std::size_t count, std::uint64_t salt) {
    if (!plant(Term(), 0, problem_.inputs, salt)) return 0;
    const std::vector<StepArgument> colours = colour_fillings(problem_);
    take_input_apart(colours);
    for (const Fragment& fragment : fragments) {
      const Term& term = fragment.term;
      const std::vector<arc::Grid> grids = sink_.run(term, budget_);
      // A fit would only be found again.
      if (std::ranges::all_of(grids, is_layer) &&
          !std::equal(problem_.outputs.begin(), problem_.outputs.end(), grids.begin())) {
        plant(term, fragment.bits, grids, mix(salt, term.key()));
      }
    }
    MoveTable moves = draw_moves(colours);
    count_ = count;
    is_planted_ = true;
    int level = 1;
    while (fill_level(moves, level) && level + 1 < kLevels) ++level;
    return level;
  }

 private:
  static constexpr ValueId kFigureValue = 1;

  int noise(int most) { return static_cast<int>(random_.below(most + 1)); }

  bool plant(const Term& term, int bits, std::span<const arc::Grid> grids, std::uint64_t key) {
    if (values_.add_seed(term, bits, grids, budget_) == kNoValue) return false;
    keys_.push_back(key);
    file(values_.size() - 1, keys_.size() == 1 ? 0 : noise(kFragmentNoise));
    return true;
  }

  [[nodiscard]] std::uint64_t key_of(ValueId first, std::uint32_t step, ValueId second) const {
    return mix(mix(keys_[first], values_.step(step).term.key()),
               second == kNoValue ? 0 : keys_[second]);
  }

  /// Into its figure and its colours, and some of the figure's objects.
  void take_input_apart(const std::vector<StepArgument>& colours) {
    Moves moves;
    const auto add = [&](const Term& root, int bits) {
      moves.list.push_back({values_.add_step(step_for(root, bits)), kNoValue, bits});
    };
    add(figure_of(problem_), 1);
    add(term("foreground(I)"), 2);
    for (const auto& [colour, bits] : colours) add(term("only(I, _0)", {colour}), 3 + bits);
    add(term("without(I, 0)"), 3);
    for (const int rank : {0, 1, -1}) add(term("only_rank(I, _0)", {rank}), 4);
    plan(kInputValue, moves);
    run_batch();
    if (values_.size() <= kFigureValue) return;
    moves = {};
    for (int n = 0; n < kSelectionsDrawn; ++n) add(random_.among(selection_steps())->term, 5);
    plan(kFigureValue, moves);
    run_batch();
  }

  MoveTable draw_moves(const std::vector<StepArgument>& colours) {
    Subproblem whole;
    whole.problem = problem_;
    const Advice advice(guide_features(whole, {}, budget_));
    std::vector<ValueId> parts;
    for (ValueId id = kFigureValue; id < values_.size() && parts.size() < kMostParts; ++id) {
      if (values_[id].sort != Sort::kFull) parts.push_back(id);
    }
    MoveTable moves(values_, {colours, shape_fillings(problem_), kInputValue, std::move(parts)},
                    {kDearestMove, kAstrayBits, kAstrayBits});
    for (const BoardStep& step : board_steps()) {
      const double favour = advice.favour(step.operations[0]) + advice.favour(step.operations[1]);
      const int bits =
          std::max(step.bits + noise(2 * kStepNoise) - kStepNoise -
                       static_cast<int>(std::lround(std::clamp(favour / 2, -3.0, 2.0))),
                   2);
      moves.add(step, bits);
    }
    return moves;
  }

  /// Returns whether to go on.
  bool fill_level(MoveTable& table, int level) {
    for (int bits = 1; bits <= std::min(level, kDearestMove); ++bits) {
      for (std::size_t kind = 0; kind < kValueKinds; ++kind) {
        Moves& moves = table.at(bits, kind);
        if (moves.list.empty()) continue;
        for (const ValueId value : levels_[level - bits][kind]) {
          plan(value, moves);
          if (litter_.tried.size() >= count_ || budget_.is_late()) {
            run_batch();
            return false;
          }
        }
      }
    }
    run_batch();
    return true;
  }

  void plan(ValueId value, Moves& moves) {
    const std::uint32_t first = moves.first(values_);
    const auto count = static_cast<std::uint32_t>(moves.list.size());
    for (std::uint32_t done = 0; done < count;) {
      if (values_.planned() == values_.batch_room()) run_batch();
      const auto part = static_cast<std::uint32_t>(
          std::min<std::size_t>(count - done, values_.batch_room() - values_.planned()));
      values_.plan(value, first + done, part);
      done += part;
    }
    for (const Move& move : moves.list)
      litter_.tried.push_back(key_of(value, move.step, move.second));
  }

  void run_batch() {
    if (values_.planned() == 0) return;
    for (const Value& value : values_.run(budget_)) {
      if (value.bits >= sink_.bits_to_beat()) continue;
      const Term layer = values_.term_of(value);
      const Term whole = value.sort == Sort::kFull
                             ? layer
                             : term("flatten(_0, _1)", {layer, std::max(int{value.found.fill}, 0)});
      sink_.propose(whole, kCallBits + value.bits, Finder::evolution, budget_);
    }
    for (auto id = static_cast<ValueId>(keys_.size()); id < values_.size(); ++id) {
      const Value& value = values_[id];
      keys_.push_back(key_of(value.first, value.step, value.second));
      // With its parent's handicap, it lies beyond the levels that are being read.
      file(id, is_planted_ ? handicaps_[value.first] + noise(1) : noise(kRootNoise));
    }
  }

  void file(ValueId id, int handicap) {
    const Value& value = values_[id];
    handicaps_.push_back(handicap);
    const int level = value.bits + handicap;
    if (level < kLevels) levels_[level][kind_of(value.sort, value.is_framed())].push_back(id);
  }

  Values& values_;
  CandidateSink& sink_;
  const Problem& problem_;
  Budget& budget_;
  Random& random_;
  Litter& litter_;
  std::size_t count_ = 0;
  bool is_planted_ = false;
  // By value.
  std::vector<std::uint64_t> keys_;
  std::vector<int> handicaps_;
  // By bits and kind.
  std::array<std::array<std::vector<ValueId>, kValueKinds>, kLevels> levels_;
};

}  // namespace

Litter vary_by_table(engine::SearchKernels& kernels, const Problem& problem,
                     std::span<const Fragment> fragments, std::size_t count, std::uint64_t salt,
                     Random random, Deadline deadline) {
  const std::function<void()> no_tick;
  Budget budget(UINT32_MAX, deadline, no_tick);
  Shortlist shortlist(problem);
  CandidateSink sink(problem, shortlist);
  kernels::search::Arena arena = kernels.arena(kLeastArena + kArenaForProgram * count);
  Enumeration layers{Values(arena, problem, count, arena.left() / 2)};
  Litter litter;
  layers.bits = StepDrawer(layers.values, sink, budget, random, litter).run(fragments, count, salt);
  layers.values.finish();
  Budget stacking(count, deadline, no_tick);
  compose(arena, layers, sink, stacking);
  for (const ValueId id : nearest_frames(layers.values, 2)) {
    const Value& value = layers.values[id];
    if (!value.is_seed())
      sink.propose(layers.values.term_of(value), kCallBits + value.bits, Finder::evolution, budget);
  }
  litter.best = sink.near_misses();
  if (const auto fit = shortlist.shortest_fit())
    litter.best.push_back({fit->term, fit->bits, sink.run(fit->term, budget)});
  return litter;
}

}  // namespace arcbatt::search::evolution
