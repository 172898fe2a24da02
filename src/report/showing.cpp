#include "report/showing.hpp"

#include <algorithm>
#include <numeric>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "explain/explanation.hpp"
#include "io/program_file.hpp"

namespace arcbatt::report {
namespace {

/// The solvers that are `wanted`. If there are none, one that did not load is an error.
template <class Wanted>
std::vector<std::uint32_t> solvers_that(const engine::Battery& battery, Wanted wanted) {
  std::vector<std::uint32_t> chosen;
  for (std::uint32_t n = 0; n < battery.solvers().size(); ++n) {
    if (wanted(battery.solvers()[n])) chosen.push_back(n);
  }
  const auto rejection = std::ranges::find_if(battery.rejections(), wanted);
  if (chosen.empty() && rejection != battery.rejections().end()) {
    throw InputError(rejection->message);
  }
  return chosen;
}

std::vector<std::uint32_t> named_solvers(const engine::Battery& battery,
                                         const std::vector<std::string>& names) {
  std::vector<std::uint32_t> chosen;
  for (const std::string& name : names) {
    const auto named = solvers_that(
        battery, [&](const auto& each) { return each.name == name || each.path == name; });
    if (named.empty()) {
      throw InputError(std::string("--solver ")
                           .append(name)
                           .append(": no such name among the ")
                           .append(count_of(battery.solvers().size(), "solver")));
    }
    chosen.insert(chosen.end(), named.begin(), named.end());
  }
  return chosen;
}

/// The pairs that were asked for, or else the first that goes wrong, or else the first.
std::vector<std::size_t> exercises_to_trace(const Showing& showing, const Performance& performance,
                                            const ShowPlan& plan) {
  if (!plan.demos.empty() || !plan.tests.empty()) return showing.shown;
  for (std::size_t n = 0; n < performance.outputs.size(); ++n) {
    if (!performance.outputs[n].objection.empty()) return {n};
  }
  return {0};
}

/// A name that is assigned twice would leave it unclear which step is meant.
void add_sentences(std::vector<TraceStep>& trace, const std::string& source) {
  for (const explain::Step& step : explain::explanation_of(source).steps) {
    const std::string name = step.name.empty() ? "return" : step.name;
    if (step.depth > 0 || std::ranges::count(trace, name, &TraceStep::name) != 1) continue;
    std::ranges::find(trace, name, &TraceStep::name)->sentence = step.sentence;
  }
}

}  // namespace

Showing show_task(const arc::Task& task, const arc::Solution& solution, const ShowPlan& plan) {
  Showing showing{&task, pairs_of(task, solution), {}, {}};
  const auto pick = [&](const std::string& kind, const std::vector<std::size_t>& numbers,
                        std::size_t first, std::size_t count) {
    const auto beyond = std::ranges::find_if(numbers, [&](std::size_t n) { return n > count; });
    if (beyond != numbers.end()) {
      throw InputError("--" + kind + " " + std::to_string(*beyond) + ": task " + task.id + " has " +
                       count_of(count, kind));
    }
    for (std::size_t n = 1; n <= count; ++n) {
      if ((plan.demos.empty() && plan.tests.empty()) || std::ranges::count(numbers, n) > 0) {
        showing.shown.push_back(first + n - 1);
      }
    }
  };
  pick("demo", plan.demos, 0, task.demos.size());
  pick("test", plan.tests, task.demos.size(), task.test_inputs.size());
  return showing;
}

void add_solvers(Showing& showing, engine::Engine& engine, std::uint32_t task,
                 std::span<const engine::SourceFile> sources, const ShowPlan& plan) {
  const engine::Battery& battery = engine.battery();
  const auto is_own = [&](const auto& each) { return io::own_task(each) == showing.task->id; };
  std::vector<std::uint32_t> chosen =
      plan.names.empty() ? solvers_that(battery, is_own) : named_solvers(battery, plan.names);
  const bool is_stand_in = chosen.empty() && (battery.solvers().size() > 1 ||
                                              battery.solvers().at(0).name.starts_with("solve_"));
  if (chosen.empty()) {
    std::vector<std::uint32_t> all(battery.solvers().size());
    std::iota(all.begin(), all.end(), 0);
    chosen = {nearest_solver(engine, all, task)};
  }
  for (const std::uint32_t solver : chosen) {
    Performance performance{
        &battery.solvers()[solver], is_stand_in, play(engine, solver, task, showing.exercises), {}};
    performance.traces.resize(showing.exercises.size());
    if (plan.trace) {
      for (const std::size_t n : exercises_to_trace(showing, performance, plan)) {
        performance.traces[n] = trace_solver(sources, battery, *performance.solver, *showing.task,
                                             *showing.exercises[n].input, plan.budget);
        add_sentences(performance.traces[n], performance.solver->source);
      }
    }
    showing.performances.push_back(std::move(performance));
  }
}

}  // namespace arcbatt::report
