#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace arcbatt::cluster {

/// The usable cards that one rank sees. Ordinals mean nothing to another rank, as a scheduler may
/// have narrowed each rank's view, so cards go by UUID.
struct CardView {
  int local_rank = 0;
  std::vector<std::string> uuids;
};

/// For each rank, the position in its view of the card that it gets, if any. No card goes to two
/// ranks. Where ranks see the same cards, local rank n gets the n-th.
std::vector<std::optional<std::size_t>> assign_cards(std::span<const CardView> views);

}  // namespace arcbatt::cluster
