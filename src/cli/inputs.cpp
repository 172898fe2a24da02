#include "cli/inputs.hpp"

#include "cli/console.hpp"
#include "io/input_files.hpp"
#include "io/library_store.hpp"
#include "io/sample.hpp"

namespace arcbatt::cli {

cluster::Job Inputs::job(const JobArguments& arguments) const {
  if (!solvers) return {};
  return {set.tasks,
          &solvers->battery,
          solvers->sources,
          kept,
          arguments.detail.timing || arguments.json,
          differs};
}

Inputs read_inputs(const JobArguments& arguments, const std::vector<io::Output>& outputs) {
  Inputs inputs;
  inputs.set = io::load_all_tasks(arguments.tasks);
  inputs.questions = io::questions_of(inputs.set);
  inputs.set = io::select_tasks(std::move(inputs.set), arguments.selection);
  inputs.solvers =
      io::load_solvers(arguments.solvers, io::Programs::kDistinct, arguments.tasks.leave_out);
  engine::Battery& battery = inputs.solvers->battery;

  std::vector<std::string> files = inputs.set.files;
  for (const std::string& path : inputs.solvers->files) {
    files.push_back(path);
    if (!io::is_library(path)) continue;
    for (std::string& file : io::library_files(path)) files.push_back(std::move(file));
  }
  for (const std::string& path : arguments.differs) {
    inputs.differs.push_back({path, io::read_text(path, io::kSolverFileLimit)});
    files.push_back(path);
  }
  io::check_outputs(outputs, files);

  warn_of_rejections(battery);
  if (arguments.battery > 0) {
    inputs.kept =
        io::sample_positions(battery.solvers().size(), arguments.battery, arguments.selection.seed);
    battery.keep(*inputs.kept);
  }
  return inputs;
}

cluster::Options options_of(const JobArguments& arguments) {
  cluster::Options options = arguments.options;
  options.engine.warn = warn;
  return options;
}

}  // namespace arcbatt::cli
