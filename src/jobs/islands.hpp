#pragma once

#include <cstdint>
#include <vector>

#include "jobs/checkpoints.hpp"
#include "jobs/evolve.hpp"

namespace arcbatt::jobs {

struct TaskUpdate;

/// This rank's islands. They stay with it, as each task's course depends on no other rank's work
/// but through the migrants, which are the same on all. Every rank makes the same calls.
class Islands {
 public:
  struct Outcome {
    bool is_stopped = false;
    std::uint64_t unsown = 0;            ///< Tasks for whose seeds the time was too short.
    std::vector<std::uint32_t> changed;  ///< On rank 0: the tasks whose shelves have.
  };

  /// Goes on from the state's checkpoint, if it has one.
  Islands(Driver& driver, const EvolveOptions& options, std::uint64_t seed);

  /// Breeds a few generations, exchanges the migrants, and adds the round to the state's result.
  Outcome run_round();

  [[nodiscard]] const Evolution& evolution() const { return evolution_; }
  /// Without those that have not begun.
  std::vector<StoredIsland> stored();

 private:
  using Rows = std::vector<io::GenerationReport>;
  struct Totals {
    // Ranks.
    std::uint64_t late = 0;
    std::uint64_t stopping = 0;
    // Islands.
    std::uint64_t cut = 0;  ///< Short of the round's end.
    std::uint64_t unfinished = 0;

    std::uint64_t cpu_microseconds = 0;
  };

  void add_seeds(std::uint64_t seed);
  void settle(const std::vector<search::Shelf>& shelves);
  void resume();
  bool revive(const std::vector<StoredIsland>& stored);
  /// Null unless this rank keeps it.
  Island* island_of(std::uint32_t task);
  [[nodiscard]] std::uint64_t round_length() const;
  [[nodiscard]] bool is_stopped();
  [[nodiscard]] std::uint64_t evaluations_left(
      const search::evolution::Population& population) const;
  void try_suspects();
  void advance(Island& island);
  void sow(Island& island);
  Totals sum_rows();
  std::size_t exchange();
  std::vector<std::uint32_t> file(std::vector<std::vector<TaskUpdate>> all_news);
  void add_history(std::size_t migrants, const Totals& totals);

  Driver& driver_;
  cluster::World& world_;
  const EvolveOptions& options_;
  io::EvolveResult& result_;
  search::evolution::Breeder breeder_;
  std::vector<std::uint32_t> tasks_;  ///< Those that some rank has an island for.
  std::vector<Island> islands_;
  Evolution evolution_;
  double earlier_cpu_seconds_ = 0;

  // Of the round in hand.
  Rows rows_;
  Rows undone_;  ///< What the islands that were cut short add, though a resumed job does it again.
};

}  // namespace arcbatt::jobs
