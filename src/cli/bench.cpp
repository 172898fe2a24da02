#include "base/processor.hpp"
#include "bench/report.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cli/progress_bar.hpp"
#include "io/solver_set.hpp"

namespace arcbatt::cli {
namespace {

bench::Report measure(const BenchArguments& arguments) {
  const io::TaskSet set = io::load_tasks(arguments.tasks, arguments.selection);
  const engine::Battery battery =
      io::load_solvers(arguments.solvers, io::Programs::kDistinct, arguments.tasks.leave_out, warn)
          .battery;
  warn_of_rejections(battery);
  engine::Options options = arguments.options;
  options.warn = warn;
  ProgressBar bar("benchmarks");
  return bench::run(battery, set.tasks, options, arguments.plan,
                    [&](std::size_t done, std::size_t total) { bar.show(done, total); });
}

}  // namespace

int execute(const Context& context, const BenchArguments& arguments) {
  int status = 0;
  context.world.on_root([&] {
    const bench::Report report = measure(arguments);
    print((arguments.json ? bench::bench_json : bench::bench_text)(report, processor_name()));
    status = report.mismatches.empty() ? 0 : 1;
  });
  return status;
}

}  // namespace arcbatt::cli
