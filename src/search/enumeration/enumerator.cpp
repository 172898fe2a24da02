#include "search/enumeration/enumerator.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <string>
#include <utility>

namespace arcbatt::search {
namespace {

using kernels::Board;
using ops::Offset;

constexpr std::size_t kValuesInBatch = 128;
constexpr int kMostBits = 64;
/// Added to a step that leaves the outputs' shapes, and to one that does not lead towards them.
constexpr int kLeavingBits = 4;
constexpr int kDawdlingBits = 2;

/// Parts of the figure `_0` that other steps often aim at.
constexpr std::array<std::string_view, 8> kSelections = {
    "having(_0, BY_SIDES, (SIZE,), 1)",
    "lacking(_0, BY_SIDES, (SIZE,), 1)",
    "having(_0, BY_CORNERS, (SIZE, FROM_HIGHEST), 0)",
    "lacking(_0, BY_CORNERS, (SIZE, FROM_HIGHEST), 0)",
    "full_lines(_0, STRAIGHT_WAYS)",
    "outside(_0, full_lines(_0, STRAIGHT_WAYS))",
    "odd_cells(_0, MIXED_BY_CORNERS)",
    "having_over(_0, MIXED_BY_CORNERS, (MARKS,), 0)",
};

/// In how many of the grids each colour is.
std::array<std::size_t, 10> spread_of_colours(const std::vector<arc::Grid>& grids) {
  std::array<std::size_t, 10> spread{};
  for (const arc::Grid& grid : grids) {
    const ops::Census census(grid);
    for (std::size_t c = 0; c < spread.size(); ++c) spread[c] += census.counts[c] > 0 ? 1 : 0;
  }
  return spread;
}

std::vector<Filling> colour_fillings(const Problem& problem) {
  const auto spread = spread_of_colours(problem.inputs);
  std::vector<Filling> fillings;
  for (std::size_t c = 0; c < spread.size(); ++c) {
    if (2 * spread[c] <= problem.inputs.size()) continue;
    fillings.push_back({std::to_string(c), spread[c] == problem.inputs.size() ? 0 : 2});
  }
  return fillings;
}

/// Expressions for the shape of the output, from the input `J`.
std::vector<Filling> shape_fillings(const Problem& problem) {
  if (problem.keeps_shape()) return {{"shape(J)"}};
  const auto shape = [](const arc::Grid& grid) { return Offset{grid.height, grid.width}; };
  std::vector<Filling> fillings;
  const auto offer = [&](const std::string& start, Offset pair, int bits, auto make) {
    for (std::size_t n = 0; n < problem.demos(); ++n) {
      if (make(shape(problem.inputs[n]), pair) != shape(problem.outputs[n])) return;
    }
    const std::string literal = Term::tuple({pair.i, pair.j}).text();
    fillings.push_back({start.empty() ? literal : start + "(shape(J), " + literal + ")", bits});
  };
  const Offset in = shape(problem.inputs[0]);
  const Offset out = shape(problem.outputs[0]);
  offer("multiply", {out.i / in.i, out.j / in.j}, 0, [](Offset a, Offset b) {
    return Offset{a.i * b.i, a.j * b.j};
  });
  offer("", out, 0, [](Offset, Offset b) { return b; });
  offer("divide", {std::max(in.i / out.i, 1), std::max(in.j / out.j, 1)}, 1,
        [](Offset a, Offset b) {
          return Offset{a.i / b.i, a.j / b.j};
        });
  offer("add", out - in, 2, [](Offset a, Offset b) { return a + b; });
  return fillings;
}

class Enumerator {
 public:
  Enumerator(Catalogue& catalogue, Notebook& notebook, Meter& meter, Harvest& harvest,
             bool proposes)
      : catalogue_(catalogue),
        engine_(catalogue.engine()),
        notebook_(notebook),
        problem_(notebook.problem()),
        meter_(meter),
        harvest_(harvest),
        values_(harvest.values),
        proposes_(proposes) {}

