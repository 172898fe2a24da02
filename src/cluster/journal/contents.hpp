#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cluster/journal/crashes.hpp"
#include "cluster/journal/frames.hpp"
#include "cluster/wire.hpp"
#include "io/evolve_result.hpp"
#include "io/submission.hpp"
#include "io/task_set.hpp"

// What a journal's frames hold, and what they add up to.
namespace arcbatt::cluster::journal {

enum class Command : std::uint8_t { kRun, kSolve, kEvolve };
std::string name_of(Command command);

/// Each option that can change the results, with its value as a message shows it.
using Settings = std::map<std::string, std::string>;

/// What a job was given. With the records, it is all that the output files are made of.
struct Heading {
  Command command = Command::kRun;
  /// Records hold primitives by their places here, which a later build may have changed.
  std::vector<std::string> primitives;
  std::string command_line;
  std::string version;
  std::uint64_t seed = 0;
  Settings settings;
  io::TaskSet set;
  io::Questions questions;
  std::vector<engine::SourceFile> solvers;
  std::optional<std::vector<std::size_t>> kept;
  std::vector<engine::SourceFile> differs;
  /// For each output of the first run, the resolved path that a journal beside it would have.
  std::vector<std::string> outputs;
  // The library that `evolve` started from.
  std::vector<search::Shelf> shelves;
  std::vector<search::Entry> finds;
};

/// For `Heading::primitives`.
std::vector<std::string> present_primitives();

engine::Battery battery_of(const Heading& heading);

/// Units that are about to start.
struct Deal {
  std::uint64_t round = 0;
  std::vector<std::uint32_t> tasks;
  bool is_alone = false;
};

/// One task's evolution, which only the rank that takes it on can read.
struct StoredPlot {
  std::uint32_t task = 0;
  Bytes state;
};

/// All that `evolve` needs in order to go on, with the plots just before it.
struct Checkpoint {
  io::EvolveResult result;
  std::uint64_t plots = 0;
  Bytes farm;  ///< What every rank needs, and reads for itself.
};

/// A run of the job has ended in good order.
struct Ending {
  bool is_finished = false;
  io::Effort effort;
};

/// The fold over a journal's frames. Of the three results, the command's own is filled. Its
/// effort is that of the last run that ended in good order.
struct Contents {
  Heading heading;
  std::uint64_t runs = 0;
  double seconds = 0;
  double earlier_seconds = 0;  ///< Before the last run.
  bool is_running = false;     ///< The last run has not ended: it crashed, unless it still lives.
  bool is_finished = false;
  bool is_delivered = false;
  bool has_work = false;
  Crashes crashes;

  /// By task: whether it has a record of `run`, or one of the round of `solve` that has not ended.
  std::vector<bool> done;
  io::RunResult run;
  io::SolveResult solve;
  std::size_t rounds_ended = 0;
  // The last checkpoint.
  io::EvolveResult evolve;
  Bytes farm;
  std::vector<StoredPlot> plots;
};

/// A job that has done nothing yet. For `run`, it compiles the solvers.
Contents contents_of(Heading heading);

/// Throws `arc::InputError` for frames that no job could have written, and when there are none.
Contents contents_of(std::span<const Frame> frames);

/// Reads no further. Throws `arc::InputError`.
Heading heading_of(std::span<const std::byte> file);

/// The reader: a file's bytes, less any torn tail. It throws nothing but `arc::InputError`.
Contents read_journal(std::span<const std::byte> file);

ARCBATT_FIELDS(Heading, command, primitives, command_line, version, seed, settings, set, questions,
               solvers, kept, differs, outputs, shelves, finds)
ARCBATT_FIELDS(Deal, round, tasks, is_alone)
ARCBATT_FIELDS(StoredPlot, task, state)
ARCBATT_FIELDS(Checkpoint, result, plots, farm)
ARCBATT_FIELDS(Ending, is_finished, effort)

}  // namespace arcbatt::cluster::journal
