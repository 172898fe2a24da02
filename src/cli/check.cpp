#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/solver_set.hpp"
#include "report/check_report.hpp"

namespace arcbatt::cli {
namespace {

int check(const CheckArguments& arguments) {
  engine::Battery battery =
      io::load_solvers(arguments.solvers, io::Programs::kFitting, arguments.tasks.leave_out, warn)
          .battery;
  io::TaskSources sources = arguments.tasks;
  if (arguments.submission.empty()) sources.is_checked = jobs::has_solver_in(battery);
  const io::TaskSet set = io::load_tasks(sources, arguments.selection);
  const jobs::CheckPlan plan = jobs::plan_check(battery, set, arguments.selection.ids);
  std::optional<io::Submission> submission;
  if (!arguments.submission.empty()) {
    submission = io::read_submission(arguments.submission, sources.leave_out);
  }
  warn_of_rejections(battery);
  battery.keep(plan.solvers);

  engine::Options options = arguments.options;
  options.warn = warn;
  // A batch here is one solver's few grids, however many solvers there are.
  const auto reason = engine::reason_to_stay_on_cpu(options.device, 1);
  if (!reason) options.card = 0;
  engine::Engine engine(battery, set.tasks, options);

  jobs::CheckResult result = submission ? jobs::check_submission(engine, plan, *submission)
                                        : jobs::run_check(engine, plan, set, arguments.repeat);
  if (reason) result.device_note = *reason;
  print(arguments.json ? report::check_json(result, arguments.detail)
                       : report::check_text(result, arguments.detail, arguments.quiet));
  return result.failed == 0 ? 0 : 1;
}

}  // namespace

int execute(const Context& context, const CheckArguments& arguments) {
  int status = 0;
  context.world.on_root([&] { status = check(arguments); });
  return status;
}

}  // namespace arcbatt::cli
