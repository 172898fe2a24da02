#include "search/evolution/population.hpp"

#include <algorithm>
#include <bit>
#include <limits>
#include <tuple>

#include "kernels/tape/format.hpp"

namespace arcbatt::search::evolution {
namespace {

// In the marks of a grade.
constexpr int kBitPenalty = 15;
/// Layers can patch any cells, so they must gain more for their bits.
constexpr int kGivenBitPenalty = 50;
constexpr int kFitBonus = 1000;
constexpr int kWearPerDoubling = 300;

constexpr std::uint64_t kFreeTries = 64;
constexpr std::ptrdiff_t kMostOfFamily = 4;
/// So that programs with tapes, which are longer for what they do, keep places to grow in.
constexpr int kMostGivens = 32;
constexpr float kSettledBits = 54;

bool is_leaner(const Fitness& a, const Fitness& b) {
  return std::tie(a.bits, a.cost) < std::tie(b.bits, b.cost);
}

bool are_grids(const std::vector<arc::Grid>& grids, std::size_t count) {
  return grids.size() == count && std::ranges::all_of(grids, [](const arc::Grid& grid) {
           return grid.height > 0 && grid.width > 0 &&
                  std::int64_t{grid.height} * grid.width == std::ssize(grid.cells);
         });
}

bool is_sound_member(const Member& member, const arc::Task& task) {
  const std::size_t grids = task.demos.size() + task.test_inputs.size();
  const auto is_mark = [](int mark) { return mark >= 0 && mark <= kernels::tape::kFullGrade; };
  const auto is_full = [](int mark) { return mark == kernels::tape::kFullGrade; };
  constexpr std::uint32_t kMostBits = 1 << 20;
  const auto& [term, language] = member.strain.program;
  const Given* const given = member.given.get();
  return member.outcomes.size() == task.demos.size() && are_grids(member.grids, grids) &&
         std::ranges::all_of(member.outcomes, is_mark, &Member::Outcome::mark) &&
         (member.fits || !std::ranges::all_of(member.outcomes, is_full, &Member::Outcome::mark)) &&
         is_mark(member.worth.mark) && member.worth.weight < kMostBits &&
         (language == lang::Language::kArcDsl || language == lang::Language::kDialect) &&
         (given != nullptr ? are_grids(given->grids, grids) && given->bits < kMostBits &&
                                 !given->term.reads(Term::kSecond)
                           : !term.reads(Term::kSecond));
}

}  // namespace

Program Member::whole() const {
  const auto& [term, language] = strain.program;
  return {given ? term.on(Term(), given->term) : term, language};
}

int Fitness::merit() const {
  return mark + (mark == kernels::tape::kFullGrade ? kFitBonus : 0) -
         (has_given ? kGivenBitPenalty : kBitPenalty) * static_cast<int>(weight);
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
  return worth.priority() > floor() && behaviours.is_news(worth.marks.behaviour, worth.bits);
}

bool Population::shelves(const Fitness& worth) const {
  const Marks& marks = worth.marks;
  for (const Entry& entry : shelf.entries) {
    if (entry.marks.behaviour != marks.behaviour) continue;
    return std::pair(worth.calls, worth.cost - 1) < std::pair(entry.size, entry.cost - 1);
  }
  if (shelf.entries.size() < Shelf::kCapacity) return true;
  const Entry& last = shelf.entries.back();
  return std::tie(marks.demos_right, marks.grade, last.size) >
         std::tie(last.marks.demos_right, last.marks.grade, worth.calls);
}

std::optional<float> Population::bits_of_fit() const {
  if (candidates.empty() || !candidates[0].fits()) return std::nullopt;
  return candidates[0].bits;
}

bool Population::is_settled() const {
  return bits_of_fit().value_or(kSettledBits + 1) <= kSettledBits;
}

bool Population::is_sound(const arc::Task& of) const {
  const Population fresh;
  const auto is_sound_here = [&](const Member& member) { return is_sound_member(member, of); };
  return programs.is_sound() && probes.slots().size() == fresh.probes.slots().size() &&
         behaviours.slots().size() == fresh.behaviours.slots().size() &&
         members.size() <= kCapacity && std::ranges::all_of(members, is_sound_here);
}

void Population::select(std::vector<Member>& newcomers) {
  for (Member& newcomer : newcomers) {
    const std::uint64_t behaviour = newcomer.worth.marks.behaviour;
    behaviours.note(behaviour, newcomer.worth.bits);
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
    order.emplace_back(-worth.priority(), worth.bits, worth.cost, order.size());
  }
  std::sort(order.begin(), order.end());
  std::vector<Member> kept;
  kept.reserve(kCapacity);
  int givens = 0;
  for (const auto& key : order) {
    Member& member = members[std::get<3>(key)];
    if (std::ranges::count(kept, member.family, &Member::family) >= kMostOfFamily) continue;
    if (member.given && ++givens > kMostGivens) continue;
    kept.push_back(std::move(member));
    if (kept.size() == kCapacity) break;
  }
  members = std::move(kept);
}

}  // namespace arcbatt::search::evolution
