#include "report/report.hpp"

#include <filesystem>

#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "io/output_kind.hpp"

namespace arcbatt::cli {
namespace {

void write_report(const ReportArguments& arguments) {
  std::string output = arguments.output;
  if (output.empty())
    output = std::filesystem::path(arguments.runs.back()).replace_extension("html");
  const report::Report report = report::read_report(arguments.runs);
  io::check_outputs({{output, io::FileKind::kReport}}, arguments.runs);
  for (const std::string& warning : report.warnings) warn(warning);
  io::write_output(output, report::report_page(report), warn);
  print(arguments.json ? report::report_json(report) : report::report_text(report));
  if (!arguments.json) say_written({output});
}

}  // namespace

int execute(const Context& context, const ReportArguments& arguments) {
  context.world.on_root([&] { write_report(arguments); });
  return 0;
}

}  // namespace arcbatt::cli
