#pragma once

#include <string>

#include "base/input_error.hpp"
#include "jobs/state.hpp"

// A checksum shows that a frame is as it was written, and not that it makes sense. These throw
// `InputError` for anything that could lead a job or a writer of results astray.
namespace arcbatt::jobs::journal {

/// `what` names the part that is at fault.
void require(bool is_sound, const char* what);

/// Calls `read`, and puts `path` before any fault.
template <class Read>
auto naming(const std::string& path, Read read) {
  try {
    return read();
  } catch (const InputError& error) {
    throw InputError(path + ": " + error.what());
  }
}

void check_seconds(double seconds);
void check(const Job& job);
void check(const io::Effort& effort);
void check(const io::RoundReport& round);
/// `result` has the solvers and the differs.
void check(const engine::TaskRecord& record, const io::TaskSet& set, const io::RunResult& result);
void check(const search::Record& record, const io::TaskSet& set);
void check(const search::Candidates& candidates, const arc::Task& task);
void check(const search::Shelf& shelf, const arc::Task& task);
void check(const io::EvolveResult& result, const io::TaskSet& set);

}  // namespace arcbatt::jobs::journal
