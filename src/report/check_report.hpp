#pragma once

#include <string>

#include "jobs/check.hpp"
#include "report/engine_report.hpp"

namespace arcbatt::report {

/// A line for each solver, or when `quiet` for each that failed, and then the totals.
std::string check_text(const jobs::CheckResult& result, const Detail& detail, bool quiet);
std::string check_json(const jobs::CheckResult& result, const Detail& detail);

}  // namespace arcbatt::report
