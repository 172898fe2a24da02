#include "cluster/journal/journal.hpp"

#include "arc/input_error.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/outputs.hpp"
#include "io/text.hpp"

namespace arcbatt::cli {
namespace {

namespace journal = cluster::journal;

/// Writes the job's files, and returns its summary.
io::JobSummary write(const journal::Contents& contents, const io::Provenance& provenance,
                     Outputs& outputs) {
  const journal::Heading& heading = contents.heading;
  const auto write_as = [&]<class Job>(std::type_identity<Job>, const auto& result) {
    const auto summary = io::summarise(heading.set, result);
    outputs.write(Job{heading.set, result, summary, provenance}, contents.seconds,
                  Outputs::Reach::kAllFiles);
    return io::JobSummary(summary);
  };
  switch (heading.command) {
    case journal::Command::kRun: return write_as(std::type_identity<io::Run>(), contents.run);
    case journal::Command::kSolve: return write_as(std::type_identity<io::Solve>(), contents.solve);
    default: return write_as(std::type_identity<io::Evolve>(), contents.evolve);
  }
}

std::string text_of(const journal::Contents& contents, const io::Course& course,
                    const io::JobSummary& summary) {
  const io::TaskSet& set = contents.heading.set;
  std::string text = "Job      " + contents.heading.command_line + "\n";
  text += "Fitted   " + io::with_commas(summary.fitted) + " of " +
          io::count_of(set.tasks.size(), "task") + " in " + io::duration_text(contents.seconds);
  text += "\n" + io::score_text(summary.board, set.tasks.size());
  io::Course shown = course;
  shown.is_finished = course.is_finished || contents.is_running;
  text += io::course_text(shown, set);
  if (contents.is_running)
    text += "State    the last run has not ended: it is at work, or crashed\n";
  return text + "Digest   " + summary.digest + "\n";
}

std::string json_of(const journal::Contents& contents, const io::Course& course,
                    const io::JobSummary& summary) {
  const journal::Heading& heading = contents.heading;
  io::JsonWriter json;
  json.key("command").text(journal::name_of(heading.command));
  json.key("command_line").text(heading.command_line).key("ended").flag(!contents.is_running);
  json.key("tasks").count(heading.set.tasks.size()).key("fitted").count(summary.fitted);
  io::add_score(json, summary.board);
  json.key("evaluations").count(summary.evaluations).key("seconds").number(contents.seconds);
  json.key("digest").text(summary.digest).key("data_hash").text(summary.data_hash);
  io::add_course(json, course, heading.set);
  return json.finish();
}

void show(const JournalArguments& arguments) {
  const journal::Contents contents = journal::load(arguments.path);
  const journal::Heading& heading = contents.heading;
  if (heading.command == journal::Command::kRun && !arguments.programs.empty()) {
    throw arc::InputError("--programs: " + arguments.path + " is of a run, which makes none");
  }
  const OutputPaths paths{arguments.output, arguments.submission, arguments.programs};
  io::check_outputs(paths.wanted(), {arguments.path});
  const auto locks = lock_outputs(paths.wanted(), 0, warn);
  Outputs outputs(paths, heading.set, heading.questions, false, warn);
  const io::Course course{contents.is_finished, contents.runs, contents.earlier_seconds,
                          contents.crashes.skipped()};
  const io::JobSummary summary =
      write(contents, {heading.command_line, heading.version, heading.seed, course}, outputs);
  print((arguments.json ? json_of : text_of)(contents, course, summary));
  if (!arguments.json) say_written({paths.results, paths.submission, paths.programs});
}

}  // namespace

int execute(const Context& context, const JournalArguments& arguments) {
  context.world.on_root([&] { show(arguments); });
  return 0;
}

}  // namespace arcbatt::cli
