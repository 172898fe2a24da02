#pragma once

#include <string>

#include "io/results/evolve_summary.hpp"
#include "io/results/solve_summary.hpp"
#include "report/engine_report.hpp"
#include "report/job_report.hpp"

namespace arcbatt::report {

std::string evolve_text(const io::Evolve& evolve, const io::RunTimes& times, const Detail& detail);
std::string evolve_json(const io::Evolve& evolve, const io::RunTimes& times, const Detail& detail);

}  // namespace arcbatt::report
