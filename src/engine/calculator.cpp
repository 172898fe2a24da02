#include "engine/calculator.hpp"

#include "dsl/interpreter.hpp"
#include "dsl/module.hpp"
#include "dsl/parser.hpp"
#include "dsl/printer.hpp"
#include "engine/failures.hpp"
#include "engine/kernel_shortcuts.hpp"

namespace arcbatt::engine {

struct Calculator::State {
  State(dsl::Language chosen, const Options& options)
      : devices(options), language(chosen), budget(options.budget) {}

  Devices devices;
  KernelShortcuts shortcuts{devices};
  dsl::Language language;
  dsl::Budget budget;
};

Calculator::Calculator(dsl::Language language, const Options& options)
    : state_(std::make_unique<State>(language, options)) {}

Calculator::~Calculator() = default;

Calculator::Answer Calculator::evaluate(std::string_view expression) {
  dsl::Module module;
  try {
    module.add(dsl::parse_expression(expression), state_->language);
  } catch (const dsl::SourceError& error) {
    return {Status::kMalformed, error.what()};
  }
  dsl::Interpreter interpreter(module.graph(), state_->budget);
  interpreter.machine().shortcuts = &state_->shortcuts;
  dsl::Result result = interpreter.run(module.program(0));
  // A value can share its parts so often that its text would not fit in memory.
  if (!result.failure && result.value.weight() > state_->budget.memory) {
    result.failure.reason = dsl::Reason::kMemoryLimit;
  }
  if (!result.failure) return {Status::kValue, dsl::to_string(result.value)};
  result.failure.line = 0;
  return {Status::kFailed, describe(fault_of(result.failure))};
}

}  // namespace arcbatt::engine
