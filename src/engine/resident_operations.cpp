#include <algorithm>
#include <stdexcept>
#include <string>
#include <utility>

#include "base/input_error.hpp"
#include "engine/failures.hpp"
#include "engine/feed_card.hpp"
#include "engine/kernel_shortcuts.hpp"
#include "engine/residents.hpp"
#include "lang/interpreter.hpp"
#include "lang/parser.hpp"

namespace arcbatt::engine {
namespace {

namespace tape = kernels::tape;

/// The CPU's slices, and the runs of boards that travel when the interpreter needs some of them.
constexpr std::size_t kValuesInSlice = 1024;

/// One operation in the interpreter.
class InterpretedOperation {
 public:
  InterpretedOperation(EngineContext& context, const lang::Module& module)
      : context_(context),
        program_(module.program(0)),
        interpreter_(module.graph(), context.options.budget),
        shortcuts_(context.devices) {
    interpreter_.machine().shortcuts = &shortcuts_;
    interpreter_.machine().tick = [&watchdog = context.watchdog] {
      watchdog.check(Clock::now());
      return true;
    };
  }

  lang::Result run(const arc::Grid& input, const arc::Grid* other) {
    // Reading the clock takes as long as a quick operation.
    constexpr std::uint64_t kBetweenBeats = 32;
    if (++context_.statistics.interpreted_evaluations % kBetweenBeats == 0) {
      context_.watchdog.check(Clock::now());
    }
    interpreter_.set_input(input, {});
    if (other != nullptr) interpreter_.set_other(*other);
    return interpreter_.run(program_);
  }

