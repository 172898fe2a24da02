#include "cli/parse.hpp"

// CLI11 is slow to compile, so few files include it.
#include <CLI/CLI.hpp>
#include <limits>

#include "base/input_error.hpp"
#include "cli/budgets.hpp"
#include "cli/console.hpp"
#include "cli/parse_options.hpp"
#include "cli/quantities.hpp"
#include "cli/version.hpp"
#include "search/evolution/settings.hpp"

namespace arcbatt::cli {
namespace {

constexpr const char* kExample = R"(Examples:
  arcbatt run
  mpirun -np 2 arcbatt run data/training --solvers solvers.py -o results/run.h5
  arcbatt solve challenges.json --time 10m --submission submission.json
  arcbatt run --help)";
constexpr const char* kSolveExample = R"(Examples:
  mpirun -np 4 arcbatt solve challenges.json --time 11h --submission submission.json
  arcbatt solve data/training -c -50 --evaluations 2M --programs programs.py -o results/solve.h5)";
constexpr const char* kEvolveExample = R"(Examples:
  arcbatt evolve data/training --library library --solvers solvers.py --time 10m
  mpirun -np 4 arcbatt evolve data/training --library library --generations 100 -o results/evolve.h5)";
constexpr const char* kRunExample = R"(Examples:
  mpirun -np 2 arcbatt run data/training --solvers solvers.py -o results/run.h5
  arcbatt run data/training -c -100 --battery 32 --all --timing
  arcbatt run kaggle --split test --submission submission.json)";
constexpr const char* kCheckExample = R"(Examples:
  arcbatt check data/training --solvers solvers.py -q
  arcbatt check challenges.json --solvers programs.py --submission submission.json)";
constexpr const char* kLibraryExample = R"(Examples:
  arcbatt library list library
  arcbatt library verify library data/training
  arcbatt library export library --keep 1 --arc-dsl -o solvers.py
  arcbatt library import library data/training --solvers tokpidjin/solver_dir)";
constexpr const char* kJournalExample = R"(Example:
  arcbatt journal results/solve.h5.journal -o so-far.h5 --submission so-far.json)";
constexpr const char* kEvalExample = R"text(Example:
  arcbatt eval 'vmirror(((1, 2), (3, 4)))')text";
constexpr const char* kInfoExample = R"(Example:
  mpirun -np 4 arcbatt info)";
constexpr const char* kBenchExample = R"(Examples:
  arcbatt bench
  arcbatt bench data/training --solvers solvers.py --only o_g tapes --batches 100 1000000)";

}  // namespace

void add_engine_options(CLI::App& app, engine::Options& options) {
  using engine::DeviceChoice;
  using engine::Executor;
  app.option_defaults()->group("Engine");
  add_choice(app, "--isa", options.isa,
             {{"auto", "auto"}, {"avx512", "avx512"}, {"avx2", "avx2"}, {"portable", "portable"}},
             "CPU instruction set; auto takes the widest");
  add_choice(
      app, "--device", options.device,
      {{"auto", DeviceChoice::kAuto}, {"cpu", DeviceChoice::kCpu}, {"cuda", DeviceChoice::kCuda}},
      "auto uses a GPU where it pays; cuda always does");
  add_number(app, "--gpu-min-cells", "N", options.gpu_min_cells, 0,
             "Smallest grid that o_g sends to a GPU (default " +
                 std::to_string(options.gpu_min_cells) + ")");
  add_choice(app, "--executor", options.executor,
             {{"auto", Executor::kAuto}, {"interpreter", Executor::kInterpreter}},
             "auto runs solvers as tapes where it can");
  add_number(app, "--max-work", "N", options.budget.work, 1,
             "Work for one evaluation (default " + std::to_string(options.budget.work) + ")");
  add_quantity(app, "--max-memory", "SIZE", options.budget.memory, read_bytes, "a size such as 64M",
               "Memory for one evaluation, as 512K, 64M or 2G (default " +
                   std::to_string(options.budget.memory >> 20) + "M)");
}

CLI::Option* add_task_sources(CLI::App& app, const std::string& name, io::TaskSources& tasks) {
  CLI::Option* paths =
      app.add_option(name, tasks.paths, "Task files, folders of them, or Kaggle's files");
  app.option_defaults()->group("Tasks");
  app.add_option("--split", tasks.splits, "Take only these of Kaggle's splits")
      ->type_name("NAME")
      ->delimiter(',')
      ->check(CLI::IsMember({"training", "evaluation", "test"}));
  app.add_option("--solutions", tasks.solutions, "Test outputs, if not beside the challenges")
      ->type_name("FILE");
  const auto leave_out = [](const std::string& message) { warn(message + " (it is left out)"); };
  app.add_flag_callback(
      "--keep-going", [=, &tasks] { tasks.leave_out = leave_out; },
      "Warn of bad files, lines and tasks, and run the rest");
  return paths->type_name("PATH");
}

