// Where objects can go, and what can come to them.

#include <cmath>
#include <cstdlib>

#include "search/objects/trial.hpp"

namespace arcbatt::search::objects {
namespace {

using ops::Heading;
using ops::Offset;
using ops::Placement;
using ops::Reach;
using ops::Scene;

class Moves {
 public:
  explicit Moves(ActionTrial& trial)
      : trial_(trial), table_(trial.table()), everyone_(table_.flags(table_.everyone().set)) {}

  void try_shifts();
  void try_queues(const Choice& movers);
  void try_journeys();
  /// `rarity` is that of the pairs.
  void try_journeys(const Pairs& pairs, double rarity);
  /// With `is_fetched`, the partner comes to the object.
  void try_placements(const Pairs& pairs, double rarity, bool is_fetched);

 private:
  void try_queue(const Choice& movers, ops::Chosen flags, const ops::Queue& queue);
  /// With `movers`, they get in each other's way.
  void try_journey(const Choice* movers, const Choice& others, const Pairs* pairs, double rarity,
                   Heading heading, Reach reach);

  ActionTrial& trial_;
  ObjectTable& table_;
  ops::Flags everyone_;
};

void Moves::try_shifts() {
  constexpr int kFarthest = 9;
  constexpr int kFarthestAskew = 3;
  const ops::Box offsets{-kFarthest, -kFarthest, 2 * kFarthest + 1, 2 * kFarthest + 1};
  ops::for_each_place(offsets, [&](Offset offset) {
    const int far = std::max(std::abs(offset.i), std::abs(offset.j));
    const bool is_askew = offset.i != 0 && offset.j != 0;
    const double bits = 5 + std::min(far, 4) + (is_askew ? 2 : 0);
    if (far == 0 || (is_askew && far > kFarthestAskew) || !trial_.is_due(bits)) return;
    const auto draw = [&](std::size_t g) {
      const Scene& scene = table_.scenes()[g];
      for (int n = 0; n < scene.size(); ++n) trial_.mark({n, scene[n].box.corner() + offset});
    };
    // Each kind of object may have a shift of its own, and a demo of its own.
    if (!trial_.run(draw, nullptr, std::abs(offset.i) + std::abs(offset.j) <= 4)) return;
    trial_.keep(Action::Form::kAbroad, bits, [=](const Term& objects, bool) {
      return Term::call("nudge", {objects, offset});
    });
  });
}

void Moves::try_queue(const Choice& movers, ops::Chosen flags, const ops::Queue& queue) {
  const auto draw = [&](std::size_t g) {
    for (const ops::Pose& pose : queued(table_.scenes()[g], table_.in_grid(flags, g), queue)) {
      trial_.mark(pose);
    }
    trial_.spend_nanoseconds(100 + 20 * table_.scenes()[g].size());
  };
  if (!trial_.run(draw, &movers)) return;
  trial_.keep(Action::Form::kAbroad, 13 + (queue.gap != 0 ? 1 : 0),
              [queue, reading = table_.reading()](const Term& objects, bool) {
                const Term how =
                    Term::tuple({Term::name(word_for(queue.order).name), queue.is_falling ? -1 : 1,
                                 Term::name(word_for(queue.corner).name), queue.gap,
                                 queue.starts_in_place ? 1 : 0});
                return Term::call("queue_up", {objects, reading, how, queue.growth});
              });
}

void Moves::try_queues(const Choice& movers) {
  using ops::Feature;
  const ops::Flags flags = table_.flags(movers.set);
  for (const Feature order : {Feature::kSize, Feature::kLeft, Feature::kTop}) {
    for (const Offset growth : {Offset{0, 1}, Offset{1, 0}, Offset{1, 1}}) {
      const int other_gap = growth.i == growth.j ? -1 : 1;
      // Two bits for the corner, and one for each other choice.
      for (int n = 0; n < 32; ++n) {
        try_queue(movers, flags,
                  {order, (n & 4) != 0, static_cast<Heading>(4 + n % 4), growth,
                   (n & 8) != 0 ? other_gap : 0, (n & 16) != 0});
      }
    }
  }
}

void Moves::try_journey(const Choice* movers, const Choice& others, const Pairs* pairs,
                        double rarity, Heading heading, Reach reach) {
  const double own_bits = 4 + word_for(heading).bits + word_for(reach).bits;
  if (!trial_.is_due(own_bits + rarity)) return;
  const ops::Flags moving = movers != nullptr ? table_.flags(movers->set) : ops::Flags();
  const ops::Flags solid = table_.flags(others.set);
  const auto draw = [&](std::size_t g) {
    const Scene& scene = table_.scenes()[g];
    for (const ops::Pose& pose :
         travelled(scene, table_.in_grid(movers != nullptr ? moving : everyone_, g),
                   table_.in_grid(solid, g),
                   pairs != nullptr ? table_.in_grid(pairs->partners, g) : std::span<const int>(),
                   heading, reach)) {
      trial_.mark(pose);
    }
    trial_.spend_nanoseconds(150 + 20 * scene.size() +
                             (movers != nullptr ? 4 * scene.layer().cells.size() : 0));
  };
  if (!trial_.run(draw, movers)) return;
  trial_.keep(
      Action::Form::kAbroad, own_bits + (pairs != nullptr ? pairs->bits : others.bits),
      [=, &table = table_](const Term& objects, bool) {
        const Term how =
            how_term({Term::name(word_for(heading).name), Term::name(word_for(reach).name)},
                     pairs != nullptr ? pairs->link : ops::Link());
        return Term::call("travel", {objects, table.reading(), table.term_for(others), how});
      });
}

void Moves::try_journeys() {
  constexpr double kShortestSlide = 8;
  for (int n = 0; n < static_cast<int>(Heading::kToPartner); ++n) {
    const auto heading = static_cast<Heading>(n);
    for (const Reach reach :
         {Reach::kEdge, Reach::kOne, Reach::kTwo, Reach::kLength, Reach::kSize, Reach::kBreadth,
          Reach::kMarks, Reach::kTrail, Reach::kBlockedTrail, Reach::kRow, Reach::kSpacedRow}) {
      const bool is_shift =
          heading < Heading::kToWeight && (reach == Reach::kOne || reach == Reach::kTwo);
      if (!is_shift) try_journey(nullptr, table_.everyone(), nullptr, 0, heading, reach);
    }
    if (!trial_.reaches(kShortestSlide)) continue;
    double rarity = 1;
    for (const Choice& movers : table_.movers()) {
      const Choice others = table_.all_but(movers);
      try_journey(&movers, others, nullptr, rarity, heading, Reach::kUntilBlocked);
      try_journey(&movers, others, nullptr, rarity, heading, Reach::kLastGap);
      // Those that move by another rule are then out of the way.
      const Choice& all = table_.movers().front();
      if ((all.set - movers.set).any()) {
        try_journey(&movers, table_.all_but(all), nullptr, rarity, heading, Reach::kUntilBlocked);
      }
      rarity += 0.5;
    }
  }
}

void Moves::try_journeys(const Pairs& pairs, double rarity) {
  if (pairs.seekers != nullptr) return;
  const auto journey = [&](const Choice* movers, Heading heading, Reach reach) {
    try_journey(movers, pairs.candidates, &pairs, rarity, heading, reach);
  };
  const std::span movers = table_.movers();
  for (const Heading heading : {Heading::kToPartner, Heading::kFromPartner}) {
    for (const Reach reach : {Reach::kEdge, Reach::kOne, Reach::kTwo, Reach::kLength, Reach::kTrail,
                              Reach::kBlockedTrail}) {
      journey(nullptr, heading, reach);
    }
    for (const Choice& each : movers.first(std::min<std::size_t>(2, movers.size()))) {
      journey(&each, heading, Reach::kUntilBlocked);
    }
  }
  for (int n = 0; n < static_cast<int>(Heading::kToWeight); ++n) {
    journey(nullptr, static_cast<Heading>(n), Reach::kPartnerSize);
  }
  // One partner, such as an arrow or a wall, may show the way to all.
  using ops::Relation;
  const auto relation = static_cast<Relation>(pairs.link[0]);
  if (relation != Relation::kNearest && relation != Relation::kLarger &&
      relation != Relation::kTouching)
    return;
  for (int n = 0; n < static_cast<int>(Heading::kEnd); ++n) {
    const auto heading = static_cast<Heading>(n);
    if (n < 4 || heading >= Heading::kToPartner) journey(nullptr, heading, Reach::kCount);
    if (heading < Heading::kToPartnersBorder) continue;
    for (const Reach reach : {Reach::kEdge, Reach::kOne, Reach::kTrail, Reach::kPartnerSize}) {
      journey(nullptr, heading, reach);
    }
    if (!movers.empty()) journey(movers.data(), heading, Reach::kUntilBlocked);
  }
}

void Moves::try_placements(const Pairs& pairs, double rarity, bool is_fetched) {
  for (int k = 0; k < static_cast<int>(Placement::kEnd); ++k) {
    const auto placement = static_cast<Placement>(k);
    const bool is_sought =
        placement >= Placement::kMatching && placement <= Placement::kNestedTurned;
    const double own_bits = 4 + word_for(placement).bits;
    if (!trial_.is_due(own_bits + rarity + (is_sought ? 3 : 0))) continue;
    const auto draw = [&](std::size_t g) {
      const Scene& scene = table_.scenes()[g];
      std::uint64_t effort = 0;
      for (int n = 0; n < scene.size(); ++n) {
        const int partner = pairs.partners[table_.first(g) + n];
        trial_.mark(is_fetched ? placed(scene, partner, n, placement)
                               : placed(scene, n, partner, placement));
        if (is_sought && partner >= 0) effort += 30 + scene[n].size() * scene[partner].size();
      }
      trial_.spend_nanoseconds(10 * (effort + scene.size()));
    };
    if (!trial_.run(draw, pairs.seekers)) continue;
    trial_.keep(Action::Form::kAbroad, own_bits + pairs.bits,
                [=, &pairs, &table = table_](const Term& objects, bool in_own_colour) {
                  return Term::call(!is_fetched     ? "send"
                                    : in_own_colour ? "fetch_shape"
                                                    : "fetch",
                                    {objects, table.reading(), table.term_for(pairs.candidates),
                                     how_term({Term::name(word_for(placement).name)}, pairs.link)});
                });
  }
}

}  // namespace

void try_moves(ActionTrial& trial) {
  constexpr double kShortest = 6, kQueueRarity = 15;
  if (!trial.reaches(kShortest)) return;
  ObjectTable& table = trial.table();
  Moves moves(trial);
  moves.try_shifts();
  moves.try_journeys();
  if (trial.is_due(kQueueRarity) && !table.movers().empty()) {
    moves.try_queues(table.everyone());
    if (table.movers().front().first.is_some()) moves.try_queues(table.movers().front());
  }
  const auto rarity_at = [](std::size_t rank) { return 1.5 + 1.2 * std::log2(1 + rank); };
  // The objects that go to their partners are those that change, and only their partners matter.
  Seen seen;
  for (std::size_t n = 0; trial.reaches(kShortest + rarity_at(seen.size())); ++n) {
    const Pairs* const pairs = table.pairs(n);
    if (pairs == nullptr) break;
    moves.try_placements(*pairs, rarity_at(n), true);
    const ObjectSet& movers = table.movers().empty() ? table.everyone().set : table.movers()[0].set;
    std::uint64_t hash = 0;
    for (int k = 0; k < table.size(); ++k) hash = hash * 521 + (movers[k] ? pairs->partners[k] : 0);
    trial.spend_nanoseconds(300 + 2 * table.size());
    const double rarity = rarity_at(seen.size());
    if (!seen.improves(hash)) continue;
    moves.try_placements(*pairs, rarity, false);
    moves.try_journeys(*pairs, rarity);
  }
}

}  // namespace arcbatt::search::objects
