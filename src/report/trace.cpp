#include "report/trace.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include "engine/failures.hpp"
#include "lang/compiler.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/names.hpp"
#include "lang/printer.hpp"
#include "lang/python/runner.hpp"

namespace arcbatt::report {
namespace {

using lang::Expression;
using Form = Expression::Form;

constexpr std::size_t kLongestExpression = 400;

void write(const Expression& expression, std::string& text);

void write_items(std::span<const Expression> items, std::string& text) {
  for (const Expression& item : items) {
    if (text.size() > kLongestExpression) return;
    if (&item != items.data()) text += ", ";
    if (!item.keyword.empty()) text.append(item.keyword) += '=';
    write(item, text);
  }
}

/// From the tree, so that it is one line whatever comments and breaks the source has.
void write(const Expression& expression, std::string& text) {
  const std::span<const Expression> parts = expression.parts;
  switch (expression.form) {
    case Form::kName: text += expression.token.text; return;
    case Form::kLiteral: text += lang::to_string(expression.literal); return;
    case Form::kTuple:
      write_items(parts, text += '(');
      text += parts.size() == 1 ? ",)" : ")";
      return;
    case Form::kSet:
      write_items(parts, text += parts.empty() ? "frozenset(" : "frozenset({");
      text += parts.empty() ? ")" : "})";
      return;
    case Form::kCall:
      write(parts[0], text);
      write_items(parts.subspan(1), text += '(');
      text += ')';
      return;
  }
}

/// Each value is the result of the solver as far as it has come, run by the interpreter, which
/// keeps what they share. So a trace cannot differ from a run.
class Tracer {
 public:
  Tracer(const lang::File& file, const arc::Task& task, const arc::Grid& input,
         const lang::Limits& budget)
      : scope_(lang::scope_of(file)), input_(input), interpreter_(graph_, budget) {
    interpreter_.set_input(input, task.demos);
  }

  std::vector<TraceStep> trace(const lang::Function& solver) && {
    so_far_.name = solver.name;
    so_far_.parameters = solver.parameters;
    const std::vector<bool> used = lang::used_assignments(solver);
    for (std::size_t n = 0; n < used.size(); ++n) {
      const lang::Assignment& assignment = solver.assignments[n];
      if (!visit(assignment.value, assignment.name, used[n]) && used[n]) return std::move(steps_);
      so_far_.assignments.push_back(assignment);
    }
    visit(solver.result, "return", true);
    return std::move(steps_);
  }

 private:
  /// Returns whether the expression has a value. One without a name shows only if it is a call.
  bool visit(const Expression& expression, std::string_view name, bool is_used) {
    for (const Expression& part : expression.parts) {
      if (!visit(part, {}, is_used)) return false;
    }
    if (name.empty() && expression.form != Form::kCall) return true;
    TraceStep step{expression.token.line, std::string(name), {}, is_used, {}, {}};
    write(expression, step.expression);
    step.expression = shortened(std::move(step.expression), kLongestExpression);
    const bool is_function = evaluate(expression, step);
    const bool has_value = step.failure.empty();
    // A function within a call would only repeat its own text.
    if (!name.empty() || !is_function) steps_.push_back(std::move(step));
    return has_value;
  }

  /// Returns whether the value is a function.
  bool evaluate(const Expression& expression, TraceStep& step) {
    so_far_.result = expression;
    lang::Program program;
    try {
      program = lang::Compiler(lang::primitives(), graph_, constants_).compile(so_far_, scope_);
    } catch (const lang::SourceError& error) {
      step.failure = error.what();  // Only an unused line can have escaped the battery's check.
      return false;
    }
    const lang::Result result = interpreter_.run(program);
    if (result.failure) {
      engine::Fault fault = engine::fault_of(result.failure);
      if (fault.line == step.line) fault.line = 0;
      step.failure = engine::describe(fault);
      return false;
    }
    step.value = value_drawing_of(result.value, program.language, input_);
    return result.value.is_function();
  }

  lang::FileScope scope_;
  const arc::Grid& input_;
  lang::Machine constants_;
  lang::Graph graph_{2};
  lang::Interpreter interpreter_;
  lang::Function so_far_;
  std::vector<TraceStep> steps_;
};

std::vector<TraceStep> trace_script(const lang::Origin& origin, const arc::Task& task,
                                    const arc::Grid& input, const lang::Limits& budget) {
  constexpr std::size_t kMostSteps = 200;
  const auto script = lang::python::compile(*origin.source, origin.line,
                                            {.skips_unused = !origin.script, .traces = true});
  std::vector<TraceStep> steps;
  lang::python::Runner runner(budget);
  runner.observe([&](std::uint32_t line, std::string_view name, std::string_view text,
                     const std::function<std::optional<lang::Value>()>& value) {
    if (steps.size() >= kMostSteps && name != "return") return;
    const std::optional<lang::Value> plain = value();
    TraceStep step{
        line, std::string(name), shortened(std::string(text), kLongestExpression), true, {}, {}};
    if (plain) step.value = value_drawing_of(*plain, runner.machine().language(), input);
    if (steps.size() > kMostSteps) steps.pop_back();
    steps.push_back(std::move(step));
  });
  if (const lang::Failure failure = runner.run(*script, input, task.demos).failure) {
    steps.push_back({failure.line,
                     {},
                     {},
                     true,
                     {},
                     engine::describe(engine::fault_of({failure.reason, failure.primitive}))});
  }
  return steps;
}

}  // namespace

std::vector<TraceStep> trace_solver(std::span<const engine::SourceFile> sources,
                                    const engine::Battery& battery, const engine::Solver& solver,
                                    const arc::Task& task, const arc::Grid& input,
                                    const lang::Limits& budget) {
  const lang::Origin& origin = battery.module().origin(solver.program);
  lang::Interpreter interpreter(battery.module().graph(), budget);
  interpreter.set_input(input, task.demos);
  if (origin.script ||
      origin.is_doubtful(interpreter.run(battery.module().program(solver.program)).failure)) {
    return trace_script(origin, task, input, budget);
  }
  for (const engine::SourceFile& source : sources) {
    if (source.path != solver.path) continue;
    const lang::File file = engine::parse_source(source);
    for (const lang::Function& function : file.functions) {
      if (std::cmp_equal(function.name.line, solver.line) && function.source == solver.source) {
        return Tracer(file, task, input, budget).trace(function);
      }
    }
  }
  throw std::logic_error("the source of " + solver.name + " is not among the files");
}

}  // namespace arcbatt::report
