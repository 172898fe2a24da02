#include <algorithm>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "report/reference.hpp"

namespace arcbatt::cli {
namespace {

void print_reference(const PrimitivesArguments& arguments) {
  std::vector<report::Definition> all = report::definitions();
  std::erase_if(all, [&](const report::Definition& each) {
    return !arguments.groups.empty() && std::ranges::count(arguments.groups, each.group) == 0;
  });
  std::vector<report::Definition> found;
  for (const std::string& name : arguments.names) {
    std::ranges::move(report::look_up(all, name), std::back_inserter(found));
  }
  const auto write = arguments.json       ? report::reference_json
                     : arguments.markdown ? report::reference_markdown
                                          : report::reference_text;
  print(write(arguments.names.empty() ? all : found));
}

}  // namespace

int execute(const Context& context, const PrimitivesArguments& arguments) {
  context.world.on_root([&] { print_reference(arguments); });
  return 0;
}

}  // namespace arcbatt::cli
