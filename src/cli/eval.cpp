#include <iostream>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "engine/calculator.hpp"

namespace arcbatt::cli {
namespace {

using Status = engine::Calculator::Status;

Status answer(engine::Calculator& calculator, std::string_view expression,
              const std::string& place) {
  const auto [status, text] = calculator.evaluate(expression);
  print(status == Status::kValue ? text + "\n" : "error\n");
  if (status != Status::kValue)
    say_error(place + (status == Status::kMalformed ? ":" : ": ") + text);
  return status;
}

void answer_each_line(engine::Calculator& calculator) {
  std::size_t number = 0;
  for (std::string line; std::getline(std::cin, line);) {
    answer(calculator, line, "line " + std::to_string(++number) + " of the input: expression");
  }
}

int evaluate(const EvalArguments& arguments) {
  engine::Options options = arguments.options;
  options.warn = warn;
  const auto language = arguments.dialect ? lang::Language::kDialect : lang::Language::kArcDsl;
  engine::Calculator calculator(language, options);
  if (!arguments.expression) {
    answer_each_line(calculator);
    return 0;
  }
  const Status status = answer(calculator, *arguments.expression, "expression");
  if (status == Status::kValue) return 0;
  return status == Status::kFailed ? 1 : 2;
}

}  // namespace

int execute(const Context& context, const EvalArguments& arguments) {
  int status = 0;
  context.world.on_root([&] { status = evaluate(arguments); });
  return status;
}

}  // namespace arcbatt::cli
