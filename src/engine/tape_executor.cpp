#include "engine/tape_executor.hpp"

#include <algorithm>
#include <bit>
#include <utility>

#include "engine/failures.hpp"
#include "engine/feed_card.hpp"
#include "lang/module.hpp"

namespace arcbatt::engine {
namespace {

namespace tape = kernels::tape;

/// About a millisecond of a core's time, after which the watchdog is checked.
constexpr std::size_t kJobsInSlice = 1024;

/// What the interpreter does between two looks at the card.
constexpr std::size_t kEvaluationsWhileWaiting = 128;

/// The scratch space that the interpreter can need for values that fit a tape. Ticks do not count
/// it.
constexpr std::uint64_t kLeastMemory = 4 << 20;

}  // namespace

std::uint32_t tick_limit(const lang::Limits& budget) {
  if (budget.memory < kLeastMemory) return 0;
  // A tape that runs longer than this would keep a whole card waiting.
  constexpr std::uint64_t kMost = 1 << 20;
  return static_cast<std::uint32_t>(
      std::min({budget.work / tape::kTickWork, budget.memory / tape::kTickBytes, kMost}));
}

TapeExecutor::TapeExecutor(EngineContext& context, InterpreterExecutor& interpreter)
    : context_(context),
      interpreter_(interpreter),
      tick_limit_(tick_limit(context.options.budget)),
      lowered_(context.battery.solvers().size()) {}

Lowered TapeExecutor::lower_program(const lang::Graph& graph, const lang::Program& program) {
  if (context_.options.profile) return {"--profile was given"};
  if (context_.options.executor == Executor::kInterpreter) {
    return {"--executor interpreter was given"};
  }
  Stopwatch watch;
  const Lowered result = lower(graph, program, tapes_);
  context_.statistics.lowering_nanoseconds += watch.lap();
  return result;
}

const Lowered& TapeExecutor::lower_now(std::uint32_t solver) {
  const lang::Module& module = context_.battery.module();
  const std::uint32_t program = context_.battery.solvers()[solver].program;
  return lowered_[solver].emplace(module.origin(program).script
                                      ? Lowered{"it is not straight-line"}
                                      : lower_program(module.graph(), module.program(program)));
}

void TapeExecutor::run(const Batch& batch) {
  sort_out(batch);
  while (!waiting_.empty()) {
    const Stopwatch watch;
    if (!context_.watchdog.check(watch.now())) break;
    const Share share = context_.devices.share(Kernel::kTapes, waiting_.size(), true);
    if (share.on_card) {
      context_.devices.try_card([&] { run_on_card(batch, share); });
    } else {
      run_on_cpu(batch, share, watch);
    }
  }
  // The interpreter marks those that still wait as late.
  left_over_.insert(left_over_.end(), waiting_.begin(), waiting_.end());
  const auto rest = std::span(left_over_).subspan(interpreted_);
  if (!std::ranges::is_sorted(rest)) std::ranges::stable_sort(rest);
  interpreter_.run(batch, rest);
}

void TapeExecutor::sort_out(const Batch& batch) {
  for_tapes_.clear();
  left_over_.clear();
  interpreted_ = 0;
  for (std::uint32_t position = 0; position < batch.evaluations.size(); ++position) {
    const Evaluation& evaluation = batch.evaluations[position];
    const bool has_tape = lowered(evaluation.solver).refusal.empty() &&
                          context_.boards.find(context_.boards.position_of(evaluation)) != nullptr;
    (has_tape ? for_tapes_ : left_over_).push_back(position);
  }
  waiting_ = for_tapes_;
}

void TapeExecutor::make_jobs(const Batch& batch, Positions positions) {
  jobs_.resize(positions.size());
  for (std::size_t n = 0; n < positions.size(); ++n) {
    const Evaluation& evaluation = batch.evaluations[positions[n]];
    const std::uint32_t input = context_.boards.position_of(evaluation);
    const auto demos = static_cast<std::uint32_t>(context_.tasks[evaluation.task].demos.size());
    jobs_[n] = {lowered(evaluation.solver).start,
                input,
                evaluation.grid < demos ? input + 1 : tape::kAbsent,
                context_.boards.first_of(evaluation.task),
                demos,
                tape::kAbsent};
  }
}

// Where several jobs in a row ask one input for the same objects, the batch kernel extracts them.
void TapeExecutor::share_objects(const Batch& batch, Positions positions) {
  object_items_.clear();
  tables_.clear();
  for (std::size_t first = 0, end = 0; first < jobs_.size(); first = end) {
    unsigned asked = 0;
    unsigned shared = 0;
    for (; end < jobs_.size() && jobs_[end].input == jobs_[first].input; ++end) {
      const unsigned modes = lowered(batch.evaluations[positions[end]].solver).object_modes;
      if (modes == 0) continue;
      context_.statistics.shared_hits += std::popcount(asked & modes);
      shared |= asked & modes;
      asked |= modes;
    }
    if (shared == 0) continue;
    for (std::size_t n = first; n < end; ++n)
      jobs_[n].objects = static_cast<std::uint32_t>(tables_.size());
    tape::ObjectTable& table = tables_.emplace_back();
    for (int mode = 0; mode < 8; ++mode) {
      table.count[mode] = (shared >> mode & 1) != 0 ? 0 : -1;
      if (table.count[mode] == 0)
        object_items_.push_back({context_.boards.find(jobs_[first].input), mode});
    }
  }
  context_.devices.objects(object_items_, objects_);
  std::size_t item = 0;
  for (tape::ObjectTable& table : tables_) {
    for (int mode = 0; mode < 8; ++mode) {
      if (table.count[mode] < 0) continue;
      table.first[mode] = static_cast<std::uint32_t>(objects_.offsets[item]);
      table.count[mode] = static_cast<std::int32_t>(objects_[item++].size());
    }
  }
}

void TapeExecutor::run_on_cpu(const Batch& batch, Share share, Stopwatch watch) {
  Devices& devices = context_.devices;
  share.items = std::min(share.items, kJobsInSlice);
  make_jobs(batch, waiting_.first(share.items));
  share_objects(batch, waiting_);
  const std::uint64_t ahead = object_items_.empty() ? 0 : watch.lap();

  results_.resize(jobs_.size());
  outputs_.resize(batch.outputs.empty() ? 0 : jobs_.size());
  tape::Context context = library().context();
  context.tables = tables_.data();
  context.masks = objects_.masks.data();
  devices.cpu().run_tapes(context, jobs_, results_, outputs_);
  const std::uint64_t running = watch.lap();
  devices.count(Kernel::kTapes, false, share.items, running);
  context_.statistics.cpu_tape_evaluations += collect(batch, {results_, outputs_}, ahead + running);
  if (devices.card() != nullptr)
    devices.learn(Kernel::kTapes, share, ahead + running + watch.lap());
}

// Objects are extracted inline here: the card has warps to spare, and tables would have to travel.
void TapeExecutor::run_on_card(const Batch& batch, const Share& share) {
  Devices& devices = context_.devices;
  kernels::TapeQueue& queue = devices.card()->tapes();
  const Positions positions = waiting_.first(share.items);
  const bool returns_outputs = !batch.outputs.empty();
  Stopwatch watch;
  // The interpreter's time is not the card's cost, as the CPU would have spent it too.
  std::uint64_t interpreting = 0;
  std::uint64_t total = 0;
  queue.extend(library());
  feed_card(
      queue, context_.watchdog, positions.size(), returns_outputs,
      [&](std::size_t first, std::size_t size) {
        make_jobs(batch, positions.subspan(first, size));
        return kernels::TapeQueue::Slice{jobs_, returns_outputs};
      },
      [&](std::size_t /*first*/, const kernels::TapeQueue::Finished& slice) {
        const std::uint64_t nanoseconds = watch.lap() - std::exchange(interpreting, 0);
        total += nanoseconds;
        devices.count(Kernel::kTapes, true, slice.results.size(), nanoseconds);
        context_.statistics.gpu_tape_evaluations += collect(batch, slice, nanoseconds);
      },
      [&] {
        const std::uint64_t nanoseconds = interpret_a_few(batch);
        interpreting += nanoseconds;
        return nanoseconds != 0;
      });
  devices.learn(Kernel::kTapes, share, total + watch.lap());
}

std::uint64_t TapeExecutor::interpret_a_few(const Batch& batch) {
  const std::size_t count = std::min(left_over_.size() - interpreted_, kEvaluationsWhileWaiting);
  if (count == 0) return 0;
  Stopwatch watch;
  context_.devices.beside_card(
      [&] { interpreter_.run(batch, Positions(left_over_).subspan(interpreted_, count)); });
  interpreted_ += count;
  return watch.lap();
}

std::size_t TapeExecutor::collect(const Batch& batch, const kernels::TapeQueue::Finished& slice,
                                  std::uint64_t nanoseconds) {
  const std::size_t earlier = left_over_.size();
  std::uint64_t cycles = 0;
  for (const tape::Result& result : slice.results) cycles += result.cycles + std::uint64_t{1};
  const double pace = static_cast<double>(nanoseconds) / static_cast<double>(cycles);
  for (std::size_t n = 0; n < slice.results.size(); ++n) {
    const tape::Result& result = slice.results[n];
    const std::uint32_t position = waiting_[n];
    Score& score = batch.scores[position];
    if (result.status == tape::Status::kLeftBoard) left_over_.push_back(position);
    if (result.status == tape::Status::kFailed) {
      score = score_of(failure_of(result));
      const Solver& solver = context_.battery.solvers()[batch.evaluations[position].solver];
      if (context_.battery.module().origin(solver.program).is_doubtful(failure_of(result)))
        left_over_.push_back(position);
    }
    if (result.equal_cells != 0) {
      const Evaluation& evaluation = batch.evaluations[position];
      mark(score, context_.tasks[evaluation.task].demos[evaluation.grid].output,
           result.equal_cells);
    }
    score.nanoseconds = static_cast<std::uint32_t>(std::min(pace * (result.cycles + 1.0), 4e9));
    if (slice.outputs.empty()) continue;
    const bool has_grid = result.status == tape::Status::kFinished;
    unpack(context_.devices.cpu(), has_grid ? &slice.outputs[n] : nullptr, batch.outputs[position]);
  }
  waiting_ = waiting_.subspan(slice.results.size());
  const std::size_t left = left_over_.size() - earlier;
  context_.statistics.left_board += left;
  return slice.results.size() - left;
}

}  // namespace arcbatt::engine