CLI::Option* add_task_options(CLI::App& app, io::TaskSources& tasks, io::Selection& selection) {
  CLI::Option* paths = add_task_sources(app, "TASKS", tasks);
  app.add_option("-i,--ids", selection.ids, "Only these tasks")->type_name("ID");
  add_number(app, "-s,--start", "N", selection.start, 0, "Skip this many, in order of ID");
  add_number(app, "-c,--count", "N", selection.count, std::numeric_limits<std::int64_t>::min(),
             "Take this many: 0 for all, -N for a seeded sample");
  add_number(app, "--seed", "N", selection.seed, 0, "Seed of the samples (default 0)");
  return paths;
}

CLI::Option* add_solver_paths(CLI::App& app, std::vector<std::string>& paths) {
  app.option_defaults()->group("Solvers");
  return app
      .add_option("--solvers", paths, "Python or JSON Lines files, folders of *.py, or libraries")
      ->type_name("PATH");
}

namespace {

void add_cluster_options(CLI::App& app, cluster::Options& options) {
  using Choice = cluster::CollectivesChoice;
  add_engine_options(app, options.engine);
  add_choice(app, "--collectives", options.collectives,
             {{"auto", Choice::kAuto}, {"mpi", Choice::kMpi}, {"nccl", Choice::kNccl}},
             "auto is NCCL between two or more cards");
}

void add_report_options(CLI::App& app, report::Detail& detail, engine::Options& options,
                        bool& json) {
  app.option_defaults()->group("Output");
  app.add_flag("--json", json, "Print one JSON object");
  app.add_flag("--timing", detail.timing, "Show phases, counters and why solvers were not lowered");
  app.add_flag_callback(
      "--profile", [&] { detail.profile = options.profile = true; },
      "Show calls and time by solver and by primitive");
}

/// Adds a subcommand that, if it is the one given, leaves `arguments` in `command`.
template <class Arguments>
CLI::App& add_command(CLI::App& app, const char* name, const char* help, const char* example,
                      Arguments& arguments, Command& command) {
  return *app.add_subcommand(name, help)->footer(example)->callback([&] { command = arguments; });
}

template <class Arguments>
void add_inputs_with_defaults(CLI::App& app, Arguments& arguments) {
  add_task_options(app, arguments.tasks, arguments.selection)
      ->description("Task files, folders of them, or Kaggle's files (default: embedded examples)");
  add_solver_paths(app, arguments.solvers)
      ->description(
          "Python or JSON Lines files, folders of *.py, or libraries (default: the embedded "
          "battery)");
}

void add_job_inputs(CLI::App& app, JobArguments& job) {
  add_inputs_with_defaults(app, job);
  add_number(app, "--battery", "N", job.battery, 0, "Use a seeded sample of N solvers");
}

void add_job_outputs(CLI::App& app, JobArguments& job) {
  add_report_options(app, job.detail, job.options.engine, job.json);
  add_output(app, "-o,--output", job.output, "Write the results as HDF5");
  add_output(app, "--submission", job.submission, "Write the answers in Kaggle's format");
  app.option_defaults()->group("Resuming");
  app.add_flag("--resume", job.resume, "Go on from the journal, if there is one");
  add_output(app, "--journal", job.journal, "Keep it here (default: the first output + .journal)");
  const auto read_timeout = [](const std::string& text) {
    return text == "0" ? std::optional(0.0) : read_seconds(text);
  };
  add_quantity(app, "--rank-timeout", "TIME", job.rank_timeout, read_timeout,
               "a time such as 90 or 10m, or 0",
               "Abort if a rank is silent so long (default 10m; 0 for never)");
  app.option_defaults()->group("Output");
}

CLI::Option* add_differs(CLI::App& app, JobArguments& job) {
  return app.add_option("--differs", job.differs, "Files of scoring programs")->type_name("FILE");
}

void describe_run(CLI::App& app, RunArguments& run) {
  add_job_inputs(app, run);
  app.add_flag("--all", run.attempts.all, "Run every solver on every demo, and keep the matrix");
  add_differs(app, run)
      ->description("Files of scoring programs for each cell of the matrix; implies --all")
      ->each([&run](const std::string& /*path*/) { run.attempts.all = true; });
  add_number(app, "--keep-attempts", "N", run.attempts.most_kept, 0,
             "Keep a task's best N attempts, and only count the rest (default 0, all)");
  app.get_option("--keep-attempts")->excludes("--all", "--differs");
  add_number(app, "-t,--timeout", "SECONDS", run.attempts.task_seconds, 0,
             "Time for one task (default 0, no limit)");
  add_job_outputs(app, run);
  add_cluster_options(app, run.options);
}

void add_stages(CLI::App& app, search::Stages& stages) {
  std::vector<std::string> names;
  names.reserve(static_cast<std::size_t>(search::Stage::kEnd));
  for (int n = 0; n < static_cast<int>(search::Stage::kEnd); ++n) {
    names.emplace_back(search::stage_name(static_cast<search::Stage>(n)));
  }
  const auto remove = [names, &stages](const std::vector<std::string>& given) {
    for (const std::string& name : given) {
      stages.remove(static_cast<search::Stage>(std::ranges::find(names, name) - names.begin()));
    }
  };
  app.add_option_function<std::vector<std::string>>("--without", remove, "Switch these stages off")
      ->type_name("STAGE")
      ->delimiter(',')
      ->check(CLI::IsMember(names));
}

void add_program_outputs(CLI::App& app, ProgramOutputs& outputs) {
  add_output(app, "--programs", outputs.programs, "Write the answers' programs as a solver file");
  add_output(app, "--candidates", outputs.candidates,
             "Write each test input's likeliest grids, with their confidences and programs");
  add_number(app, "--top", "K", outputs.top, 1,
             "The most candidates for a test input (default 10)");
  add_output(app, "--steps", outputs.steps,
             "Write the solved tasks' programs, sentences and intermediate grids as JSON Lines");
}

void describe_solve(CLI::App& app, SolveArguments& solve) {
  add_job_inputs(app, solve);
  app.option_defaults()->group("Search");
  const std::string time = "a time above 0, such as 90, 250ms, 1.5m or 11h";
  add_quantity(app, "--time", "TIME", solve.seconds, read_seconds, time,
               "For the whole job: seconds, or as 250ms, 1.5m or 11h");
  add_quantity(app, "--task-time", "TIME", solve.limits.seconds, read_seconds, time,
               "For one task, over all rounds");
  add_quantity(app, "--evaluations", "N", solve.limits.evaluations, read_count,
               "a whole number such as 20000, 500k, 3M or 2e6",
               "Repeatable budget for one task's search (with no other limit, " +
                   std::to_string(SolveArguments::kDefaultEvaluations / 1000) + "k)");
  const auto read_memory = [](const std::string& text) {
    const auto bytes = read_bytes(text);
    return bytes >= std::uint64_t{64} << 20 ? bytes : std::nullopt;
  };
  add_quantity(app, "--memory", "SIZE", solve.memory, read_memory,
               "a size from 64M up, such as 1.5G", "For one rank (default 2G)");
  add_stages(app, solve.stages);
  add_job_outputs(app, solve);
  add_program_outputs(app, solve);
  add_cluster_options(app, solve.options);
}

void describe_evolve(CLI::App& app, EvolveArguments& evolve) {
  add_job_inputs(app, evolve);
  app.get_option("--solvers")->description("The seeds (default: the embedded battery)");
  add_differs(app, evolve);
  app.option_defaults()->group("Evolution");
  add_output(app, "--library", evolve.library, "The folder that keeps each task's best programs");
  app.get_option("--library")->type_name("DIR")->required();
  const std::string count = "a whole number such as 20000, 500k, 3M or 2e6";
  add_quantity(app, "--generations", "N", evolve.generations, read_count, count,
               "Repeatable budget; with no budget it runs until it is stopped");
  add_quantity(app, "--evaluations", "N", evolve.evaluations, read_count, count,
               "Repeatable budget for one task");
  add_quantity(app, "--time", "TIME", evolve.seconds, read_seconds,
               "a time above 0, such as 90, 250ms, 1.5m or 11h",
               "For the whole job: seconds, or as 250ms, 1.5m or 11h");
  add_quantity(app, "--search", "N", evolve.search, read_count, count,
               "First search each task for N evaluations, and start from what that finds too");
  app.add_flag("--without-pictures", evolve.without_pictures,
               "Only mutate, and breed no litters from the picture primitives");
  app.get_option("--seed")->description("Seed of the mutations and the samples (default 0)");
  add_job_outputs(app, evolve);
  evolve.options.engine.budget.work = search::evolution::kUsualWork;
  add_cluster_options(app, evolve.options);
  // Mutants are always tapes.
  for (const char* const name : {"--executor", "--profile"})
    app.remove_option(app.get_option(name));
}

void describe_check(CLI::App& app, CheckArguments& check) {
  add_task_options(app, check.tasks, check.selection)->required();
  add_solver_paths(app, check.solvers)->required();
  add_number(app, "--repeat", "N", check.repeat, 1, "Report the best of N uncached timings");
  add_output(app, "--submission", check.submission,
             "Check instead that the solvers give this submission's answers");
  app.get_option("--submission")->excludes("--repeat");
  add_report_options(app, check.detail, check.options, check.json);
  app.add_flag("-q,--quiet", check.quiet, "Show only failures and the totals");
  check.options.budget = kOwnTaskBudget;
  add_engine_options(app, check.options);
}

void describe_journal(CLI::App& app, JournalArguments& journal) {
  app.add_option("FILE", journal.path, "Its job may be at work")->type_name("PATH")->required();
  app.add_flag("--json", journal.json, "Print one JSON object");
  add_output(app, "-o,--output", journal.output, "Write the results as HDF5");
  add_output(app, "--submission", journal.submission, "Write the answers in Kaggle's format");
  add_program_outputs(app, journal);
}

void describe_eval(CLI::App& app, EvalArguments& eval) {
  app.add_option_function<std::string>(
      "EXPRESSION", [&](const std::string& text) { eval.expression = text; },
      "Without one, each line of standard input is answered with a line");
  app.add_flag("--dialect", eval.dialect, "Use the (S, I, C) dialect's names and cells");
  add_engine_options(app, eval.options);
}

void describe_info(CLI::App& app, InfoArguments& info) {
  app.add_flag("--json", info.json, "Print one JSON object");
  add_cluster_options(app, info.options);
}

void add_bench_plan(CLI::App& app, bench::Plan& plan) {
  app.option_defaults()->group("Benchmarks");
  std::vector<std::string> names;
  for (const auto& benchmark : bench::all_benchmarks()) names.push_back(benchmark.name);
  app.add_option("--only", plan.names, "Run only these")
      ->type_name("NAME")
      ->delimiter(',')
      ->check(CLI::IsMember(names));
  const auto set_batches = [&plan](const std::vector<std::string>& texts) {
    plan.batches.clear();
    for (const std::string& text : texts) {
      plan.batches.push_back(read_number<std::uint32_t>("--batches", text, 1));
    }
  };
  // No delimiter, so that 10,000 is an error and not two sizes.
  app.add_option_function<std::vector<std::string>>(
         "--batches", set_batches,
         "Batch sizes (default " + CLI::detail::join(plan.batches, " ") + ")")
      ->type_name("N");
  add_number(
      app, "--repeat", "N", plan.samples, 1,
      "Samples of each figure, within two seconds (default " + std::to_string(plan.samples) + ")");
}

void describe_bench(CLI::App& app, BenchArguments& bench) {
  add_inputs_with_defaults(app, bench);
  add_bench_plan(app, bench.plan);
  app.add_flag("--json", bench.json, "Print one JSON object");
  add_engine_options(app, bench.options);
  app.remove_option(app.get_option("--executor"));
  app.get_option("--device")->description("auto times a GPU if there is one; cuda insists");
}

void describe_library(CLI::App& app, LibraryArguments& library) {
  using Action = LibraryArguments::Action;
  app.require_subcommand(1);
  const auto add_action = [&](const std::string& name, Action action, const char* help,
                              const char* example) -> CLI::App& {
    CLI::App& sub = *app.add_subcommand(name, help);
    sub.footer("Example:\n  arcbatt library " + name + " library " + example);
    sub.callback([&library, action] { library.action = action; });
    sub.add_option("DIR", library.folder, "The library")->type_name("PATH")->required();
    if (action != Action::kExport) sub.add_flag("--json", library.json, "Print one JSON object");
    return sub;
  };
  const auto add_ids = [&](CLI::App& sub) {
    sub.add_option("-i,--ids", library.selection.ids, "Only these tasks")->type_name("ID");
  };
  const auto add_scoring = [&](CLI::App& sub) {
    sub.add_option("--differs", library.differs, "Score with these too")->type_name("FILE");
    add_task_options(sub, library.tasks, library.selection)
        ->description(
            "Task files, folders of them, or Kaggle's files (default: embedded examples)");
  };

  CLI::App& list =
      add_action("list", Action::kList, "Show each task's best program", "--all -i 007bbfb7");
  list.add_flag("--all", library.all, "Show every program, with its parents");
  add_ids(list);

  CLI::App& merge =
      add_action("merge", Action::kMerge, "Add other libraries' programs to DIR", "other_library");
  merge.add_option("OTHERS", library.others, "They are only read")->type_name("PATH")->required();

  CLI::App& verify = add_action("verify", Action::kVerify, "Check that programs earn their scores",
                                "data/training");
  verify.add_flag("--repair", library.repair, "Store what they earn; drop those that do not load");
  add_scoring(verify);

  CLI::App& prune = add_action("prune", Action::kPrune, "Remove programs", "--keep 4");
  CLI::App& rules = *prune.add_option_group("What to keep")->require_option();
  add_number(rules, "--keep", "N", library.keep, 0, "The best N of each task");
  rules.add_flag("--fits", library.fits_only, "Only programs that fit their task");
  add_ids(prune);

  CLI::App& write = add_action("export", Action::kExport, "Print the fits as a solver file",
                               "--keep 1 --arc-dsl -o solvers.py");
  write.add_flag("--all", library.all, "Take programs that do not fit too, and each text once");
  write.add_flag("--arc-dsl", library.arc_dsl, "Leave out programs that use extensions");
  add_number(write, "--keep", "N", library.keep, 1, "At most N for each task");
  add_ids(write);
  add_output(write, "-o,--output", library.output, "Write it to a file");

  CLI::App& read = add_action("import", Action::kImport, "Score solvers and add them to DIR",
                              "data/training --solvers solver_dir");
  add_scoring(read);
  add_solver_paths(read, library.solvers)
      ->description("Solver files, or folders such as tokpidjin's solver_dir")
      ->required();
}

}  // namespace

