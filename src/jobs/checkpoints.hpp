#pragma once

#include <cstdint>
#include <vector>

#include "jobs/driver.hpp"
#include "search/evolution/breeder.hpp"

// The state of `evolve`, and its way between the ranks and a journal.
namespace arcbatt::jobs {

/// One task's population, on the rank that keeps it.
struct Island {
  search::evolution::Population population;
  std::uint64_t best = 0;  ///< The ID of the shelf's best, when the other tasks last heard of it.
  std::uint64_t next = 0;  ///< The generation that it has come to.
  bool is_sown = false;    ///< It has tried its shelf and the seeds.
  double seconds = 0;      ///< Of work, since rank 0 last heard of it.
};

/// What the islands share, besides the results.
struct Evolution {
  bool is_over = false;
  std::uint64_t first = 0;  ///< The first generation of the round in hand.
  /// Its sums so far, if a stop has cut it short.
  std::vector<io::GenerationReport> rows;
  std::vector<search::evolution::Migrant> finds;     ///< Each task's last that fitted.
  std::vector<search::evolution::Migrant> arrivals;  ///< Those of the round before.
};

/// Spaces the checkpoints, which take up to a megabyte a task.
class CheckpointPace {
 public:
  /// `age` is the job's, in seconds.
  [[nodiscard]] bool is_due(std::size_t tasks, double age) const;
  void begin() { clock_.lap_seconds(); }
  void end() { cost_ = clock_.lap_seconds(); }

 private:
  Stopwatch clock_;
  double cost_ = 0;
};

inline int owner_of(std::uint32_t task, const cluster::World& world) {
  return static_cast<int>(task % world.size());
}

StoredIsland store_island(const Island& island);
/// Nothing unless this build's search could have made it.
std::optional<Island> revive_island(const StoredIsland& stored, const arc::Task& task);

/// Every rank passes its islands, and rank 0 writes them with the rest of the checkpoint.
void write_checkpoint(Driver& driver, std::vector<StoredIsland> own, const Evolution& evolution);
/// Rank 0 passes all the islands, and every rank gets its own.
std::vector<StoredIsland> scatter_islands(cluster::World& world, std::vector<StoredIsland> all);

}  // namespace arcbatt::jobs
