// `show`, when it is given a results file, a file of candidates or a submission.

#include "cli/show_answers.hpp"

#include <algorithm>
#include <filesystem>

#include "base/input_error.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "io/output_kind.hpp"
#include "jobs/merge.hpp"
#include "report/answers_report.hpp"

namespace arcbatt::cli {
namespace {

struct AnsweredSet {
  io::TaskSet set;
  io::AnswerSheet answers;
};

AnsweredSet from_results(const ShowArguments& arguments) {
  const io::StoredRun run = io::read_results(arguments.answers, 0);
  AnsweredSet answered;
  for (std::size_t task = 0; task < run.tasks.size(); ++task) {
    answered.answers[run.tasks[task].id] = io::given_answers(run, task);
  }
  if (!arguments.tasks.paths.empty()) {
    answered.set = io::load_tasks(arguments.tasks, arguments.selection);
  } else if (run.has_grids) {
    answered.set = io::select_tasks({run.tasks, run.solutions, {}}, arguments.selection);
  } else {
    throw InputError(arguments.answers + ": it was written without the tasks' grids; give TASKS");
  }
  return answered;
}

AnsweredSet from_submission(const ShowArguments& arguments) {
  const io::SubmissionFile file = io::read_submission_file(arguments.answers);
  io::TaskSet set = io::load_tasks(arguments.tasks, arguments.selection);
  jobs::MergeSource source = jobs::merge_source(arguments.answers, 1, file, set);
  for (const io::SubmissionFault& fault : source.faults) {
    if (io::find_task(set, fault.task)) warn(fault.text(source.path));
  }
  return {std::move(set), std::move(source.answers)};
}

}  // namespace

ShowArguments with_answers_apart(ShowArguments arguments) {
  std::vector<std::string>& paths = arguments.tasks.paths;
  for (auto path = paths.begin(); path != paths.end() && arguments.answers.empty(); ++path) {
    // A pipe can be read only once.
    std::error_code unknown;
    if (!std::filesystem::is_regular_file(*path, unknown)) continue;
    const io::FileKind kind = io::kind_of_file(*path);
    if (kind != io::FileKind::kResults && kind != io::FileKind::kCandidates &&
        (kind != io::FileKind::kSubmission || !arguments.solvers.empty())) {
      continue;
    }
    arguments.answers = *path;
    paths.erase(path);
    break;
  }
  return arguments;
}

void show_answers(const ShowArguments& arguments) {
  if (!arguments.solvers.empty() || !arguments.names.empty() || !arguments.demos.empty()) {
    throw InputError(arguments.answers +
                     ": its answers are shown without --solvers, --solver and --demo");
  }
  std::error_code unknown;
  const bool is_results = std::filesystem::is_regular_file(arguments.answers, unknown) &&
                          io::kind_of_file(arguments.answers) == io::FileKind::kResults;
  AnsweredSet answered = is_results ? from_results(arguments) : from_submission(arguments);
  const io::TaskSet& set = answered.set;
  const auto is_answered = [&](const arc::Task& task) {
    return answered.answers.contains(task.id);
  };
  if (std::ranges::none_of(set.tasks, is_answered)) {
    throw InputError(arguments.answers + ": it answers none of the " +
                     count_of(set.tasks.size(), "task") + ", such as " + set.tasks.front().id +
                     (arguments.tasks.paths.empty() ? "; give its TASKS too" : ""));
  }
  const report::Terminal terminal = terminal_for(arguments.colour, arguments.columns);
  std::string text;
  io::JsonWriter json;
  json.key("tasks").begin_list();
  for (std::size_t n = 0; n < set.tasks.size(); ++n) {
    const arc::Task& task = set.tasks[n];
    for (const std::size_t test : arguments.tests) {
      if (test <= task.test_inputs.size()) continue;
      throw InputError("--test " + std::to_string(test) + ": task " + task.id + " has " +
                       count_of(task.test_inputs.size(), "test"));
    }
    report::AnsweredTask shown{task, set.solutions[n], std::move(answered.answers[task.id]),
                               arguments.tests, arguments.trace || set.tasks.size() == 1};
    shown.answers.resize(task.test_inputs.size());
    if (arguments.json) {
      report::add_answers(json, shown);
    } else {
      text.append(n == 0 ? "" : "\n").append(report::answers_text(shown, terminal));
    }
  }
  if (arguments.json) return print(json.end_list().finish());
  print_styled(text);
}

}  // namespace arcbatt::cli
