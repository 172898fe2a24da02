#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "cluster/wire.hpp"
#include "cluster/world.hpp"

namespace arcbatt::cluster {

/// The bulk exchanges of a job. Every rank makes the same calls, and each call ends with the right
/// result on every rank, whatever became of NCCL on the way.
class Collectives {
 public:
  virtual ~Collectives() = default;

  /// Gives every rank the `bytes` of rank 0.
  virtual void broadcast(Bytes& bytes) = 0;
  /// Gives every rank the sums over all ranks.
  virtual void sum(std::span<std::uint64_t> counters) = 0;

  /// What carries this rank's data at present: "nccl", "mpi", or "none" for a rank on its own.
  [[nodiscard]] virtual std::string name() const = 0;
  /// Whether a call that never returned may still be holding this rank's card.
  [[nodiscard]] virtual bool card_is_stuck() const { return false; }
};

std::unique_ptr<Collectives> make_mpi_collectives(World& world);

/// NCCL between the ascending `card_ranks`, bridged by MPI to the others. `card` is this rank's
/// ordinal, if it is among them. When NCCL fails, rank 0 tells `warn` and all go on with MPI.
std::unique_ptr<Collectives> make_nccl_collectives(World& world, const std::vector<int>& card_ranks,
                                                   std::optional<int> card, const Say& warn);

/// How a warning about NCCL ends.
std::string without_nccl(const World& world);

}  // namespace arcbatt::cluster
