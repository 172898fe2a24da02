#pragma once

#include <cstdint>
#include <span>

#include "bench/programs/simulation.hpp"
#include "jobs/state.hpp"

// Larger jobs that are made from a journal's records, and dealt by the real planners to simulated
// ranks. Their tasks are the recorded ones, over and over.
namespace arcbatt::scale {

struct Cluster {
  int ranks = 1;
  Costs costs;
};

struct Replayed {
  Outcome outcome;
  double useful = 0;  ///< The seconds of work, without slices of a battery that came after a fit.
  /// The most that rank 0 holds of results, whether they wait or are kept.
  std::uint64_t held_bytes = 0;
};

/// A job of `run` with `copies` times the battery. A task makes its recorded attempts so many times
/// over. Those must not be packed or left out.
Replayed replay_run(const jobs::JobState& recorded, std::uint32_t tasks, std::uint32_t copies,
                    const Cluster& cluster);

/// A job of `solve` with as many evaluations as take a mean of `task_seconds`. Its tasks are those
/// with a round in shards, and none is ever solved. A unit goes at the pace of the recorded one
/// that is most like it.
Replayed replay_solve(std::span<const search::Record> records, std::uint32_t tasks,
                      double task_seconds, const Cluster& cluster);

}  // namespace arcbatt::scale
