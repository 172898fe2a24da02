#include "cli/budgets.hpp"
#include "cli/parse_options.hpp"

namespace arcbatt::cli {
namespace {

constexpr const char* kShowExample = R"(Examples:
  arcbatt show data/training -i 007bbfb7
  arcbatt show data/training -i 007bbfb7 --solvers solvers.py --trace
  arcbatt show -i bar_chart --trace --demo 2
  arcbatt show results/solve.h5 -i 007bbfb7
  arcbatt show data/training -i 007bbfb7 --answers submission.json)";
constexpr const char* kMergeExample = R"(Examples:
  arcbatt merge candidates.json model.json --tasks challenges.json -o submission.json
  arcbatt merge candidates.json model.json --weights 1 3 --tasks data/training --json)";
constexpr const char* kReportExample = R"(Examples:
  arcbatt report results/run.h5 -o report.html
  arcbatt report results/monday.h5 results/tuesday.h5 -o changes.html)";
constexpr const char* kScoreExample = R"(Examples:
  arcbatt score submission.json data/evaluation
  arcbatt score submission.json kaggle --split test --json)";
constexpr const char* kPrimitivesExample = R"(Examples:
  arcbatt primitives objects
  arcbatt primitives mirror --group arc-dsl)";

void add_json(CLI::App& app, bool& json) { app.add_flag("--json", json, "Print one JSON object"); }

void add_tasks(CLI::App& app, io::TaskSources& tasks, io::Selection& selection) {
  add_task_options(app, tasks, selection)
      ->description("Task files, folders of them, or Kaggle's files (default: embedded examples)");
}

void add_pairs(CLI::App& app, const std::string& option, std::vector<std::size_t>& numbers,
               const std::string& help) {
  const auto set = [option, &numbers](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      numbers.push_back(read_number<std::size_t>(option, text, 1));
    }
  };
  app.add_option_function<std::vector<std::string>>(option, set, help)->type_name("N");
}

void describe(CLI::App& app, ShowArguments& show) {
  using Colour = ShowArguments::Colour;
  add_tasks(app, show.tasks, show.selection);
  add_pairs(app, "--demo", show.demos, "Only these demos, from 1");
  add_pairs(app, "--test", show.tests, "Only these tests, from 1");
  add_output(
      app, "--answers", show.answers,
      "Draw the answers in a results file, candidates or a submission; it may be among TASKS");
  add_solver_paths(app, show.solvers)
      ->description("Add the output of the task's own solver in these files, or of the nearest");
  app.add_option("--solver", show.names, "Take the functions of these names instead")
      ->type_name("NAME");
  app.add_flag("--trace", show.trace, "Draw every value on the first wrong pair, or those named");
  app.option_defaults()->group("Output");
  add_choice(app, "--color,--colour", show.colour,
             {{"auto", Colour::kAuto}, {"always", Colour::kAlways}, {"never", Colour::kNever}},
             "auto gives digits when piped, or under NO_COLOR");
  add_number(app, "--width", "N", show.columns, 1, "Columns to fill (default: the terminal's)");
  add_json(app, show.json);
  show.options.budget = kOwnTaskBudget;
  add_engine_options(app, show.options);
  // A task's few grids are no work for a card.
  for (const char* const name : {"--device", "--gpu-min-cells"}) {
    app.remove_option(app.get_option(name));
  }
}

void describe(CLI::App& app, ReportArguments& report) {
  app.add_option("RUNS", report.runs, "A results file, or an earlier and a later one to compare")
      ->type_name("FILE")
      ->expected(1, 2)
      ->required();
  add_output(app, "-o,--output", report.output, "The page (default: the last RUN, as .html)");
  add_json(app, report.json);
}

void describe(CLI::App& app, ScoreArguments& score) {
  app.add_option("SUBMISSION", score.submission,
                 "Kaggle's JSON or CSV, or a folder of a file for each task")
      ->type_name("PATH")
      ->required();
  add_json(app, score.json);
  add_task_options(app, score.tasks, score.selection)->required();
}

void describe(CLI::App& app, MergeArguments& merge) {
  app.add_option("FILES", merge.files, "Files of candidates, and anybody's submissions")
      ->type_name("FILE")
      ->required();
  const auto set_weights = [&merge](const std::vector<std::string>& texts) {
    for (const std::string& text : texts) {
      merge.weights.push_back(read_number("--weights", text, 0.0));
      if (merge.weights.back() > 1e6) reject("--weights", text, "a number from 0 to a million");
    }
  };
  app.add_option_function<std::vector<std::string>>(
         "--weights,--weight", set_weights, "For each file, a factor on its odds (default 1)")
      ->type_name("W")
      ->delimiter(',');
  add_output(app, "-o,--output", merge.output, "Write the answers in Kaggle's format");
  add_json(app, merge.json);
  add_task_sources(app, "--tasks", merge.tasks)->required();
}

void describe(CLI::App& app, PrimitivesArguments& primitives) {
  app.add_option("NAME", primitives.names, "Names, or words to search for (default: everything)")
      ->type_name("WORD");
  app.add_option("--group", primitives.groups, "Only these")
      ->type_name("GROUP")
      ->delimiter(',')
      ->check(CLI::IsMember({"arc-dsl", "extension", "constant", "picture"}));
  add_json(app, primitives.json);
  app.add_flag("--markdown", primitives.markdown, "Print the manual's tables")->excludes("--json");
}

/// The subcommand's callback owns the arguments.
template <class Arguments>
void add(CLI::App& app, const char* name, const char* help, const char* example, Command& command) {
  const auto arguments = std::make_shared<Arguments>();
  CLI::App& sub = *app.add_subcommand(name, help)->footer(example);
  sub.callback([arguments, &command] { command = *arguments; });
  describe(sub, *arguments);
}

}  // namespace

void add_viewing_commands(CLI::App& app, Command& command) {
  add<ShowArguments>(app, "show", "Draw a task with its answers, or a solver's every step",
                     kShowExample, command);
  add<ReportArguments>(app, "report", "Write a results file, or two, as one HTML page",
                       kReportExample, command);
  add<ScoreArguments>(app, "score", "Validate and score a submission", kScoreExample, command);
  add<MergeArguments>(app, "merge", "Pick the two likeliest answers among several solvers'",
                      kMergeExample, command);
  add<PrimitivesArguments>(app, "primitives", "Print the language's reference", kPrimitivesExample,
                           command);
}

}  // namespace arcbatt::cli
