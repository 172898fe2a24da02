#include "engine/interpreter_executor.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "engine/failures.hpp"
#include "lang/module.hpp"

namespace arcbatt::engine {
namespace {

/// These bound a slice's memory: a request can have 1,024 masks for an answer.
constexpr std::size_t kRequestsInSlice = 256;
constexpr std::size_t kOutputsInSlice = 1024;

/// What a node asks of the input grid, if all its other operands are constants.
std::optional<GridRequest> request_of(const lang::Graph& graph, const lang::Node& node,
                                      const kernels::Board& input) {
  const auto operands = graph.operands(node);
  if (lang::kCosts[id_of(node.op)] != lang::Cost::kKernel || operands[0] != lang::Program::kInput) {
    return std::nullopt;
  }
  // Any other node reads as None, which no kernel accepts.
  std::array<lang::Value, lang::kMaxArity> rest;
  for (std::size_t n = 1; n < operands.size(); ++n) rest[n - 1] = graph[operands[n]].constant;
  return request_for(node.op, rest, input.height, input.width);
}

}  // namespace

InterpreterExecutor::InterpreterExecutor(EngineContext& context)
    : context_(context),
      runner_(context.battery.module(), context.options.budget),
      shortcuts_(context.devices),
      outputs_(kOutputsInSlice) {
  if (context.options.profile) profile_.resize(lang::primitives().size());
  for (lang::Machine* const machine :
       {&runner_.interpreter().machine(), &runner_.scripts().machine()}) {
    machine->shortcuts = &shortcuts_;
    machine->tick = [&watchdog = context.watchdog] { return watchdog.check(Clock::now()); };
    if (context.options.profile) machine->profile = &profile_;
  }
}

void InterpreterExecutor::run(const Batch& batch, Positions positions) {
  while (!positions.empty()) {
    positions = positions.subspan(plan(batch, positions));
    requests_.run(context_.devices);
    for (const Visit& visit : visits_) interpret(batch, visit);
    compare_outputs(batch);
  }
}

std::size_t InterpreterExecutor::plan(const Batch& batch, Positions positions) {
  visits_.clear();
  requests_.clear();
  prepared_.clear();
  std::size_t start = 0;
  std::size_t count = 0;
  for (; count < positions.size() && prepared_.size() < kRequestsInSlice; ++count) {
    const Evaluation& evaluation = batch.evaluations[positions[count]];
    if (count == 0 || !on_same_grid(evaluation, batch.evaluations[positions[count - 1]])) {
      visits_.push_back({{}, prepared_.size(), 0});
      start = count;
    }
    visits_.back().positions = positions.subspan(start, count + 1 - start);
    request_for_input(evaluation, visits_.back());
  }
  return count;
}

void InterpreterExecutor::request_for_input(const Evaluation& evaluation, Visit& visit) {
  const kernels::Board* const input = context_.boards.find(context_.boards.position_of(evaluation));
  // A profile books a kernel's time to its primitive, so nothing is computed ahead.
  if (input == nullptr || context_.options.profile) return;
  const lang::Module& module = context_.battery.module();
  for (const lang::Step& step :
       module.program(context_.battery.solvers()[evaluation.solver].program).steps) {
    const auto request = request_of(module.graph(), module.graph()[step.node], *input);
    const auto known = std::span(prepared_).subspan(visit.first_prepared);
    if (request && std::ranges::count(known, *request, &KernelShortcuts::Prepared::request) == 0) {
      prepared_.push_back({*request, requests_.add(*input, *request)});
      ++visit.prepared_count;
    }
  }
}

void InterpreterExecutor::interpret(const Batch& batch, const Visit& visit) {
  const Evaluation& first = batch.evaluations[visit.positions.front()];
  const arc::Task& task = context_.tasks[first.task];
  const arc::Grid& input = input_of(task, first.grid);
  runner_.set_input(input, task.demos);
  shortcuts_.set_input(lang::view_of(input), requests_,
                       std::span(prepared_).subspan(visit.first_prepared, visit.prepared_count));
  const lang::Purpose purpose{batch.outputs.empty() ? expected_of(task, first.grid) : nullptr,
                              batch.counts_cells};
  Stopwatch watch;
  for (const std::uint32_t position : visit.positions) {
    const Solver& solver = context_.battery.solvers()[batch.evaluations[position].solver];
    lang::Result result{{}, {lang::Reason::kDeadline}};
    if (context_.watchdog.check(watch.now())) {
      // A tape has said so if it failed where the order of a set counts.
      const bool needs_python = batch.scores[position].fault.reason ==
                                static_cast<std::uint16_t>(lang::Reason::kSetOrder);
      result = needs_python ? runner_.run_as_python(solver.program)
                            : runner_.run(solver.program, purpose);
      ++context_.statistics.interpreted_evaluations;
    }
    // What a tape spent before it left the board is part of the evaluation's time.
    const std::uint64_t earlier = batch.scores[position].nanoseconds;
    batch.scores[position] = result.failure ? score_of(result.failure) : Score{};
    score(batch, position, result.value);
    const std::uint64_t elapsed = watch.lap();
    context_.statistics.interpreter_nanoseconds += elapsed;
    batch.scores[position].nanoseconds =
        static_cast<std::uint32_t>(std::min<std::uint64_t>(earlier + elapsed, UINT32_MAX));
    if (comparisons_.size() == kOutputsInSlice) {
      compare_outputs(batch);
      watch.lap();
    }
  }
}

void InterpreterExecutor::score(const Batch& batch, std::uint32_t position, lang::Value value) {
  if (!batch.outputs.empty()) batch.outputs[position] = lang::to_grid(value);
  const Evaluation& evaluation = batch.evaluations[position];
  const arc::Grid* const expected = expected_of(context_.tasks[evaluation.task], evaluation.grid);
  if (expected == nullptr || value.kind() != lang::Kind::kGrid ||
      std::cmp_not_equal(value.size(), expected->height) ||
      std::cmp_not_equal(value.width(), expected->width)) {
    return;
  }
  const auto* const board = context_.boards.find(context_.boards.position_of(evaluation) + 1);
  kernels::Board& output = outputs_[comparisons_.size()];
  if (board != nullptr && context_.devices.cpu().pack(value.cells().data(), expected->height,
                                                      expected->width, output)) {
    comparisons_.push_back({&output, board});
    compared_positions_.push_back(position);
  } else {
    mark(batch.scores[position], *expected,
         std::inner_product(expected->cells.begin(), expected->cells.end(), value.cells().begin(),
                            std::size_t{0}, std::plus(), std::equal_to()));
  }
}

void InterpreterExecutor::compare_outputs(const Batch& batch) {
  verdicts_.resize(comparisons_.size());
  context_.devices.run(Kernel::kCompare, comparisons_.size(),
                       [&](kernels::Device& device) { device.compare(comparisons_, verdicts_); });
  for (std::size_t n = 0; n < verdicts_.size(); ++n) {
    const Evaluation& evaluation = batch.evaluations[compared_positions_[n]];
    mark(batch.scores[compared_positions_[n]],
         context_.tasks[evaluation.task].demos[evaluation.grid].output, verdicts_[n].equal_cells);
  }
  comparisons_.clear();
  compared_positions_.clear();
}

void InterpreterExecutor::add_to(Statistics& statistics) const {
  statistics.shared_hits += runner_.interpreter().shared_hits();
  for (std::size_t id = 1; id < profile_.size(); ++id) {
    if (profile_[id].calls == 0) continue;
    const std::string name(lang::primitives()[static_cast<lang::PrimitiveId>(id)].name);
    statistics.primitives[name] = {profile_[id].calls, profile_[id].nanoseconds};
  }
}

}  // namespace arcbatt::engine
