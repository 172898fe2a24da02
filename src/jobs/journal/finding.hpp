#pragma once

#include <cstddef>
#include <list>
#include <optional>
#include <span>
#include <string>

#include "base/output_lock.hpp"
#include "jobs/job.hpp"

// Where a job's journal is, when its runs do not all name the same outputs.
namespace arcbatt::jobs::journal {

/// The journal that belongs beside an output file or a library.
std::string path_beside(std::string output);

/// The journal that `--resume` goes on from: the newest of this job that shares an output with
/// this run, or else an unfinished one in the outputs' folders or the working folder. It is added
/// to `locks`, after a wait of up to `seconds`.
///
/// Failing those it is an unfinished job's that shares an output, which the caller then refuses,
/// and at last the `usual` one. `job` is as it was when this returns.
std::string find_journal(const std::string& usual, Job& job, std::optional<std::size_t> own_library,
                         std::list<OutputLock>& locks, double seconds);

/// Leaves a hidden link to the journal beside each of `Job::outputs` where a search of its
/// folder would not find it.
void add_links(const std::string& journal, std::span<const std::string> outputs);
void remove_links(std::span<const std::string> outputs);

}  // namespace arcbatt::jobs::journal
