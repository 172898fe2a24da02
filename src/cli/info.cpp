#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "cluster/survey.hpp"

namespace arcbatt::cli {

int execute(const Context& context, const InfoArguments& arguments) {
  cluster::Options options = arguments.options;
  options.engine.warn = warn;
  const std::vector<io::RankReport> ranks = cluster::survey(context.world, options);
  context.world.on_root([&] {
    print(arguments.json ? report::survey_json(ranks, context.version)
                         : report::survey_text(ranks));
  });
  return 0;
}

}  // namespace arcbatt::cli
