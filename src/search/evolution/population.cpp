#include "search/evolution/population.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>

namespace arcbatt::search::evolution {
namespace {

// In the marks of a grade.
constexpr int kStepPenalty = 60;
constexpr int kFitBonus = 1000;
constexpr int kWearPerDoubling = 300;

constexpr std::uint64_t kFreeTries = 64;
constexpr std::ptrdiff_t kMostOfFamily = 4;
constexpr float kSettledBits = 72;

bool is_leaner(const Fitness& a, const Fitness& b) {
  return std::tie(a.steps, a.cost) < std::tie(b.steps, b.cost);
}

}  // namespace

int Fitness::merit() const {
  return mark + (mark == kernels::tape::kFullGrade ? kFitBonus : 0) -
         kStepPenalty * static_cast<int>(weight);
}

int Fitness::priority() const {
  return merit() - kWearPerDoubling * static_cast<int>(std::bit_width(tries / kFreeTries));
}

int Population::floor() const {
  return members.size() < kCapacity ? std::numeric_limits<int>::min()
                                    : members.back().worth.priority();
}

bool Population::wants(const Fitness& worth) const {
  for (const Member& member : members) {
    if (member.worth.marks.behaviour == worth.marks.behaviour)
      return is_leaner(worth, member.worth);
  }
  return worth.priority() > floor() && behaviours.is_news(worth.marks.behaviour, worth.steps);
}

bool Population::shelves(const Fitness& worth) const {
  const Marks& marks = worth.marks;
  for (const Entry& entry : shelf.entries) {
    if (entry.marks.behaviour != marks.behaviour) continue;
    return std::pair(worth.steps, worth.cost - 1) < std::pair(entry.size, entry.cost - 1);
  }
  if (shelf.entries.size() < Shelf::kCapacity) return true;
  const Entry& last = shelf.entries.back();
  return std::tie(marks.demos_right, marks.grade, last.size) >
         std::tie(last.marks.demos_right, last.marks.grade, worth.steps);
}

bool Population::is_settled() const {
  return !candidates.empty() && candidates[0].fits() && candidates[0].bits <= kSettledBits;
}

void Population::select(std::vector<Member>& newcomers) {
  for (Member& newcomer : newcomers) {
    const std::uint64_t behaviour = newcomer.worth.marks.behaviour;
    behaviours.note(behaviour, newcomer.worth.steps);
    const auto twin = std::ranges::find_if(
        members, [&](const Member& member) { return member.worth.marks.behaviour == behaviour; });
    if (twin == members.end()) {
      members.push_back(std::move(newcomer));
    } else if (is_leaner(newcomer.worth, twin->worth)) {
      newcomer.worth.tries = twin->worth.tries;
      *twin = std::move(newcomer);
    }
  }
  newcomers.clear();

  // Members are heavy to move, so their keys are sorted instead.
  std::vector<std::tuple<int, std::uint32_t, std::uint64_t, std::size_t>> order;
  order.reserve(members.size());
  for (const Member& member : members) {
    const Fitness& worth = member.worth;
    order.emplace_back(-worth.priority(), worth.steps, worth.cost, order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<Member> kept;
  kept.reserve(kCapacity);
  for (const auto& key : order) {
    Member& member = members[std::get<3>(key)];
    if (std::ranges::count(kept, member.family, &Member::family) < kMostOfFamily) {
      kept.push_back(std::move(member));
    }
    if (kept.size() == kCapacity) break;
  }
  members = std::move(kept);
}

}  // namespace arcbatt::search::evolution
