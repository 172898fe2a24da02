#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/battery.hpp"
#include "io/submission.hpp"
#include "io/task_set.hpp"
#include "search/library/entry.hpp"

namespace arcbatt::jobs {

/// Journals store the numbers.
enum class Command : std::uint8_t { kRun, kSolve, kEvolve };
std::string name_of(Command command);

using Warn = std::function<void(const std::string&)>;

/// What a job was given. With its records, it is all that the output files are made of.
struct Job {
  Command command = Command::kRun;
  std::string command_line;
  std::string version;
  std::uint64_t seed = 0;
  /// Each option that can change the results, with its value as a message shows it.
  std::map<std::string, std::string> settings;
  io::TaskSet set;
  io::Questions questions;
  std::vector<engine::SourceFile> solvers;
  std::optional<std::vector<std::size_t>> kept;  ///< For `Battery::keep`.
  std::vector<engine::SourceFile> differs;
  /// For each output of the first run, the resolved path that a journal beside it would have.
  std::vector<std::string> outputs;
  // The library that `evolve` started from.
  std::vector<search::Shelf> shelves;
  std::vector<search::Entry> finds;  ///< Programs that fit some task, and so are seeds for all.
  /// How many solvers loaded and were kept, or 0 if that is not known.
  std::uint64_t battery_size = 0;
};

/// Throws `InputError` if the sample cannot be taken.
engine::Battery battery_of(const Job& job);

/// A limit, as `Job::settings` have it.
std::string setting_text(double number);

/// Gives a job that is resumed the solvers of its first run, where they change by themselves: the
/// embedded battery, and the file at `own_library`. Returns whether they had changed.
bool inherit_solvers(const Job& then, Job& now, std::optional<std::size_t> own_library);

/// Each input and option that is not as it was, for a message. It is empty for the same job, even
/// if its files have moved or arcbatt is newer.
std::string differences(const Job& then, const Job& now);

}  // namespace arcbatt::jobs
