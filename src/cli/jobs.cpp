// `run`, `solve` and `evolve`.
#include <optional>
#include <utility>

#include "base/input_files.hpp"
#include "base/sample.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/interruption.hpp"
#include "cli/progress_bar.hpp"
#include "cli/show_answers.hpp"
#include "io/library/store.hpp"
#include "io/solver_set.hpp"
#include "jobs/run.hpp"
#include "jobs/session.hpp"
#include "report/answers_report.hpp"
#include "report/evolve_report.hpp"
#include "report/run_report.hpp"
#include "report/solve_report.hpp"

namespace arcbatt::cli {
namespace {

/// Reads the inputs, and opens the session with them.
void open_job(const Context& context, const JobArguments& arguments, jobs::Session& session,
              jobs::Policy& policy) {
  jobs::Job job;
  job.command_line = context.command_line;
  job.version = context.version;
  job.seed = arguments.selection.seed;
  const lang::Limits& budget = arguments.options.engine.budget;
  job.settings = {{"--seed", std::to_string(job.seed)},
                  {"--battery", std::to_string(arguments.battery)},
                  {"--max-work", std::to_string(budget.work)},
                  {"--max-memory", std::to_string(budget.memory)}};
  job.set = io::load_all_tasks(arguments.tasks, arguments.selection);
  job.questions = std::move(job.set.questions);
  io::SolverSet solvers =
      io::load_solvers(arguments.solvers, io::Programs::kDistinct, arguments.tasks.leave_out, warn);

  std::vector<std::string> files = job.set.files;
  for (const std::string& path : solvers.files) {
    files.push_back(path);
    if (!io::is_library(path)) continue;
    for (std::string& file : io::library_files(path)) files.push_back(std::move(file));
  }
  for (const std::string& path : arguments.differs) {
    job.differs.push_back({path, read_text(path, kSolverFileLimit)});
    files.push_back(path);
  }
  job.solvers = std::move(solvers.sources);
  if (arguments.battery > 0) {
    job.kept = sample_positions(solvers.battery.solvers().size(), arguments.battery, job.seed);
    solvers.battery.keep(*job.kept);
  }
  session.open(std::move(job), std::move(solvers.battery), files, policy);
  warn_of_rejections(session.battery());
  if (session.job().command == jobs::Command::kSolve) warn_of_unsearchable(session.job().set.tasks);
}

std::string summary_of(const jobs::Results& results, const io::RunTimes& times,
                       const JobArguments& arguments) {
  if (const auto* run = std::get_if<io::Run>(&results)) {
    return (arguments.json ? report::run_json : report::run_text)(*run, times, arguments.detail);
  }
  if (const auto* solve = std::get_if<io::Solve>(&results)) {
    return (arguments.json ? report::solve_json : report::solve_text)(*solve, times,
                                                                      arguments.detail);
  }
  const auto& evolve = std::get<io::Evolve>(results);
  return (arguments.json ? report::evolve_json : report::evolve_text)(evolve, times,
                                                                      arguments.detail);
}

/// Only of a few tasks, and the steps only of one.
void draw_answers(const io::Solve& solve) {
  constexpr std::size_t kFewTasks = 5;
  const std::vector<arc::Task>& tasks = solve.set.tasks;
  const report::Terminal terminal = terminal_for(ShowArguments::Colour::kAuto, 0);
  for (std::size_t n = 0; n < tasks.size() && tasks.size() <= kFewTasks; ++n) {
    if (io::is_stand_in(tasks[n])) continue;
    const io::TaskAnswers answers = io::given_answers(jobs::ReadableAnswers().of(solve, n), 2);
    print_styled(report::answers_text(
                     {tasks[n], solve.set.solutions[n], answers, {}, tasks.size() == 1}, terminal) +
                 "\n");
  }
}

int run_job(const Context& context, const JobArguments& arguments, jobs::Policy& policy,
            double seconds, const ProgramOutputs& more = {}, const std::string& library = {}) {
  context.world.start_heartbeat(has_stop_signal, arguments.rank_timeout);
  const jobs::OutputPaths paths{arguments.output, arguments.submission, more.programs,
                                more.candidates,  more.steps,           more.top};
  jobs::Session session(context.world, {paths, library, arguments.journal, arguments.resume, warn});
  context.world.on_root([&] { open_job(context, arguments, session, policy); });
  note_job_has_begun();

  jobs::DriverOptions options{arguments.options, seconds, arguments.rank_timeout,
                              arguments.detail.timing || arguments.json};
  options.cluster.engine.warn = warn;
  std::optional<ProgressBar> bar;
  std::string title;
  const auto show = [&](const jobs::Progress& progress) {
    if (std::exchange(title, progress.title) != progress.title) bar.emplace(title);
    bar->show(progress.done, progress.total, progress.note);
  };
  const auto report = [&](const jobs::Results& results, const io::RunTimes& times,
                          const std::vector<std::string>& written) {
    bar.reset();
    const auto* solve = std::get_if<io::Solve>(&results);
    if (solve != nullptr && !arguments.json) draw_answers(*solve);
    print(summary_of(results, times, arguments));
    if (!arguments.json) say_written(written);
  };
  if (!session.run(policy, std::move(options), show, report)) return kStoppedStatus;
  if (policy.is_endless() && has_stop_signal()) obey_stop_signal();
  return 0;
}

}  // namespace

int execute(const Context& context, const RunArguments& arguments) {
  const auto policy = jobs::run_policy(arguments.attempts, arguments.output);
  return run_job(context, arguments, *policy, search::kNoLimit);
}

int execute(const Context& context, const SolveArguments& arguments) {
  const auto policy = jobs::solve_policy(arguments);
  return run_job(context, arguments, *policy, arguments.seconds, arguments);
}

int execute(const Context& context, const EvolveArguments& arguments) {
  const auto policy = jobs::evolve_policy(arguments, arguments.selection.seed, warn);
  return run_job(context, arguments, *policy, arguments.seconds, {}, arguments.library);
}

}  // namespace arcbatt::cli
