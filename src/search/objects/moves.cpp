// Where objects can go, and what can come to them.

#include <cstdlib>
#include <set>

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
  Moves(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions)
      : cast_(cast), meter_(meter), trial_(Trial::Sort::kMove, cast, goal, meter, actions) {}

  void add_shifts();
  void add_queues(const Choice& movers);
  void add_journeys();
  void add_journeys(const Pairs& pairs);
  /// With `is_fetched`, the partner comes to the object.
  void add_placements(const Pairs& pairs, bool is_fetched);
  /// Of those that differ for `focus`.
  std::vector<const Pairs*> distinct_pairs(const Set& focus, Ranks ranks);

 private:
  void add_queue(const Choice& movers, const ops::Queue& queue);
  void add_journey(const Choice* movers, const Choice& others, const Pairs* pairs, Heading heading,
                   Reach reach);
  [[nodiscard]] Term call(std::string_view name, const Choice& others, const Term& how) const {
    return Term::call(name, {Term::name("J"), cast_.reading(), cast_.term_for(others), how});
  }

  Cast& cast_;
  Meter& meter_;
  Trial trial_;
};

void Moves::add_shifts() {
  constexpr int kFarthest = 9;
  constexpr int kFarthestAskew = 3;
  const ops::Box offsets{-kFarthest, -kFarthest, 2 * kFarthest + 1, 2 * kFarthest + 1};
  ops::for_each_place(offsets, [&](Offset offset) {
    // Each kind of object may have a shift of its own, and a demo of its own.
    trial_.be_patient(std::abs(offset.i) + std::abs(offset.j) <= 4);
    const int far = std::max(std::abs(offset.i), std::abs(offset.j));
    const bool is_askew = offset.i != 0 && offset.j != 0;
    if (far == 0 || (is_askew && far > kFarthestAskew)) return;
    Action* const action = trial_.run([&](std::size_t g) {
      const Scene& scene = cast_.scenes()[g];
      for (int n = 0; n < scene.size(); ++n) trial_.mark({n, scene[n].box.corner() + offset});
    });
    if (action == nullptr) return;
    action->bits = 5 + std::min(far, 4) + (is_askew ? 2 : 0);
    action->drawing = action->in_own_colour = term("nudge(J, _0)", {offset});
  });
  trial_.be_patient(false);
}

void Moves::add_queue(const Choice& movers, const ops::Queue& queue) {
  Action* const action = trial_.run(
      [&](std::size_t g) {
        for (const ops::Pose& pose : queued(cast_.scenes()[g], cast_.flags(movers.set, g), queue))
          trial_.mark(pose);
      },
      &movers);
  if (action == nullptr) return;
  action->bits = 13 + (queue.gap != 0 ? 1 : 0);
  const Term how = Term::tuple({Term::name(word_for(queue.order).name), queue.is_falling ? -1 : 1,
                                Term::name(word_for(queue.corner).name), queue.gap,
                                queue.starts_in_place ? 1 : 0});
  action->drawing = action->in_own_colour =
      term("queue_up(J, _0, _1, _2)", {cast_.reading(), how, queue.growth});
}

void Moves::add_queues(const Choice& movers) {
  using ops::Feature;
  for (const Feature order : {Feature::kSize, Feature::kLeft, Feature::kTop}) {
    for (const Offset growth : {Offset{0, 1}, Offset{1, 0}, Offset{1, 1}}) {
      const int other_gap = growth.i == growth.j ? -1 : 1;
      // Two bits for the corner, and one for each other choice.
      for (int n = 0; n < 32; ++n) {
        add_queue(movers, {order, (n & 4) != 0, static_cast<Heading>(4 + n % 4), growth,
                           (n & 8) != 0 ? other_gap : 0, (n & 16) != 0});
      }
    }
  }
}

