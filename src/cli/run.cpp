#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_bar.hpp"
#include "cluster/job.hpp"
#include "io/output_file.hpp"
#include "io/results_file.hpp"
#include "io/run_report.hpp"
#include "io/sample.hpp"
#include "io/solver_set.hpp"
#include "io/submission.hpp"

namespace arcbatt::cli {
namespace {

/// What rank 0 reads. On the other ranks it stays empty.
struct Inputs {
  io::TaskSet set;
  io::Questions questions;
  std::optional<io::SolverSet> solvers;
  std::optional<std::vector<std::size_t>> kept;

  [[nodiscard]] cluster::Job job() const {
    if (!solvers) return {};
    return {set.tasks, &solvers->battery, solvers->sources, kept};
  }
};

void check_outputs(const RunArguments& arguments, const Inputs& inputs) {
  std::vector outputs{arguments.output, arguments.submission};
  std::erase(outputs, "");
  std::vector<std::string> files = inputs.set.files;
  for (const engine::SourceFile& source : inputs.solvers->sources) files.push_back(source.path);
  io::check_outputs(outputs, files);
}

Inputs read_inputs(const RunArguments& arguments) {
  Inputs inputs;
  inputs.set = io::load_tasks(arguments.tasks);
  inputs.questions = io::questions_of(inputs.set);
  inputs.set = io::select_tasks(std::move(inputs.set), arguments.selection);
  engine::Battery& battery = inputs.solvers.emplace(io::load_solvers(arguments.solvers)).battery;
  check_outputs(arguments, inputs);
  warn_of_rejections(battery);
  if (arguments.battery > 0) {
    inputs.kept =
        io::sample_positions(battery.solvers().size(), arguments.battery, arguments.selection.seed);
    battery.keep(*inputs.kept);
  }
  return inputs;
}

std::optional<io::RunResult> work(cluster::World& world, const RunArguments& arguments,
                                  const Inputs& inputs) {
  cluster::Options options = arguments.options;
  options.engine.warn = warn;
  cluster::Job job = inputs.job();
  job.summarise_lowering = arguments.detail.timing || arguments.json;
  ProgressBar bar("tasks");
  if (world.is_root()) bar.show(0, inputs.set.tasks.size());
  return cluster::run_job(world, job, options, arguments.attempts,
                          [&](std::size_t done, std::size_t total) { bar.show(done, total); });
}

void write_and_report(const Context& context, const RunArguments& arguments, const Inputs& inputs,
                      const io::RunResult& result) {
  const double worked = context.seconds();
  const io::RunSummary summary = io::summarise(inputs.set, result);
  const io::Provenance provenance{context.command_line, context.version, arguments.selection.seed};
  const io::Run run{inputs.set, result, summary, provenance};
  // The submission goes first: it is small, and worth having if the disk then fills.
  if (!arguments.submission.empty()) {
    io::OutputFile file(arguments.submission);
    file.write(io::submission_text(inputs.questions, inputs.set, result.records));
    file.commit();
  }
  if (!arguments.output.empty()) io::write_results(arguments.output, run, worked);

  const double total = context.seconds();
  const io::RunTimes times{total - worked, total};
  print((arguments.json ? io::run_json : io::run_text)(run, times, arguments.detail));
  if (arguments.json) return;
  for (const std::string& path : {arguments.output, arguments.submission}) {
    if (!path.empty()) print("Wrote    " + path + "\n");
  }
}

}  // namespace

int execute(const Context& context, const RunArguments& arguments) {
  Inputs inputs;
  context.world.on_root([&] { inputs = read_inputs(arguments); });
  const std::optional<io::RunResult> result = work(context.world, arguments, inputs);
  context.world.on_root([&] { write_and_report(context, arguments, inputs, *result); });
  return 0;
}

}  // namespace arcbatt::cli
