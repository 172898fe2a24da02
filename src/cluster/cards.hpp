#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "cluster/world.hpp"
#include "engine/options.hpp"

namespace arcbatt::cluster {

/// How the cards were shared out, as one rank sees it.
struct Placement {
  std::optional<int> card;  ///< This rank's CUDA ordinal.
  std::string why_no_card;
  bool card_failed = false;     ///< It was given one, which could not be opened.
  std::vector<int> card_ranks;  ///< All the ranks that have a card, ascending.
};

/// Every rank calls it. The driver is left alone unless `evaluations`, on each rank, would repay
/// starting it.
Placement place_ranks(World& world, engine::DeviceChoice choice, std::uint64_t evaluations);

}  // namespace arcbatt::cluster
