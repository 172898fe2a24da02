#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/check.hpp"
#include "io/submission.hpp"
#include "jobs/check_plan.hpp"

namespace arcbatt::jobs {

struct Checked {
  std::string solver;
  std::string task_id;
  engine::Verdict verdict;
  std::uint64_t grids = 0;  ///< 0 for a function that did not load.
};

/// What `arcbatt check` found.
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
CheckResult run_check(engine::Engine& engine, const CheckPlan& plan, const io::TaskSet& set,
                      int repeats);

/// Checks tasks instead of solvers: one passes if each of its answers in `submission` is what one
/// of its solvers gives. A task with no solver and only blanks was not attempted, and is left out.
CheckResult check_submission(engine::Engine& engine, const CheckPlan& plan,
                             const io::Submission& submission);

}  // namespace arcbatt::jobs
