#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/submission_check.hpp"

namespace arcbatt::cli {
namespace {

int score(const ScoreArguments& arguments) {
  const std::string& path = arguments.submission;
  const io::SubmissionFile file = io::read_submission_file(path);
  const io::TaskSet set = io::load_all_tasks(arguments.tasks, arguments.selection);
  const report::SubmissionCheck check = report::check_submission(path, file, set);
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
