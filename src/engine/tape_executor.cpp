#include "engine/tape_executor.hpp"

#include <algorithm>
#include <bit>

#include "dsl/module.hpp"
#include "engine/failures.hpp"

namespace arcbatt::engine {
namespace {

namespace tape = kernels::tape;

/// About a millisecond of a core's time, between which the pulse beats.
constexpr std::size_t kJobsInSlice = 1024;

/// The interpreter's scratch space for a full board. Below this, it could meet the memory limit
/// in ways that ticks do not count.
constexpr std::uint64_t kLeastMemory = 256 << 10;

}  // namespace

std::uint32_t tick_limit(const dsl::Budget& budget) {
  if (budget.memory < kLeastMemory) return 0;
  // A tape that runs longer than this would keep a whole card waiting.
  constexpr std::uint64_t kMost = 1 << 20;
  return static_cast<std::uint32_t>(
      std::min({budget.work / tape::kTickWork, budget.memory / tape::kTickBytes, kMost}));
}

TapeExecutor::TapeExecutor(Workshop& workshop)
    : workshop_(workshop),
      tick_limit_(tick_limit(workshop.options.budget)),
      lowered_(workshop.battery.solvers().size()) {}

const Lowered& TapeExecutor::lower_now(std::uint32_t solver) {
  if (workshop_.options.profile) return lowered_[solver].emplace(Lowered{"--profile was given"});
  if (workshop_.options.executor == Executor::kInterpreter) {
    return lowered_[solver].emplace(Lowered{"--executor interpreter was given"});
  }
  Stopwatch watch;
  const dsl::Module& module = workshop_.battery.module();
  const Lowered& result = lowered_[solver].emplace(
      lower(module.graph(), module.program(workshop_.battery.solvers()[solver].program), tapes_));
  workshop_.statistics.lowering_nanoseconds += watch.lap();
  return result;
}

void TapeExecutor::run(const Batch& batch, std::vector<std::uint32_t>& left_over) {
  left_over.clear();
  for (std::size_t next = 0; next < batch.evaluations.size();) {
    const auto earlier = static_cast<std::ptrdiff_t>(left_over.size());
    next = plan(batch, next, left_over);
    if (jobs_.empty()) continue;
    Stopwatch watch;
    if (workshop_.pulse.beat(watch.now())) {
      share_objects(batch);
      launch(batch);
      collect(batch, watch.lap(), left_over);
    } else {
      // The interpreter marks them as late.
      left_over.insert(left_over.end(), positions_.begin(), positions_.end());
    }
    std::sort(left_over.begin() + earlier, left_over.end());
  }
}

std::size_t TapeExecutor::plan(const Batch& batch, std::size_t first,
                               std::vector<std::uint32_t>& left_over) {
  jobs_.clear();
  positions_.clear();
  auto position = static_cast<std::uint32_t>(first);
  for (; position < batch.evaluations.size() && jobs_.size() < kJobsInSlice; ++position) {
    const Evaluation& evaluation = batch.evaluations[position];
    const Lowered& solver = lowered(evaluation.solver);
    const std::uint32_t input = workshop_.boards.position_of(evaluation);
    const auto demos = static_cast<std::uint32_t>(workshop_.tasks[evaluation.task].demos.size());
    if (!solver.refusal.empty() || workshop_.boards.find(input) == nullptr) {
      left_over.push_back(position);
      continue;
    }
    jobs_.push_back({solver.start, input, evaluation.grid < demos ? input + 1 : tape::kAbsent,
                     workshop_.boards.first_of(evaluation.task), demos, tape::kAbsent});
    positions_.push_back(position);
  }
  return position;
}

// Where several jobs in a row ask one input for the same objects, the batch kernel extracts them.
void TapeExecutor::share_objects(const Batch& batch) {
  object_items_.clear();
  tables_.clear();
  for (std::size_t first = 0, end = 0; first < jobs_.size(); first = end) {
    unsigned asked = 0;
    unsigned shared = 0;
    for (; end < jobs_.size() && jobs_[end].input == jobs_[first].input; ++end) {
      const unsigned modes = lowered(batch.evaluations[positions_[end]].solver).object_modes;
      workshop_.statistics.shared_hits += std::popcount(asked & modes);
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
        object_items_.push_back({workshop_.boards.find(jobs_[first].input), mode});
    }
  }
  workshop_.devices.objects(object_items_, objects_);
  std::size_t item = 0;
  for (tape::ObjectTable& table : tables_) {
    for (int mode = 0; mode < 8; ++mode) {
      if (table.count[mode] < 0) continue;
      table.first[mode] = static_cast<std::uint32_t>(objects_.offsets[item]);
      table.count[mode] = static_cast<std::int32_t>(objects_[item++].size());
    }
  }
}

void TapeExecutor::launch(const Batch& batch) {
  results_.resize(jobs_.size());
  outputs_.resize(batch.outputs.empty() ? 0 : jobs_.size());
  const tape::Context context{
      tapes_.code.data(), tapes_.constants.data(), workshop_.boards.boards().data(),
      tables_.data(),     objects_.masks.data(),   tick_limit_};
  workshop_.devices.run(Kernel::kTapes, jobs_.size(), [&](kernels::Device& /*device*/) {
    workshop_.devices.cpu().run_tapes(context, jobs_, results_, outputs_);
  });
}

void TapeExecutor::collect(const Batch& batch, std::uint64_t nanoseconds,
                           std::vector<std::uint32_t>& left_over) {
  std::uint64_t cycles = 0;
  for (const tape::Result& result : results_) cycles += result.cycles + std::uint64_t{1};
  const double pace = static_cast<double>(nanoseconds) / static_cast<double>(cycles);
  for (std::size_t n = 0; n < results_.size(); ++n) {
    const tape::Result& result = results_[n];
    const Evaluation& evaluation = batch.evaluations[positions_[n]];
    Score& score = batch.scores[positions_[n]];
    if (result.status == tape::Status::kLeftBoard) {
      left_over.push_back(positions_[n]);
      ++workshop_.statistics.left_board;
    } else {
      ++workshop_.statistics.cpu_tape_evaluations;
    }
    if (result.status == tape::Status::kFailed)
      score = score_of(tapes_.failures[result.instruction]);
    if (result.equal_cells != 0) {
      mark(score, workshop_.tasks[evaluation.task].demos[evaluation.grid].output,
           result.equal_cells);
    }
    score.nanoseconds = static_cast<std::uint32_t>(pace * (result.cycles + 1.0));
    if (outputs_.empty()) continue;
    arc::Grid& output = batch.outputs[positions_[n]];
    const bool has_grid = result.status == tape::Status::kFinished;
    output.height = has_grid ? outputs_[n].height : 0;
    output.width = has_grid ? outputs_[n].width : 0;
    output.cells.resize(std::size_t{1} * output.height * output.width);
    if (has_grid) workshop_.devices.cpu().unpack(outputs_[n], output.cells.data());
  }
}

}  // namespace arcbatt::engine
