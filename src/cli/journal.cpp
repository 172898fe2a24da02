#include "base/input_error.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "jobs/journal/replay.hpp"
#include "jobs/outputs.hpp"
#include "report/job_report.hpp"

namespace arcbatt::cli {
namespace {

std::string text_of(const jobs::JobState& state, const io::JobSummary& summary) {
  const io::TaskSet& set = state.job.set;
  std::string text = "Job      " + state.job.command_line + "\n";
  text += "Fitted   " + with_commas(summary.fitted) + " of " + count_of(set.tasks.size(), "task") +
          " in " + duration_text(state.seconds);
  text += "\n" + report::score_text(summary.board, set.tasks.size());
  io::JobProgress shown = state.course();
  shown.is_finished = state.is_finished || state.is_running;
  text += report::progress_text(shown, set);
  if (state.is_running) text += "State    the last run has not ended: it is at work, or has died\n";
  return text + "Digest   " + summary.digest + "\n";
}

std::string json_of(const jobs::JobState& state, const io::JobSummary& summary) {
  io::JsonWriter json;
  json.key("command").text(jobs::name_of(state.job.command));
  json.key("command_line").text(state.job.command_line).key("ended").flag(!state.is_running);
  json.key("tasks").count(state.job.set.tasks.size()).key("fitted").count(summary.fitted);
  report::add_score(json, summary.board);
  json.key("evaluations").count(summary.evaluations).key("seconds").number(state.seconds);
  json.key("digest").text(summary.digest).key("data_hash").text(summary.data_hash);
  report::add_progress(json, state.course(), state.job.set);
  return json.finish();
}

void show(const JournalArguments& arguments) {
  jobs::JobState state = jobs::journal::load(arguments.path);
  for (const auto& [option, path] : {std::pair{"--programs: ", &arguments.programs},
                                     {"--candidates: ", &arguments.candidates},
                                     {"--steps: ", &arguments.steps}}) {
    if (state.job.command != jobs::Command::kRun || path->empty()) continue;
    throw InputError(option + arguments.path + " is of a run, which makes none");
  }
  const jobs::OutputPaths paths{arguments.output,     arguments.submission, arguments.programs,
                                arguments.candidates, arguments.steps,      arguments.top};
  io::check_outputs(paths.wanted(), {arguments.path});
  const auto locks = jobs::lock_outputs(paths.wanted(), 0, warn);
  jobs::Outputs outputs(paths, state.job.set, state.job.questions, !state.is_finished, warn);
  state.with_results(state.seconds, [&](const jobs::Results& results) {
    const auto written = outputs.write(results, state.seconds, jobs::Outputs::Reach::kAllFiles);
    const auto summary =
        std::visit([](const auto& job) { return io::JobSummary(job.summary); }, results);
    print((arguments.json ? json_of : text_of)(state, summary));
    if (!arguments.json) say_written(written);
  });
}

}  // namespace

int execute(const Context& context, const JournalArguments& arguments) {
  context.world.on_root([&] { show(arguments); });
  return 0;
}

}  // namespace arcbatt::cli
