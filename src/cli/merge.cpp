#include "base/input_error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/submission.hpp"
#include "jobs/outputs.hpp"
#include "report/merge_report.hpp"

namespace arcbatt::cli {
namespace {

void warn_of_faults(const jobs::MergeSource& source) {
  constexpr std::size_t kMostFaults = 20;
  for (std::size_t n = 0; n < std::min(source.faults.size(), kMostFaults); ++n) {
    warn(source.faults[n].text(source.path));
  }
  if (source.faults.size() <= kMostFaults) return;
  warn(source.path + ": " + with_commas(source.faults.size() - kMostFaults) +
       " more, which --json lists");
}

std::vector<jobs::MergeSource> read_sources(const MergeArguments& arguments,
                                            const io::TaskSet& set) {
  const std::vector<std::string>& paths = arguments.files;
  if (!arguments.weights.empty() && arguments.weights.size() != paths.size()) {
    throw InputError("--weights: expected one for each of the " + count_of(paths.size(), "file") +
                     ", found " + with_commas(arguments.weights.size()));
  }
  std::vector<jobs::MergeSource> sources;
  for (std::size_t n = 0; n < paths.size(); ++n) {
    const double weight = arguments.weights.empty() ? 1 : arguments.weights[n];
    sources.push_back({paths[n], weight});
    io::read_or(arguments.tasks.leave_out, [&] {
      if (io::kind_of_file(paths[n]) == io::FileKind::kResults) {
        throw InputError(paths[n] + ": this is a results file; merge the job's --candidates, " +
                         "which `arcbatt journal` can write");
      }
      sources.back() =
          jobs::merge_source(paths[n], weight, io::read_submission_file(paths[n]), set);
      jobs::discount_fillers(sources.back(), set.tasks);
    });
  }
  if (std::ranges::all_of(sources, [](const auto& source) { return source.answers.empty(); })) {
    throw InputError("no file answers any of the " + count_of(set.tasks.size(), "task") +
                     ", such as " + set.tasks.front().id);
  }
  return sources;
}

void merge(const MergeArguments& arguments) {
  const io::TaskSet set = io::load_all_tasks(arguments.tasks);
  std::vector<std::string> inputs = set.files;
  inputs.insert(inputs.end(), arguments.files.begin(), arguments.files.end());
  const std::vector<io::Output> outputs = jobs::OutputPaths{{}, arguments.output}.wanted();
  io::check_outputs(outputs, inputs);
  const auto locks = jobs::lock_outputs(outputs, 0, warn);
  const std::vector<jobs::MergeSource> sources = read_sources(arguments, set);
  for (const jobs::MergeSource& source : sources) warn_of_faults(source);

  const std::vector<jobs::MergedTask> tasks = jobs::merge_tasks(set.tasks, sources);
  io::Submission submission;
  for (std::size_t n = 0; n < tasks.size(); ++n) {
    std::vector<arc::Grid>& grids = submission[set.tasks[n].id];
    for (const auto& [first, second] : tasks[n]) {
      grids.insert(grids.end(), {first.grid, second.grid});
    }
  }
  if (!outputs.empty()) {
    const std::string text =
        io::submission_text({}, set, std::span<const search::Answers>(), std::move(submission));
    io::write_output(arguments.output, text, warn);
  }
  print((arguments.json ? report::merge_json : report::merge_text)({set, sources, tasks}));
  if (arguments.json) return;
  if (outputs.empty()) print("Nothing was written: -o names the submission\n");
  say_written({arguments.output});
}

}  // namespace

int execute(const Context& context, const MergeArguments& arguments) {
  context.world.on_root([&] { merge(arguments); });
  return 0;
}

}  // namespace arcbatt::cli
