#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/check.hpp"
#include "io/check_plan.hpp"
#include "io/engine_report.hpp"

namespace arcbatt::io {

struct Checked {
  std::string solver;
  std::string task_id;
  engine::Verdict verdict;
  std::uint64_t grids = 0;  ///< 0 for a function that did not load.
};

struct CheckResult {
  std::vector<Checked> checked;
  std::uint64_t failed = 0;
  std::uint64_t skipped = 0;
  std::string isa;
  std::string device;
  std::string device_note;
  engine::Statistics statistics;
  engine::LoweringSummary lowering;
};

/// Carries out a plan. The engine's battery holds the plan's solvers and no others.
CheckResult run_check(engine::Engine& engine, const CheckPlan& plan, const TaskSet& set,
                      int repeats);

/// A line for each solver, or when `quiet` for each that failed, and then the totals.
std::string check_text(const CheckResult& result, const Detail& detail, bool quiet);
std::string check_json(const CheckResult& result, const Detail& detail);

}  // namespace arcbatt::io