  /// `model` has the outputs' shapes. If there is none and no rule gives those from the inputs',
  /// it stops at the first value that has them, and returns that.
  ValueId run(const engine::ResidentBatch& inputs, const std::optional<Draft>& model,
              std::size_t memory) {
    const std::vector<Filling> colours = colour_fillings(problem_);
    const std::vector<Filling> shapes =
        model ? std::vector<Filling>{{"shape(J)"}} : shape_fillings(problem_);
    plant(inputs, colours);
    model_ = model ? Partner{sow(*model), 0, model->grids} : input_;
    plan(catalogue_.steps({{"$colour", colours}, {"$shape", shapes}}));
    for (int bits = 1; bits < kMostBits && bits < notebook_.bits_to_beat(); ++bits) {
      harvest_.bits = bits;
      // A step adds bits, so the groups that it reads are complete.
      for (int from = bits - 1; from >= 0; --from) {
        for (std::size_t kind = 0; kind < kKinds; ++kind) {
          for (Group& group : groups_[from][kind]) {
            for (const Move& move : moves_[bits - from][kind]) {
              if (meter_.is_spent() || values_.bytes() + resident_bytes_ > memory) return kNoValue;
              apply(move, group, bits);
              if (shapes.empty() && first_frame_ != kNoValue) return first_frame_;
            }
          }
        }
      }
    }
    return kNoValue;
  }

  /// Adds a draft to the values, but applies no step to it.
  ValueId add(const Draft& draft) {
    const engine::ResidentBatch batch = engine_.load(draft.grids);
    return values_.add_seed(draft.term, static_cast<int>(std::max(draft.bits - kCallBits, 1.0)),
                            engine_.boards(batch));
  }

 private:
  /// A value's sort, and whether it is framed.
  static constexpr std::size_t kKinds = 2 * static_cast<std::size_t>(Sort::kEnd);
  static std::size_t kind_of(Sort sort, bool is_framed) {
    return 2 * static_cast<std::size_t>(sort) + (is_framed ? 1 : 0);
  }

  /// A value that steps may read as `J`.
  struct Partner {
    ValueId id = kNoValue;
    int bits = 0;
    std::vector<arc::Grid> grids;
  };
  struct Move {
    Formula* formula = nullptr;
    const Partner* partner = nullptr;
    bool gives_numbers = false;
  };
  /// Values of one kind and as many bits, which go through the engine together.
  struct Group {
    std::vector<ValueId> ids;
    std::optional<engine::ResidentBatch> batch;
    std::size_t cells = 0;
  };

  ValueId sow(const Draft& draft) {
    const ValueId next = values_.size();
    const ValueId id = add(draft);
    if (id == next) file(id);
    return id;
  }

  void plant(const engine::ResidentBatch& inputs, const std::vector<Filling>& colours) {
    input_ = {values_.add_seed(Term(), 0, engine_.boards(inputs)), 0, problem_.inputs};
    file(input_.id);
    const auto root = [&](const std::string& text, int bits) {
      Formula& formula = catalogue_.formula(text);
      const engine::ResidentBatch batch = engine_.apply(catalogue_.operation(formula), inputs);
      const ValueId next = values_.size();
      if (values_.add({&formula, input_.id, kNoValue, bits}, engine_.boards(batch)) != next) return;
      file(next);
      parts_.push_back({next, bits - 1, {}});
      engine_.fetch(batch, parts_.back().grids);
    };
    // A colour that leads in most inputs is the background even where another outnumbers it.
    ops::Census leaders;
    for (const arc::Grid& input : problem_.inputs) leaders.add(ops::Census(input).commonest());
    const ops::Colour leader = leaders.commonest();
    const auto spread = spread_of_colours(problem_.inputs);
    const bool is_everywhere = spread[leader] == problem_.inputs.size();
    if (is_everywhere) root("without(I, " + std::to_string(leader) + ")", 1);
    root("foreground(I)", is_everywhere ? 2 : 1);

    if (spread[0] == problem_.inputs.size()) root("without(I, 0)", 2);
    for (const Filling& colour : colours) root("only(I, " + colour.text + ")", 3 + colour.bits);
    for (const int rank : {0, 1, -1}) root("only_rank(I, " + std::to_string(rank) + ")", 4);
    for (const int rank : {2, -2}) root("only_rank(I, " + std::to_string(rank) + ")", 6);
    const Term figure = values_.term_of(parts_.empty() ? input_.id : parts_[0].id);
    for (const std::string_view selection : kSelections) root(term(selection, {figure}).text(), 7);
  }

