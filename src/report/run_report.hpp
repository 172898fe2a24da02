#pragma once

#include <string>

#include "io/results/run_summary.hpp"
#include "report/engine_report.hpp"
#include "report/job_report.hpp"

namespace arcbatt::report {

std::string run_text(const io::Run& run, const io::RunTimes& times, const Detail& detail);
std::string run_json(const io::Run& run, const io::RunTimes& times, const Detail& detail);

}  // namespace arcbatt::report