Command parse(int argc, const char* const* argv, const ReadText& read_config) {
  CLI::App app("Runs batteries of solver programs on ARC tasks, and searches for new ones.",
               "arcbatt");
  app.footer(kExample)->require_subcommand(0, 1);
  app.set_version_flag("--version", version_text, "Show the version and the build's features");

  Command command;
  RunArguments run;
  SolveArguments solve;
  EvolveArguments evolve;
  CheckArguments check;
  EvalArguments eval;
  InfoArguments info;
  BenchArguments bench;
  LibraryArguments library;
  JournalArguments journal;
  describe_run(
      add_command(app, "run", "Try a battery of solvers on tasks", kRunExample, run, command), run);
  describe_solve(add_command(app, "solve", "Search for programs that solve tasks", kSolveExample,
                             solve, command),
                 solve);
  describe_evolve(add_command(app, "evolve", "Mutate solvers, and keep the best in a library",
                              kEvolveExample, evolve, command),
                  evolve);
  describe_check(add_command(app, "check", "Run each solver on every pair of its own task",
                             kCheckExample, check, command),
                 check);
  describe_eval(
      add_command(app, "eval", "Print the value of an expression", kEvalExample, eval, command),
      eval);
  describe_info(
      add_command(app, "info", "Show what each rank would run on", kInfoExample, info, command),
      info);
  describe_bench(add_command(app, "bench", "Check the kernels and tapes, then time them",
                             kBenchExample, bench, command),
                 bench);
  describe_library(
      add_command(app, "library", "List, merge, verify, prune, export or import programs",
                  kLibraryExample, library, command),
      library);
  add_viewing_commands(app, command);

  describe_journal(add_command(app, "journal", "Show a job's journal, or write its output files",
                               kJournalExample, journal, command),
                   journal);
  add_config_options(app, read_config);

  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& request) {
    return Notice{std::string(request.what()) + "\n"};
  } catch (const CLI::CallForHelp&) {
    return Notice{app.help()};
  } catch (const CLI::ParseError& error) {
    std::string name;
    for (const CLI::App* at = &app; !at->get_subcommands().empty();) {
      at = at->get_subcommands().front();
      name.append(at->get_name()).append(" ");
    }
    throw InputError(std::string(error.what()) + " (see arcbatt " + name + "--help)");
  }
  return app.get_subcommands().empty() ? Notice{app.help()} : command;
}

}  // namespace arcbatt::cli