  void plan(const std::vector<Step>& steps) {
    for (const Step& step : steps) {
      if (step.second == Second::kNone) add_moves(step, nullptr);
      if (step.second == Second::kInput) add_moves(step, &input_);
      if (step.second == Second::kModel) add_moves(step, &model_);
      if (step.second == Second::kFigure && !parts_.empty()) add_moves(step, parts_.data());
      if (step.second != Second::kPart) continue;
      for (const Partner& part : parts_) add_moves(step, &part);
    }
  }

  void add_moves(const Step& step, const Partner* partner) {
    for (int sort = 0; sort < static_cast<int>(Sort::kEnd); ++sort) {
      if ((step.takes >> sort & 1) == 0) continue;
      for (const bool is_framed : {false, true}) {
        int bits = step.bits + (partner == nullptr ? 0 : partner->bits);
        if (step.gives_piece == is_framed) bits += is_framed ? kLeavingBits : kDawdlingBits;
        moves_[bits][kind_of(static_cast<Sort>(sort), is_framed)].push_back(
            {step.formula, partner, step.gives_numbers});
      }
    }
  }

  void load(Group& group) {
    std::vector<Board> boards;
    boards.reserve(group.ids.size() * problem_.inputs.size());
    for (const ValueId id : group.ids) values_.append_boards(id, boards);
    for (const Board& board : boards) group.cells += board.height * board.width;
    group.batch = engine_.load(std::span<const Board>(boards));
    resident_bytes_ += boards.size() * sizeof(Board);
  }

  void apply(const Move& move, Group& group, int bits) {
    if (!group.batch) load(group);
    const engine::ResidentBatch results =
        engine_.apply(catalogue_.operation(*move.formula), *group.batch,
                      move.partner == nullptr ? std::span<const arc::Grid>() : move.partner->grids);
    const std::span<const Board> boards = engine_.boards(results);
    const std::size_t grids = problem_.inputs.size();
    Value origin{move.formula, kNoValue, move.partner == nullptr ? kNoValue : move.partner->id,
                 bits, move.gives_numbers ? Sort::kNumbers : Sort::kFull};
    for (std::size_t n = 0; n < group.ids.size(); ++n) {
      origin.first = group.ids[n];
      const ValueId next = values_.size();
      if (values_.add(origin, boards.subspan(n * grids, grids)) == next) file(next);
    }
    meter_.spend(1 + (boards.size() * 600 + group.cells * (1 + move.formula->effort)) / 1500);
  }

  void file(ValueId id) {
    const Value& value = values_[id];
    std::vector<Group>& groups = groups_[value.bits][kind_of(value.sort, value.layout->is_framed)];
    if (groups.empty() || groups.back().ids.size() == kValuesInBatch) groups.emplace_back();
    groups.back().ids.push_back(id);
    if (!value.layout->is_framed) return;
    first_frame_ = std::min(first_frame_, id);
    if (proposes_) propose_if_right(id);
  }