 private:
  EngineContext& context_;
  const lang::Program& program_;
  lang::Interpreter interpreter_;
  KernelShortcuts shortcuts_;
};

}  // namespace

Operation ResidentExecutor::compile(std::string_view expression) {
  auto compiled = std::make_shared<Compiled>();
  compiled->home = home_;
  try {
    compiled->module.add(lang::parse_expression(expression), lang::FileScope{});
  } catch (const lang::SourceError& error) {
    throw InputError(lang::backquoted(expression) + ":" + error.what());
  }
  const lang::Program& program = compiled->module.program(0);
  compiled->lowered = program.reads_demos ? Lowered{"a tape has one input"}
                                          : tapes_.lower_program(compiled->module.graph(), program);
  Operation operation;
  operation.compiled_ = std::move(compiled);
  return operation;
}

ResidentBatch ResidentExecutor::apply(const Operation& operation, const ResidentBatch& batch,
                                      std::span<const arc::Grid> others) {
  if (!operation.compiled_ || operation.compiled_->home != home_) {
    throw std::invalid_argument("an operation is not of this engine");
  }
  const Compiled& compiled = *operation.compiled_;
  if (compiled.module.program(0).reads_demos && others.empty()) {
    throw std::invalid_argument("an operation reads `J`, and none was given");
  }
  const std::shared_ptr<Values>& from = values_of(batch);
  if (from->size == 0) return batch;
  const bool has_tape = compiled.lowered.refusal.empty();
  Share share = has_tape ? choose(compiled, *from) : Share{from->size};

  Stopwatch watch;
  std::shared_ptr<Values> to;
  if (share.on_card && try_card([&] { to = apply_on(true, compiled, *from); })) {
    to->origin = from->is_on_host() ? from : from->origin;
    to->history = from->history;
    to->history.push_back(operation.compiled_);
  } else {
    bring_to_host(*from);
    watch.lap();
    share.on_card = false;
    to = apply_on(false, compiled, *from, others);
  }
  if (has_tape) context_.devices.learn(Kernel::kOperations, share, watch.lap());
  return handle_of(std::move(to));
}

// A batch cannot be split between devices, so a trial runs on a copy of its start.
Share ResidentExecutor::choose(const Compiled& operation, Values& from) {
  if (!from.is_on_host()) return {from.size, true};
  for (;;) {
    const Share share = context_.devices.share(Kernel::kOperations, from.size, true);
    if (share.items == from.size) return share;
    Values sample(home_, share.items);
    sample.host.assign(from.host.data(), from.host.data() + share.items);
    Values ignored(home_, share.items);
    Stopwatch watch;
    if (!share.on_card) {
      run_on_cpu(operation, sample, ignored);
    } else if (!try_card([&] { run_on_card(operation, sample, ignored); })) {
      return {from.size};
    }
    context_.devices.learn(Kernel::kOperations, share, watch.lap());
  }
}

std::shared_ptr<ResidentExecutor::Values> ResidentExecutor::apply_on(
    bool on_card, const Compiled& operation, Values& from, std::span<const arc::Grid> others) {
  auto to = std::make_shared<Values>(home_, from.size);
  unfinished_.clear();
  if (on_card) {
    run_on_card(operation, from, *to);
  } else if (operation.lowered.refusal.empty()) {
    run_on_cpu(operation, from, *to);
  } else {
    to->allocate_host();
    for (std::uint32_t n = 0; n < from.size; ++n) unfinished_.push_back({n, {}});
  }
  if (!unfinished_.empty()) settle(operation, from, *to, others);
  return to;
}

void ResidentExecutor::make_jobs(const Compiled& operation, std::size_t first, std::size_t count) {
  jobs_.resize(count);
  auto position = static_cast<std::uint32_t>(first);
  for (tape::Job& job : jobs_) {
    job = {operation.lowered.start, position++, tape::kAbsent, 0, 0, tape::kAbsent};
  }
}

std::size_t ResidentExecutor::collect(std::size_t first, std::span<const tape::Result> results) {
  std::size_t stayed = results.size();
  for (std::size_t n = 0; n < results.size(); ++n) {
    if (results[n].status == tape::Status::kFinished) continue;
    const bool failed = results[n].status == tape::Status::kFailed;
    unfinished_.push_back({static_cast<std::uint32_t>(first + n),
                           failed ? tapes_.failure_of(results[n]) : lang::Failure{}});
    stayed -= failed ? 0 : 1;
  }
  return stayed;
}

void ResidentExecutor::run_on_cpu(const Compiled& operation, const Values& from, Values& to) {
  to.allocate_host();
  kernels::TapeLibrary library = tapes_.library();
  library.boards = from.host;
  Stopwatch watch;
  for (std::size_t first = 0; first < from.size; first += kValuesInSlice) {
    context_.watchdog.check(watch.now());
    make_jobs(operation, first, std::min(kValuesInSlice, from.size - first));
    results_.resize(jobs_.size());
    context_.devices.cpu().run_tapes(library, jobs_, results_, std::span(to.host).subspan(first));
    context_.statistics.cpu_tape_evaluations += collect(first, results_);
    context_.devices.count(Kernel::kOperations, false, jobs_.size(), watch.lap());
  }
}

void ResidentExecutor::run_on_card(const Compiled& operation, Values& from, Values& to) {
  Stopwatch watch;
  kernels::GpuDevice& card = *context_.devices.card();
  bring_to_card(from);
  to.card = card.new_boards(from.size);
  card.tapes().extend(tapes_.library());
  feed_card(
      card.tapes(), context_.watchdog, from.size, false,
      [&](std::size_t first, std::size_t size) {
        make_jobs(operation, first, size);
        return kernels::TapeQueue::Slice{jobs_, false, from.card.get(), to.card.get()};
      },
      [&](std::size_t first, const kernels::TapeQueue::Finished& slice) {
        context_.statistics.gpu_tape_evaluations += collect(first, slice.results);
        context_.devices.count(Kernel::kOperations, true, slice.results.size(), watch.lap());
      },
      [] { return false; });
}

// An off-board value's board has no height, and every tape starts by reading its input, so such
// values are among the unfinished.
void ResidentExecutor::settle(const Compiled& operation, Values& from, Values& to,
                              std::span<const arc::Grid> others) {
  const kernels::CpuDevice& cpu = context_.devices.cpu();
  std::vector<std::uint32_t> redone;
  for (const auto& [position, failure] : unfinished_) {
    const OffBoardValue* const off_board_value = from.off_board_value_at(position);
    if (off_board_value != nullptr && off_board_value->grid.cells.empty()) {
      to.off_board_values.push_back(*off_board_value);
    } else if (failure) {
      to.off_board_values.push_back({position, {}, score_of(failure)});
    } else {
      redone.push_back(position);
    }
    if (to.is_on_host()) to.host[position] = {};
  }
  if (operation.lowered.refusal.empty()) context_.statistics.left_board += redone.size();

  Stopwatch watch;
  InterpretedOperation redoer(context_, operation.module);
  arc::Grid input;
  for (auto next = redone.begin(); next != redone.end();) {
    const std::uint32_t first = *next;
    const auto end = std::lower_bound(next, redone.end(), first + kValuesInSlice);
    const auto inputs = from.window(first, end[-1] + 1 - first, inputs_);
    const auto outputs = to.window(first, inputs.size(), outputs_);
    for (; next != end; ++next) {
      const OffBoardValue* const off_board_value = from.off_board_value_at(*next);
      if (off_board_value == nullptr) unpack(cpu, &inputs[*next - first], input);
      const auto [value, failure] =
          redoer.run(off_board_value != nullptr ? off_board_value->grid : input,
                     others.empty() ? nullptr : &others[*next % others.size()]);
      kernels::Board& board = outputs[*next - first];
      if (!failure && value.kind() == lang::Kind::kGrid &&
          cpu.pack(value.cells().data(), static_cast<int>(value.size()),
                   static_cast<int>(value.width()), board)) {
        continue;
      }
      board = {};
      to.off_board_values.push_back(failure ? OffBoardValue{*next, {}, score_of(failure)}
                                            : OffBoardValue{*next, lang::to_grid(value), {}});
    }
    if (to.card) to.card->write(first, outputs);
  }
  context_.statistics.interpreter_nanoseconds += watch.lap();
  std::ranges::sort(to.off_board_values, {}, &OffBoardValue::position);
}

}  // namespace arcbatt::engine
