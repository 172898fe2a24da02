#pragma once

#include <optional>
#include <string>
#include <vector>

#include "arc/calibration.hpp"
#include "report/comparison.hpp"
#include "report/replay.hpp"

namespace arcbatt::report {

/// All that `arcbatt report` knows of a run, and of the one before it.
struct Report {
  struct Baseline {
    io::StoredRun run;
    Comparison comparison;
  };

  io::StoredRun run;
  std::vector<TaskReplays> tasks;
  std::vector<std::size_t> misses;  ///< Tasks, the nearest first.
  std::optional<Baseline> baseline;
  std::vector<std::string> warnings;  ///< What the page lacks or leaves out, and why.
};

/// `paths` are one results file, or the earlier and the later. Throws `InputError`.
Report read_report(const std::vector<std::string>& paths);

arc::Scoreboard scoreboard_of(const io::StoredRun& run);
/// Empty unless the file has confidences, and test outputs to hold them to.
arc::Calibration calibration_of(const io::StoredRun& run);

/// One HTML file, which asks for no other.
std::string report_page(const Report& report);
std::string report_text(const Report& report);
std::string report_json(const Report& report);

}  // namespace arcbatt::report