  /// A value is right if its cells are, and one colour can stand where it is clear.
  void propose_if_right(ValueId id) {
    const Value& value = values_[id];
    const std::span<const Quad> outputs = values_.outputs();
    for (std::size_t w = 0; w < outputs.size(); ++w) {
      if ((value.quads[w].differences(outputs[w]) & ~value.quads[w].clear()) != 0) return;
    }
    if (value.bits >= notebook_.bits_to_beat()) return;
    if (value.sort == Sort::kFull) {
      notebook_.propose(values_.term_of(id), kCallBits + value.bits, Stage::kEnumeration, meter_);
      return;
    }
    for (int colour = 0; colour < 10; ++colour) {
      Word misses = 0;
      for (std::size_t w = 0; w < outputs.size() && misses == 0; ++w) {
        misses = value.quads[w].clear() & ~outputs[w].where(colour);
      }
      if (misses != 0) continue;
      notebook_.propose(term("flatten(_0, _1)", {values_.term_of(id), colour}),
                        kCallBits + value.bits + kLiteralBits, Stage::kEnumeration, meter_);
      return;
    }
  }

  Catalogue& catalogue_;
  engine::Engine& engine_;
  Notebook& notebook_;
  const Problem& problem_;
  Meter& meter_;
  Harvest& harvest_;
  Values& values_;
  bool proposes_;
  Partner input_;
  Partner model_;  ///< What the outputs' shapes are worked out from.
  ValueId first_frame_ = kNoValue;
  std::vector<Partner> parts_;                                            ///< The figure first.
  std::array<std::array<std::vector<Move>, kKinds>, kMostBits> moves_;    ///< By bits and kind.
  std::array<std::array<std::vector<Group>, kKinds>, kMostBits> groups_;  ///< Likewise.
  std::size_t resident_bytes_ = 0;
};

}  // namespace

std::optional<Harvest> enumerate(Catalogue& catalogue, Notebook& notebook, Meter& meter,
                                 std::size_t memory, bool proposes) {
  engine::Engine& engine = catalogue.engine();
  const engine::ResidentBatch inputs = engine.load(notebook.problem().inputs);
  const engine::ResidentBatch outputs = engine.load(notebook.problem().outputs);
  const auto is_off_board = [](const Board& board) { return board.height == 0; };
  if (std::ranges::any_of(engine.boards(inputs), is_off_board) ||
      std::ranges::any_of(engine.boards(outputs), is_off_board)) {
    return {};
  }
  std::optional<Harvest> harvest;
  for (std::optional<Draft> model;;) {
    harvest = Harvest{Values(engine.boards(outputs))};
    Enumerator enumerator(catalogue, notebook, meter, *harvest, proposes);
    const ValueId frame = enumerator.run(inputs, model, memory);
    // With a model for the outputs' shapes it starts again, and can bring any value to them.
    if (frame != kNoValue && meter.left() > meter.spent()) {
      const Term found = harvest->values.term_of(frame);
      model = {found, kCallBits + harvest->values[frame].bits,
               run_term(found, notebook.problem().inputs, meter)};
      continue;
    }
    for (const Draft& draft : notebook.drafts()) enumerator.add(draft);
    return harvest;
  }
}

std::vector<ValueId> cheapest_frames(const Values& values, std::size_t most, bool must_be_full) {
  std::vector<ValueId> ids;
  for (ValueId id = 0; id < values.size() && ids.size() < most; ++id) {
    const Value& value = values[id];
    if (value.layout->is_framed && (value.sort == Sort::kFull || !must_be_full)) ids.push_back(id);
  }
  return ids;
}

std::vector<ValueId> nearest_frames(const Values& values, std::size_t most) {
  std::vector<std::pair<double, ValueId>> ranked;
  double scale = 0;
  for (const ValueId id : cheapest_frames(values, values.size(), true)) {
    int wrong = 0;
    for (std::size_t w = 0; w < values.outputs().size(); ++w) {
      wrong += std::popcount(values[id].quads[w].differences(values.outputs()[w]));
    }
    if (scale == 0) scale = wrong + 1;
    ranked.emplace_back(values[id].bits + 30 * std::sqrt(wrong / scale), id);
  }
  std::ranges::sort(ranked);
  std::vector<ValueId> ids;
  for (const auto& [rank, id] : std::span(ranked).first(std::min(most, ranked.size()))) {
    ids.push_back(id);
  }
  return ids;
}

}  // namespace arcbatt::search
