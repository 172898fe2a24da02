#include "lang/interpreter.hpp"

#include <algorithm>
#include <limits>

#include "lang/builders.hpp"
#include "lang/overlaps.hpp"

namespace arcbatt::lang {
namespace {

/// Shared values are dropped between programs once they take this much room.
constexpr std::size_t kSharedBytes = std::size_t{16} << 20;

}  // namespace

Value view_of(const arc::Grid& grid) {
  return Value::grid(grid.cells.data(), grid.height, grid.width);
}

arc::Grid to_grid(Value value) {
  if (value.kind() != Kind::kGrid) return {};
  return {static_cast<int>(value.size()),
          static_cast<int>(value.width()),
          {value.cells().begin(), value.cells().end()}};
}

void Interpreter::set_input(const arc::Grid& input, std::span<const arc::Pair> demos) {
  shared_[Program::kInput].value = view_of(input);
  demos_ = demos;
  forget();
}

void Interpreter::set_next_input(const arc::Grid& input) {
  shared_[Program::kInput].value = view_of(input);
  if (era_++ == arena_era_) first_input_bytes_ = machine_.arena.used();
}

void Interpreter::set_other(const arc::Grid& other) {
  shared_[Program::kDemos] = {view_of(other), {}, {}, era_};
}

void Interpreter::forget() {
  machine_.arena.clear();
  arena_era_ = ++era_;
  first_input_bytes_ = 0;
}

void Interpreter::make_demos() {
  // The demos are given to a solver, so it is not charged for them.
  constexpr std::uint64_t kFree = std::numeric_limits<std::uint32_t>::max();
  machine_.start(Language::kArcDsl, {kFree, kFree});
  ItemBuilder pairs(machine_);
  for (const arc::Pair& demo : demos_) {
    pairs.add(tuple_of(machine_, {view_of(demo.input), view_of(demo.output)}));
  }
  shared_[Program::kDemos] = {pairs.tuple(), {}, {}, era_};
}

Value Interpreter::value_of(NodeId id) const {
  return graph_[id].kind == NodeKind::kConstant ? graph_[id].constant : shared_[id].value;
}

Result Interpreter::run(const Program& program, Overlaps* overlaps) {
  shared_.resize(graph_.size());
  if (machine_.arena.used() > kSharedBytes + first_input_bytes_) forget();
  if (program.reads_demos && !is_kept(shared_[Program::kDemos])) make_demos();
  machine_.start(program.language, budget_);
  std::size_t first_marked = program.steps.size();
  const Result result = run_steps(program, overlaps, first_marked);
  // Marks mean nothing to another program.
  for (const Step& step : std::span(program.steps).subspan(first_marked))
    shared_[step.node].era = 0;
  return result;
}

Result Interpreter::run_steps(const Program& program, Overlaps* overlaps,
                              std::size_t& first_marked) {
  Step counted;  // The last call in the profile: one of the prelude's can take several steps.
  for (std::size_t n = 0; n < program.steps.size(); ++n) {
    const Step& step = program.steps[n];
    const Shared& shared = shared_[step.node];
    Failure failure = shared.failure;
    // A value that is past the budget is made again, to fail just where it would have alone.
    if (is_kept(shared) && (shared.was_watched || !step.watches_order) &&
        machine_.try_charge(shared.cost)) {
      ++shared_hits_;
    } else {
      failure = compute(step, step.line != counted.line || step.primitive != counted.primitive);
      counted = step;
    }
    if (failure.reason == Reason::kSetOrder && overlaps != nullptr &&
        Overlaps::can_mark(graph_, std::span(program.steps).subspan(n))) {
      machine_.take_back(machine_.spent());
      const std::optional<Value> marked = overlaps->paint(machine_, arguments_);
      if (marked && !machine_.failed()) {
        shared_[step.node].value = *marked;
        first_marked = std::min(first_marked, n);
        continue;
      }
    }
    if (failure) {
      failure.line = step.line;
      if (failure.primitive == kNoPrimitive) failure.primitive = step.primitive;
      return {{}, failure};
    }
  }
  return {value_of(program.result), {}};
}

Failure Interpreter::compute(const Step& step, bool is_new_call) {
  const Node& node = graph_[step.node];
  arguments_.clear();
  bool reads_input = false;
  for (const NodeId operand : graph_.operands(node)) {
    arguments_.push_back(value_of(operand));
    reads_input = reads_input || operand == Program::kInput || shared_[operand].reads_input;
  }
  const Arguments args = arguments_;
  const Limits before = machine_.spent();
  machine_.watches_order = step.watches_order;
  const Value value = machine_.timed(step.primitive, is_new_call, [&] {
    return node.kind == NodeKind::kOperation ? machine_.run(node.op, args)
                                             : machine_.call(args[0], args.subspan(1));
  });
  const Failure failure = machine_.failure();
  if (!is_limit(failure.reason)) {
    const Limits& after = machine_.spent();
    shared_[step.node] = {value,       {after.work - before.work, after.memory - before.memory},
                          failure,     era_,
                          reads_input, step.watches_order};
  }
  return failure;
}

}  // namespace arcbatt::lang
