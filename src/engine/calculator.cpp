#include "engine/calculator.hpp"

#include "engine/failures.hpp"
#include "engine/kernel_shortcuts.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "lang/printer.hpp"

namespace arcbatt::engine {

struct Calculator::State {
  State(lang::Language chosen, const Options& options)
      : devices(options), language(chosen), budget(options.budget) {}

  Devices devices;
  KernelShortcuts shortcuts{devices};
  lang::Language language;
  lang::Limits budget;
};

Calculator::Calculator(lang::Language language, const Options& options)
    : state_(std::make_unique<State>(language, options)) {}

Calculator::~Calculator() = default;

Calculator::Answer Calculator::evaluate(std::string_view expression) {
  lang::Module module;
  try {
    module.add(lang::parse_expression(expression), state_->language);
  } catch (const lang::SourceError& error) {
    return {Status::kMalformed, error.what()};
  }
  lang::Interpreter interpreter(module.graph(), state_->budget);
  interpreter.machine().shortcuts = &state_->shortcuts;
  lang::Result result = interpreter.run(module.program(0));
  // A value can share its parts so often that its text would not fit in memory.
  if (!result.failure && result.value.weight() > state_->budget.memory) {
    result.failure.reason = lang::Reason::kMemoryLimit;
  }
  if (!result.failure) return {Status::kValue, lang::to_string(result.value)};
  result.failure.line = 0;
  return {Status::kFailed, describe(fault_of(result.failure))};
}

}  // namespace arcbatt::engine
