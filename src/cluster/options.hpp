#pragma once

#include <cstdint>

#include "engine/options.hpp"

namespace arcbatt::cluster {

/// `kAuto` is NCCL when two or more cards are in use, and otherwise MPI.
enum class CollectivesChoice : std::uint8_t { kAuto, kMpi, kNccl };

struct Options {
  /// `card` and `tick` are set for each rank. `warn` also hears of NCCL's failures, on rank 0.
  engine::Options engine;
  CollectivesChoice collectives = CollectivesChoice::kAuto;
};

}  // namespace arcbatt::cluster