void Moves::add_journey(const Choice* movers, const Choice& others, const Pairs* pairs,
                        Heading heading, Reach reach) {
  Action* const action = trial_.run(
      [&](std::size_t g) {
        const Scene& scene = cast_.scenes()[g];
        const Set& moving = movers != nullptr ? movers->set : cast_.everyone().set;
        const auto partners = pairs != nullptr ? pairs->partners[g] : std::span<const int>();
        for (const ops::Pose& pose :
             travelled(scene, cast_.flags(moving, g), cast_.flags(others.set, g), partners, heading,
                       reach)) {
          trial_.mark(pose);
        }
        if (movers != nullptr) meter_.spend(1 + scene.layer().cells.size() / 100);
      },
      movers);
  if (action == nullptr) return;
  action->bits = 4 + word_for(heading).bits + word_for(reach).bits +
                 (pairs != nullptr ? pairs->bits : others.bits);
  const Term how = how_term({Term::name(word_for(heading).name), Term::name(word_for(reach).name)},
                            pairs != nullptr ? pairs->link : ops::Link());
  action->drawing = action->in_own_colour = call("travel", others, how);
}

void Moves::add_journeys() {
  for (int n = 0; n < static_cast<int>(Heading::kToPartner); ++n) {
    const auto heading = static_cast<Heading>(n);
    for (const Reach reach :
         {Reach::kEdge, Reach::kOne, Reach::kTwo, Reach::kLength, Reach::kSize, Reach::kBreadth,
          Reach::kMarks, Reach::kTrail, Reach::kBlockedTrail, Reach::kRow, Reach::kSpacedRow}) {
      const bool is_shift =
          heading < Heading::kToWeight && (reach == Reach::kOne || reach == Reach::kTwo);
      if (!is_shift) add_journey(nullptr, cast_.everyone(), nullptr, heading, reach);
    }
    for (const Choice& movers : cast_.movers()) {
      add_journey(&movers, cast_.all_but(movers), nullptr, heading, Reach::kUntilBlocked);
      add_journey(&movers, cast_.all_but(movers), nullptr, heading, Reach::kLastGap);
      // Those that move by another rule are then out of the way.
      const Choice& all = cast_.movers().front();
      if ((all.set & ~movers.set).none()) continue;
      add_journey(&movers, cast_.all_but(all), nullptr, heading, Reach::kUntilBlocked);
    }
  }
}

void Moves::add_journeys(const Pairs& pairs) {
  if (pairs.seekers != nullptr) return;
  for (const Heading heading : {Heading::kToPartner, Heading::kFromPartner}) {
    for (const Reach reach : {Reach::kEdge, Reach::kOne, Reach::kTwo, Reach::kLength, Reach::kTrail,
                              Reach::kBlockedTrail}) {
      add_journey(nullptr, pairs.candidates, &pairs, heading, reach);
    }
    for (const Choice& movers :
         std::span(cast_.movers()).first(std::min<std::size_t>(2, cast_.movers().size()))) {
      add_journey(&movers, pairs.candidates, &pairs, heading, Reach::kUntilBlocked);
    }
  }
  for (int n = 0; n < static_cast<int>(Heading::kToWeight); ++n) {
    add_journey(nullptr, pairs.candidates, &pairs, static_cast<Heading>(n), Reach::kPartnerSize);
  }
  // One partner, such as an arrow or a wall, may show the way to all.
  using ops::Relation;
  const auto relation = static_cast<Relation>(pairs.link[0]);
  if (relation != Relation::kNearest && relation != Relation::kLarger &&
      relation != Relation::kTouching)
    return;
  for (int n = 0; n < static_cast<int>(Heading::kEnd); ++n) {
    const auto heading = static_cast<Heading>(n);
    if (n < 4 || heading >= Heading::kToPartner)
      add_journey(nullptr, pairs.candidates, &pairs, heading, Reach::kCount);
    if (heading < Heading::kToPartnersBorder) continue;
    for (const Reach reach : {Reach::kEdge, Reach::kOne, Reach::kTrail, Reach::kPartnerSize}) {
      add_journey(nullptr, pairs.candidates, &pairs, heading, reach);
    }
    if (cast_.movers().empty()) continue;
    add_journey(cast_.movers().data(), pairs.candidates, &pairs, heading, Reach::kUntilBlocked);
  }
}

