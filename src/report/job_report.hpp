#pragma once

#include <string>
#include <vector>

#include "arc/calibration.hpp"
#include "arc/score.hpp"
#include "io/json/writer.hpp"
#include "io/results/run_result.hpp"
#include "io/task_set.hpp"

// The parts that the reports of `run` and `solve` share.
namespace arcbatt::report {

/// A line with the three usual scores.
std::string score_text(const arc::Scoreboard& board, std::size_t tasks);
/// A line for each distinct device, with how many ranks use it.
std::string devices_text(const std::vector<io::RankReport>& ranks);
/// Lines for a job that was resumed, has skipped a task or is unfinished.
std::string progress_text(const io::JobProgress& course, const io::TaskSet& set);
/// What `--timing` adds.
std::string effort_text(const io::Effort& effort, const io::RunTimes& times);

// Each of these adds members to an open object.
void add_score(io::JsonWriter& json, const arc::Scoreboard& board);
void add_calibration(io::JsonWriter& json, const arc::Calibration& calibration);
void add_progress(io::JsonWriter& json, const io::JobProgress& course, const io::TaskSet& set);
void add_effort(io::JsonWriter& json, const io::Effort& effort);

}  // namespace arcbatt::report
