#include "base/input_files.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/submission_check.hpp"

namespace arcbatt::cli {
namespace {

int score(const ScoreArguments& arguments) {
  const std::string& path = arguments.submission;
  const std::string text = read_text(path);
  io::TaskSet set = io::load_all_tasks(arguments.tasks);
  const io::Questions all = io::questions_of(set);
  set = io::select_tasks(std::move(set), arguments.selection);
  const report::SubmissionCheck check = report::check_submission(path, text, set, all);
  print(arguments.json ? report::submission_check_json(check, set)
                       : report::submission_check_text(check));
  return check.faults.empty() ? 0 : 1;
}

}  // namespace

int execute(const Context& context, const ScoreArguments& arguments) {
  int status = 0;
  context.world.on_root([&] { status = score(arguments); });
  return status;
}

}  // namespace arcbatt::cli