void Moves::add_placements(const Pairs& pairs, bool is_fetched) {
  for (int k = 0; k < static_cast<int>(Placement::kEnd); ++k) {
    const auto placement = static_cast<Placement>(k);
    const bool is_sought =
        placement >= Placement::kMatching && placement <= Placement::kNestedTurned;
    std::uint64_t effort = 0;
    Action* const action = trial_.run(
        [&](std::size_t g) {
          const Scene& scene = cast_.scenes()[g];
          for (int n = 0; n < scene.size(); ++n) {
            const int partner = pairs.partners[g][n];
            trial_.mark(is_fetched ? placed(scene, partner, n, placement)
                                   : placed(scene, n, partner, placement));
            if (is_sought && partner >= 0) effort += 20 + scene[n].size() * scene[partner].size();
          }
        },
        pairs.seekers);
    meter_.spend(effort / 100);
    if (action == nullptr) continue;
    const Term how = how_term({Term::name(word_for(placement).name)}, pairs.link);
    action->bits = 4 + word_for(placement).bits + pairs.bits;
    action->drawing = call(is_fetched ? "fetch" : "send", pairs.candidates, how);
    action->in_own_colour =
        is_fetched ? call("fetch_shape", pairs.candidates, how) : action->drawing;
  }
}

std::vector<const Pairs*> Moves::distinct_pairs(const Set& focus, Ranks ranks) {
  // A plain relation to a group costs more bits than a rare one to everyone, but is as likely.
  std::vector<std::pair<double, int>> order;
  for (const Pairs& pairs : cast_.pairs()) {
    const double group_bits = pairs.seekers == nullptr ? pairs.candidates.bits : 3;
    order.emplace_back(pairs.bits - 0.8 * group_bits, order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<const Pairs*> result;
  std::set<std::vector<int>> seen;
  for (auto next = order.begin(); next != order.end() && seen.size() < ranks.end; ++next) {
    const Pairs& pairs = cast_.pairs()[next->second];
    std::vector<int> key;
    int n = 0;
    for (const std::vector<int>& partners : pairs.partners) {
      for (const int partner : partners) key.push_back(focus[n++] ? partner : -1);
    }
    if (seen.insert(std::move(key)).second && seen.size() > ranks.first) result.push_back(&pairs);
  }
  meter_.spend(order.size() / 10);
  return result;
}

}  // namespace

void add_lone_moves(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions) {
  if (goal.drawn == 0) return;
  Moves moves(cast, goal, meter, actions);
  moves.add_shifts();
  moves.add_journeys();
}

void add_queues(Cast& cast, const Goal& goal, Meter& meter, std::vector<Action>& actions) {
  if (goal.drawn == 0 || cast.movers().empty()) return;
  Moves moves(cast, goal, meter, actions);
  moves.add_queues(cast.everyone());
  if (cast.movers().front().first != nullptr) moves.add_queues(cast.movers().front());
}

void add_partnered_moves(Cast& cast, const Goal& goal, Ranks ranks, Meter& meter,
                         std::vector<Action>& actions) {
  if (goal.drawn == 0 || meter.is_spent()) return;
  Moves moves(cast, goal, meter, actions);
  const Set& movers = cast.movers().empty() ? cast.everyone().set : cast.movers().front().set;
  for (const Pairs* const pairs : moves.distinct_pairs(movers, ranks)) {
    moves.add_placements(*pairs, false);
    moves.add_journeys(*pairs);
  }
  for (const Pairs* const pairs : moves.distinct_pairs(cast.everyone().set, ranks)) {
    moves.add_placements(*pairs, true);
  }
}

}  // namespace arcbatt::search::objects
