#include "cli/commands.hpp"
#include "cli/progress_bar.hpp"
#include "cli/session.hpp"
#include "cluster/job.hpp"
#include "io/output_file.hpp"
#include "io/run_report.hpp"

namespace arcbatt::cli {
namespace {

/// With `--all` the size of the results is known in advance, and can be large.
void check_room_for_matrix(const RunArguments& arguments, const Inputs& inputs) {
  // A row of `attempts`, and one of `matrix`: a little less than each takes.
  constexpr std::uint64_t kAttemptBytes = 32;
  constexpr std::uint64_t kCellBytes = 16;
  std::uint64_t size = 0;
  for (const arc::Task& task : inputs.set.tasks) {
    size += kAttemptBytes + kCellBytes * task.demos.size();
  }
  io::check_room(arguments.output, size * inputs.solvers->battery.solvers().size());
}

void prepare(Session& session, const RunArguments& arguments) {
  const engine::AttemptOptions& attempts = arguments.attempts;
  if (attempts.all && attempts.task_seconds == 0 && !arguments.output.empty()) {
    check_room_for_matrix(arguments, session.inputs());
  }
  cluster::journal::Heading heading;
  heading.command = cluster::journal::Command::kRun;
  heading.settings = {{"--all", attempts.all ? "given" : "not given"},
                      {"--keep-attempts", std::to_string(attempts.most_kept)},
                      {"--timeout", setting_text(attempts.task_seconds)}};
  session.open_journal(std::move(heading));
}

std::optional<io::RunResult> work(cluster::World& world, const RunArguments& arguments,
                                  Session& session) {
  ProgressBar bar("tasks");
  if (world.is_root()) bar.show(0, session.inputs().set.tasks.size());
  return cluster::run_job(world, session.job(), options_of(arguments), arguments.attempts,
                          [&](std::size_t done, std::size_t total) { bar.show(done, total); });
}

void write_and_report(Session& session, const RunArguments& arguments,
                      const io::RunResult& result) {
  const Inputs& inputs = session.inputs();
  const double worked = session.seconds();
  const io::RunSummary summary = io::summarise(inputs.set, result);
  const io::Provenance provenance = session.provenance();
  const io::Run run{inputs.set, result, summary, provenance};
  session.write_at_end(run, worked);
  const double total = session.seconds();
  const io::RunTimes times{total - worked, total};
  session.report((arguments.json ? io::run_json : io::run_text)(run, times, arguments.detail));
  session.close();
}

}  // namespace

int execute(const Context& context, const RunArguments& arguments) {
  Session session(context, arguments, {arguments.output, arguments.submission});
  context.world.on_root([&] { prepare(session, arguments); });
  std::optional<io::RunResult> result;
  if (session.has_work_left()) result = work(context.world, arguments, session);
  context.world.on_root([&] {
    write_and_report(session, arguments, result ? *result : session.journal().earlier()->run);
  });
  return session.status();
}

}  // namespace arcbatt::cli
