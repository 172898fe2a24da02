#pragma once

#include <string>

#include "io/results/solve_summary.hpp"
#include "report/engine_report.hpp"
#include "report/job_report.hpp"

namespace arcbatt::report {

std::string solve_text(const io::Solve& solve, const io::RunTimes& times, const Detail& detail);
std::string solve_json(const io::Solve& solve, const io::RunTimes& times, const Detail& detail);

}  // namespace arcbatt::report
