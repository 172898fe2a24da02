#include "search/enumeration/enumerator.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "base/hash.hpp"
#include "search/enumeration/move_table.hpp"

namespace arcbatt::search {
namespace {

constexpr int kMostLevels = 64;
constexpr int kLeavingBits = 4;
constexpr int kDawdlingBits = 2;
/// What a value takes of the host's memory, and of the arena's beyond its cells, with its masks.
constexpr std::size_t kBytesForValue = 640;
/// The share of its budget for which a shard does what all the others do.
constexpr double kCommonShare = 0.25;

/// Parts of the figure that other steps often aim at.
constexpr std::array<std::string_view, 10> kSelections = {
    "having(I, BY_SIDES, (SIZE,), 1)",
    "lacking(I, BY_SIDES, (SIZE,), 1)",
    "having(I, BY_CORNERS, (SIZE, FROM_HIGHEST), 0)",
    "lacking(I, BY_CORNERS, (SIZE, FROM_HIGHEST), 0)",
    "full_lines(I, STRAIGHT_WAYS)",
    "outside(I, full_lines(I, STRAIGHT_WAYS))",
    "odd_cells(I, MIXED_BY_CORNERS)",
    "having_over(I, MIXED_BY_CORNERS, (MARKS,), 0)",
    "having(I, MIXED_BY_CORNERS, (SIZE, FROM_HIGHEST), 0)",
    "lacking(I, MIXED_BY_CORNERS, (SIZE, FROM_HIGHEST), 0)",
};
constexpr int kSelectionBits = 7;

/// The layers of the input that every enumeration starts from, the likeliest figure first.
std::vector<StepArgument> roots_of(const Problem& problem,
                                   const std::vector<StepArgument>& colours) {
  const auto is_everywhere = [&](int colour) {
    return std::ranges::any_of(
        colours, [&](const StepArgument& each) { return each.term == colour && each.bits == 0; });
  };
  std::vector<StepArgument> roots = {{figure_of(problem), 1}, {term("foreground(I)"), 2}};
  if (is_everywhere(0)) roots.push_back({term("without(I, 0)"), 2});
  for (const StepArgument& colour : colours)
    roots.push_back({term("only(I, _0)", {colour.term}), 3 + colour.bits});
  for (const int rank : {0, 1, -1}) roots.push_back({term("only_rank(I, _0)", {rank}), 4});
  for (const int rank : {2, -2}) roots.push_back({term("only_rank(I, _0)", {rank}), 6});
  return roots;
}

int seed_bits(const NearMiss& near_miss) {
  return static_cast<int>(std::max(near_miss.bits - kCallBits, 1.0));
}

/// Bottom-up enumeration, a level of cost at a time.
class Enumerator {
 public:
  Enumerator(CandidateSink& sink, Budget& budget, Enumeration& enumeration, Stages stages,
             const std::optional<Advice>& advice, Shard shard)
      : sink_(sink),
        problem_(sink.problem()),
        budget_(budget),
        enumeration_(enumeration),
        values_(enumeration.values),
        stages_(stages),
        advice_(advice),
        shard_(shard) {
    if (shard.count > 1)
      own_budget_ =
          static_cast<std::uint64_t>((1 - kCommonShare) * static_cast<double>(budget.left()));
  }

  /// `model` has the outputs' shapes. If there is none and no rule gives those from the inputs',
  /// it stops at the first value that has them, and returns that.
  ValueId run(const std::optional<NearMiss>& model) {
    const std::vector<StepArgument> colours = colour_fillings(problem_);
    const std::vector<StepArgument> shapes =
        model ? std::vector<StepArgument>{{term("shape(J)")}} : shape_fillings(problem_);
    plant(colours);
    ValueId shaped = kInputValue;
    if (model) {
      shaped = values_.add_seed(model->term, seed_bits(*model), model->grids, budget_);
      file_new();
      if (shaped == kNoValue) shaped = first_frame_;
    }
    MoveTable moves = moves_for({colours, shapes, shaped, {}});
    seeks_frame_ = shapes.empty();
    for (int bits = 1; bits < kMostLevels && bits < sink_.bits_to_beat(); ++bits) {
      enumeration_.bits = bits;
      if (!fill_level(moves, bits)) break;
    }
    return seeks_frame_ ? first_frame_ : kNoValue;
  }

