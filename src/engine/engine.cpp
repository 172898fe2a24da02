#include "engine/engine.hpp"

#include <chrono>
#include <stdexcept>
#include <utility>

#include "engine/batch.hpp"
#include "engine/interpreter_executor.hpp"
#include "engine/residents.hpp"
#include "engine/tape_executor.hpp"

namespace arcbatt::engine {

struct Engine::State {
  State(const Battery& battery, std::span<const arc::Task> tasks, Options options)
      : context{battery, tasks, std::move(options)} {}

  EngineContext context;
  InterpreterExecutor interpreter{context};
  TapeExecutor tapes{context, interpreter};
  ResidentExecutor residents{context, tapes};
};

Engine::Engine(const Battery& battery, std::span<const arc::Task> tasks, Options options)
    : state_(std::make_unique<State>(battery, tasks, std::move(options))) {}

Engine::~Engine() = default;

void Engine::prepare(std::span<const Evaluation> batch) {
  EngineContext& context = state_->context;
  for (const Evaluation& evaluation : batch) {
    if (evaluation.solver >= battery().solvers().size() || evaluation.task >= tasks().size() ||
        evaluation.grid >=
            tasks()[evaluation.task].demos.size() + tasks()[evaluation.task].test_inputs.size()) {
      throw std::out_of_range("an evaluation names no solver or no grid of this engine");
    }
    context.boards.pack(evaluation.task);
    state_->tapes.lowered(evaluation.solver);
  }
}

void Engine::evaluate(std::span<const Evaluation> batch, std::vector<Score>& scores,
                      std::vector<arc::Grid>* outputs, Deadline deadline, bool counts_cells) {
  EngineContext& context = state_->context;
  prepare(batch);
  scores.assign(batch.size(), {});
  if (outputs != nullptr) outputs->resize(batch.size());
  context.watchdog.set_deadline(deadline);
  state_->tapes.run({batch, scores,
                     outputs != nullptr ? std::span(*outputs) : std::span<arc::Grid>(),
                     counts_cells});
}

Operation Engine::compile(std::string_view expression) {
  return state_->residents.compile(expression);
}

ResidentBatch Engine::load(std::span<const arc::Grid> grids) {
  return state_->residents.load(grids);
}

ResidentBatch Engine::apply(const Operation& operation, const ResidentBatch& batch) {
  return state_->residents.apply(operation, batch, {});
}

ResidentBatch Engine::apply(const Operation& operation, const ResidentBatch& batch,
                            std::span<const arc::Grid> others) {
  return state_->residents.apply(operation, batch, others);
}

std::span<const kernels::Board> Engine::boards(const ResidentBatch& batch) {
  return state_->residents.boards(batch);
}

void Engine::score(const ResidentBatch& batch, const ResidentBatch& expected,
                   std::vector<Score>& scores) {
  state_->residents.score(batch, expected, scores);
}

void Engine::fetch(const ResidentBatch& batch, std::vector<arc::Grid>& grids) {
  state_->residents.fetch(batch, grids);
}

std::size_t Engine::preferred_batch() const {
  return state_->context.devices.wants_large_batches() ? 1 << 18 : 1 << 10;
}

EngineContext& Engine::context() { return state_->context; }
const Battery& Engine::battery() const { return state_->context.battery; }
std::span<const arc::Task> Engine::tasks() const { return state_->context.tasks; }
std::string Engine::isa() const { return state_->context.devices.cpu().name(); }
std::string Engine::device_note() const { return state_->context.devices.note(); }

std::string Engine::device() const {
  const kernels::Device* const card = state_->context.devices.card();
  return card != nullptr ? card->name() : "cpu";
}

Statistics Engine::statistics() const {
  Statistics statistics = state_->context.statistics;
  state_->context.devices.add_to(statistics);
  state_->interpreter.add_to(statistics);
  return statistics;
}

LoweringSummary Engine::lowering_summary(Deadline deadline) {
  LoweringSummary summary;
  for (std::uint32_t solver = 0; solver < battery().solvers().size(); ++solver) {
    const bool is_late = has_passed(deadline);
    if (is_late && !state_->tapes.has_lowered(solver)) continue;
    const std::string_view refusal = state_->tapes.lowered(solver).refusal;
    ++(refusal.empty() ? summary.lowered : summary.refused[std::string(refusal)]);
  }
  return summary;
}

}  // namespace arcbatt::engine
