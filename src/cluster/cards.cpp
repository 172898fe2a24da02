#include "cluster/cards.hpp"

#include <cstddef>
#include <utility>

#include "cluster/assignment.hpp"
#include "cluster/group.hpp"
#include "kernels/cards.hpp"

namespace arcbatt::cluster {

ARCBATT_FIELDS(CardView, local_rank, uuids)

namespace {

kernels::CardList find_cards(engine::DeviceChoice choice, std::uint64_t evaluations) {
  if (auto reason = engine::reason_to_stay_on_cpu(choice, evaluations)) {
    return {{}, std::move(*reason)};
  }
  return kernels::list_cards();
}

std::string all_taken(std::size_t cards) {
  if (cards == 1) return "the only card that it sees went to another rank";
  return "the " + std::to_string(cards) + " cards that it sees went to other ranks";
}

/// A card can be listed and yet be too old for this build, or be reserved by another process.
void take(const kernels::Card& card, Placement& placement) {
  try {
    kernels::open_card(card.ordinal);
    placement.card = card.ordinal;
  } catch (const kernels::DeviceError& error) {
    placement.why_no_card = card.name + " cannot be opened: " + error.what();
    placement.card_failed = true;
  }
}

}  // namespace

Placement place_ranks(World& world, engine::DeviceChoice choice, std::uint64_t evaluations) {
  const kernels::CardList found = find_cards(choice, evaluations);
  CardView view{world.local_rank(), {}};
  for (const kernels::Card& card : found.cards) view.uuids.push_back(card.uuid);
  auto assigned = assign_cards(world.everyone().gather(view));
  world.everyone().broadcast(assigned);

  Placement placement;
  if (const auto own = assigned[world.rank()]) {
    take(found.cards[*own], placement);
  } else {
    placement.why_no_card = found.cards.empty() ? found.why_none : all_taken(found.cards.size());
  }

  std::vector<std::uint64_t> has_card(world.size());
  has_card[world.rank()] = placement.card ? 1 : 0;
  world.everyone().sum(has_card);
  for (int rank = 0; rank < world.size(); ++rank) {
    if (has_card[rank] != 0) placement.card_ranks.push_back(rank);
  }
  return placement;
}

}  // namespace arcbatt::cluster