 private:
  void plant(const std::vector<StepArgument>& colours) {
    values_.add_seed(Term(), 0, problem_.inputs, budget_);
    file_new();
    if (values_[kInputValue].is_right()) propose(values_[kInputValue]);
    const auto apply = [&](const std::vector<StepArgument>& roots, ValueId value) {
      std::vector<Move> moves;
      moves.reserve(roots.size());
      for (const auto& [root, bits] : roots)
        moves.push_back({values_.add_step(step_for(root, bits)), kNoValue, bits});
      values_.plan(value, values_.add_moves(moves), static_cast<std::uint32_t>(moves.size()));
      run_batch();
    };
    apply(roots_of(problem_, colours), kInputValue);
    const ValueId figure = std::min<ValueId>(1, values_.size() - 1);
    std::vector<StepArgument> selections;
    selections.reserve(kSelections.size());
    for (const std::string_view text : kSelections)
      selections.push_back({term(text), kSelectionBits - values_[figure].bits});
    apply(selections, figure);
    parts_end_ = values_.size();
  }

  MoveTable moves_for(MoveTable::Operands operands) {
    for (ValueId part = 1; part < parts_end_; ++part) operands.parts.push_back(part);
    // No move of more bits is within the budget.
    const int dearest = 9 + learn::magnitude(budget_.left() * shard_.count / 1000) / 4;
    MoveTable moves(values_, std::move(operands), {dearest, kLeavingBits, kDawdlingBits});
    for (const BoardStep& step : board_steps()) {
      if (step.reads_context && !stages_.has(Stage::kContext)) continue;
      if (!step.is_learned || advice_) moves.add(step, advised_bits(step));
    }
    budget_.spend(kPlanningEvaluations);
    return moves;
  }

  /// A short enumeration gains by the guide. A long one has had the likely steps anyway, and loses
  /// more by the unlikely ones that it then misses.
  [[nodiscard]] int advised_bits(const BoardStep& step) const {
    constexpr std::uint64_t kMostAdvisedBudget = 12'000;
    if (!advice_ || budget_.left() > kMostAdvisedBudget) return step.bits;
    const double favour = advice_->favour(step.operations[0]) + advice_->favour(step.operations[1]);
    return std::max(step.bits - static_cast<int>(std::lround(std::clamp(favour / 2, -3.0, 2.0))),
                    2);
  }

  /// Returns whether to go on. A step adds bits, so the levels that it reads are complete.
  bool fill_level(MoveTable& table, int bits) {
    for (int from = bits - 1; from >= std::max(bits - table.dearest(), 0); --from) {
      for (std::size_t kind = 0; kind < kValueKinds; ++kind) {
        Moves& moves = table.at(bits - from, kind);
        if (moves.list.empty() || levels_[from][kind].empty()) continue;
        const std::uint32_t first = moves.first(values_);
        for (const ValueId value : levels_[from][kind]) {
          if (value < common_end_ && mix(0, value) % shard_.count != shard_.index) continue;
          if (!plan(value, first, static_cast<std::uint32_t>(moves.list.size()))) return false;
        }
      }
    }
    return run_batch();
  }

  bool plan(ValueId value, std::uint32_t first, std::uint32_t count) {
    while (count > 0) {
      const auto part =
          static_cast<std::uint32_t>(std::min<std::size_t>(count, batch_ - values_.planned()));
      values_.plan(value, first, part);
      first += part;
      count -= part;
      if (values_.planned() == batch_ && !run_batch()) return false;
    }
    return true;
  }

  /// Returns whether to go on. The next batch's size follows from counted work alone.
  bool run_batch() {
    constexpr std::size_t kLeastBatch = 256;
    if (values_.planned() > 0) {
      const std::uint64_t before = budget_.spent();
      items_ += values_.planned();
      const std::vector<Value> right = values_.run(budget_);
      evaluations_ += budget_.spent() - before;
      for (const Value& value : right) propose(value);
      file_new();
    }
    if (own_budget_ > 0 && budget_.left() <= own_budget_) {
      own_budget_ = 0;
      common_end_ = values_.size();
    }
    const std::size_t affordable =
        (budget_.left() - own_budget_) * items_ / std::max<std::uint64_t>(evaluations_, 1);
    batch_ = std::min(std::max(affordable / 3, kLeastBatch), values_.batch_room());
    return !budget_.is_spent() && !(seeks_frame_ && first_frame_ != kNoValue);
  }

