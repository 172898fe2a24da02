#include <sys/ioctl.h>
#include <unistd.h>

#include <cstdlib>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/show_answers.hpp"
#include "report/showing.hpp"

namespace arcbatt::cli {
namespace {

/// Three grids of 30 columns, side by side.
constexpr std::size_t kPipedColumns = 200;

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value == nullptr ? "" : value;
}

void show(const ShowArguments& arguments) {
  const io::TaskSet set = io::load_tasks(arguments.tasks, arguments.selection);
  const report::ShowPlan plan{arguments.names, arguments.demos, arguments.tests, arguments.trace,
                              arguments.options.budget};
  std::optional<io::SolverSet> solvers;
  std::optional<engine::Engine> engine;
  if (!arguments.solvers.empty() || !arguments.names.empty() || arguments.trace) {
    const auto stored = arguments.names.empty() ? io::Programs::kBest : io::Programs::kEvery;
    solvers = io::load_solvers(arguments.solvers, stored, arguments.tasks.leave_out, warn);
    engine::Options options = arguments.options;
    options.device = engine::DeviceChoice::kCpu;
    engine.emplace(solvers->battery, set.tasks, options);
  }
  const report::Terminal terminal = terminal_for(arguments.colour, arguments.columns);
  // Nothing is printed until every task has been found sound.
  std::string text;
  io::JsonWriter json;
  json.key("tasks").begin_list();
  for (std::uint32_t task = 0; task < set.tasks.size(); ++task) {
    report::Showing showing = report::show_task(set.tasks[task], set.solutions[task], plan);
    if (solvers && engine) report::add_solvers(showing, *engine, task, solvers->sources, plan);
    if (arguments.json) {
      report::add_showing(json, showing);
    } else {
      text.append(task == 0 ? "" : "\n").append(report::showing_text(showing, terminal));
    }
  }
  if (solvers) warn_of_rejections(solvers->battery);
  if (arguments.json) return print(json.end_list().finish());
  print_styled(text);
}

}  // namespace

report::Terminal terminal_for(ShowArguments::Colour colour, std::size_t columns) {
  report::Terminal terminal{report::Palette::kDigits, columns};
  winsize window{};
  ioctl(STDOUT_FILENO, TIOCGWINSZ, &window);
  if (terminal.columns == 0) terminal.columns = window.ws_col > 0 ? window.ws_col : kPipedColumns;
  const bool takes_colour =
      isatty(STDOUT_FILENO) != 0 && variable("NO_COLOR").empty() && variable("TERM") != "dumb";
  if (colour == ShowArguments::Colour::kAlways ||
      (colour == ShowArguments::Colour::kAuto && takes_colour)) {
    const bool is_exact = variable("COLORTERM") == "truecolor" || variable("COLORTERM") == "24bit";
    terminal.palette = is_exact ? report::Palette::kExact : report::Palette::kIndexed;
  }
  return terminal;
}

int execute(const Context& context, const ShowArguments& arguments) {
  context.world.on_root([&] {
    const ShowArguments sorted = with_answers_apart(arguments);
    (sorted.answers.empty() ? show : show_answers)(sorted);
  });
  return 0;
}

}  // namespace arcbatt::cli