  void file_new() {
    for (; filed_ < values_.size(); ++filed_) {
      const Value& value = values_[filed_];
      if (value.bits < kMostLevels)
        levels_[value.bits][kind_of(value.sort, value.is_framed())].push_back(filed_);
      if (value.is_framed()) first_frame_ = std::min(first_frame_, filed_);
    }
  }

  void propose(const Value& value) {
    if (!stages_.has(Stage::kEnumeration) || value.bits >= sink_.bits_to_beat()) return;
    const bool has_clear = (value.found.flags & kernels::search::Found::kHasClear) != 0;
    const Term layer = values_.term_of(value);
    sink_.propose(
        has_clear ? term("flatten(_0, _1)", {layer, std::max(int{value.found.fill}, 0)}) : layer,
        kCallBits + value.bits + (has_clear ? kLiteralBits : 0), Finder::enumeration, budget_);
  }

  static constexpr std::uint64_t kPlanningEvaluations = 150;

  CandidateSink& sink_;
  const Problem& problem_;
  Budget& budget_;
  Enumeration& enumeration_;
  Values& values_;
  Stages stages_;
  const std::optional<Advice>& advice_;
  Shard shard_;
  std::uint64_t own_budget_ = 0;  ///< What will be left when the shards part, until they have.
  ValueId common_end_ = 0;        ///< Once they have parted: all have the values before this.
  bool seeks_frame_ = false;
  ValueId first_frame_ = kNoValue;
  ValueId parts_end_ = 0;  ///< The values after the input and before this may be a step's `$part`.
  ValueId filed_ = 0;
  std::size_t batch_ = 0;
  std::uint64_t items_ = 0;
  std::uint64_t evaluations_ = 0;
  /// By bits and kind.
  std::array<std::array<std::vector<ValueId>, kValueKinds>, kMostLevels> levels_;
};

}  // namespace

Enumeration enumerate(kernels::search::Arena& arena, CandidateSink& sink, Budget& budget,
                      Stages stages, const std::optional<Advice>& advice, Shard shard) {
  const kernels::search::Arena empty = arena;
  const std::size_t most = std::min<std::size_t>(arena.left() / kBytesForValue, 2 * budget.left());
  for (std::optional<NearMiss> model;;) {
    arena = empty;
    Enumeration enumeration{Values(arena, sink.problem(), most, arena.left() / 2)};
    Values& values = enumeration.values;
    const ValueId frame = Enumerator(sink, budget, enumeration, stages, advice, shard).run(model);
    // With a model for the outputs' shapes it starts again, and can bring any value to them.
    if (frame != kNoValue && budget.left() > budget.spent()) {
      const Term found = values.term_of(values[frame]);
      model = {found, kCallBits + values[frame].bits, sink.run(found, budget)};
      continue;
    }
    for (const NearMiss& near_miss : sink.near_misses())
      values.add_seed(near_miss.term, seed_bits(near_miss), near_miss.grids, budget);
    values.finish();
    return enumeration;
  }
}

std::vector<ValueId> cheapest_frames(const Values& values, std::size_t most, bool must_be_full) {
  std::vector<ValueId> ids;
  for (ValueId id = 0; id < values.size() && ids.size() < most; ++id) {
    if (values[id].is_framed() && (values[id].sort == Sort::kFull || !must_be_full))
      ids.push_back(id);
  }
  return ids;
}

std::vector<ValueId> nearest_frames(const Values& values, std::size_t most) {
  std::vector<std::pair<double, ValueId>> ranked;
  double scale = 0;
  for (const ValueId id : cheapest_frames(values, values.size(), true)) {
    const double wrong = values[id].found.wrong;
    if (scale == 0) scale = wrong + 1;
    ranked.emplace_back(values[id].bits + 30 * std::sqrt(wrong / scale), id);
  }
  std::ranges::sort(ranked);
  std::vector<ValueId> ids;
  for (const auto& [rank, id] : std::span(ranked).first(std::min(most, ranked.size())))
    ids.push_back(id);
  return ids;
}

}  // namespace arcbatt::search
