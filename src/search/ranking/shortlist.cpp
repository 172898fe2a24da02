#include "search/ranking/shortlist.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include "search/confidence.hpp"
#include "search/pairs.hpp"
#include "search/plausibility.hpp"
#include "search/ranking/resemblance.hpp"

namespace arcbatt::search {
namespace {

using learn::flag;
using learn::magnitude;

/// How many programs that fit, and how many that do not.
constexpr std::size_t kMostFits = 20;
constexpr std::size_t kMostMisses = 4;
constexpr std::size_t kMostProgramsCounted = 15;
constexpr std::uint64_t kMostTrainedBudget = 700'000;

const learn::Network& ranker() {
  static const learn::Network network(
#include "embedded/ranker.txt.inc"
  );
  return network;
}

int whole_bits(double bits) { return static_cast<int>(std::clamp(bits, 0.0, 400.0)); }

/// How many of the first answers' cells differ.
std::size_t cells_apart(const Candidate& a, const Candidate& b) {
  return a.answers.empty() ? 0 : cells_wrong(a.answers[0], b.answers[0]);
}

}  // namespace

Shortlist::Shortlist(const Problem& task, const Candidates& earlier, Stages stages,
                     Observer* observer)
    : task_(task), is_learned_(stages.has(Stage::kRanking)), observer_(observer) {
  for (const Candidate& candidate : earlier) {
    Entry& entry = entries_.emplace_back(Entry{candidate, implausibility(task, candidate.answers)});
    if (candidate.stage == Stage::kBattery) note_support(entry, candidate, 0, Finder::battery, {});
  }
  restore_order();
}

std::size_t Shortlist::cells_missed(const Candidate& candidate) const {
  std::size_t cells = 0;
  for (const arc::Grid& output : task_.outputs) cells += output.cells.size();
  return std::lround((1 - candidate.cells_right) * static_cast<double>(cells));
}

void Shortlist::note_support(Entry& entry, const Candidate& candidate, std::uint64_t key,
                             Finder finder, const Route& route) const {
  const auto number = static_cast<std::size_t>(finder);
  if (candidate.demos_wrong == 1 && cells_missed(candidate) <= 2) {
    entry.slip_bits = std::min(entry.slip_bits, candidate.bits);
    entry.slip_finders |= 1U << number;
  }
  if (!candidate.fits()) return;
  float& least = entry.least_bits[number];
  least = (entry.finders >> number & 1) != 0 ? std::min(least, candidate.bits) : candidate.bits;
  entry.finders |= 1U << number;
  entry.views |= route.depth == 0 ? 1 : route.kinds;
  if (entry.programs.size() < kMostProgramsCounted && std::ranges::count(entry.programs, key) == 0)
    entry.programs.push_back(key);
}

bool Shortlist::has_room_for(const Candidate& candidate) const {
  const auto is_ahead = [&](const Entry& entry) {
    return entry.candidate.fits() == candidate.fits() &&
           prior_doubt(entry.candidate) <= prior_doubt(candidate);
  };
  return std::cmp_less(std::ranges::count_if(entries_, is_ahead),
                       candidate.fits() ? kMostFits : kMostMisses);
}

void Shortlist::restore_order() {
  std::ranges::stable_sort(entries_, {},
                           [](const Entry& entry) { return prior_doubt(entry.candidate); });
  std::size_t fits = 0, misses = 0;
  std::erase_if(entries_, [&](const Entry& entry) {
    return entry.candidate.fits() ? ++fits > kMostFits : ++misses > kMostMisses;
  });
}

void Shortlist::offer(Candidate candidate, const Term& term, const Term& whole, Finder finder,
                      const Route& route, Budget& budget) {
  if (observer_ != nullptr) observer_->found(finder, term, whole, candidate);
  // A long fit must not displace a short program that gives its answers and misses a wrong demo.
  auto twin = std::ranges::find_if(entries_, [&](const Entry& entry) {
    return entry.candidate.fits() == candidate.fits() &&
           entry.candidate.answers == candidate.answers;
  });
  const bool is_new = twin == entries_.end();
  if (is_new) {
    if (!has_room_for(candidate)) return;
    budget.spend(4 * task_.inputs.size());
    twin = entries_.insert(twin, {{}, implausibility(task_, candidate.answers)});
  }
  Entry& entry = *twin;
  candidate.bits += static_cast<float>(entry.oddness);
  note_support(entry, candidate, whole.key(), finder, route);
  const double gain = prior_doubt(entry.candidate) - prior_doubt(candidate);
  // An earlier program that is found again is judged again, with all that this unit knows.
  if (!is_new && (gain < 0 || (gain == 0 && entry.term))) return;
  entry.candidate = std::move(candidate);
  entry.term = whole;
  entry.finder = finder;
  entry.route = route;
  restore_order();
}

double Shortlist::bits_to_beat() const {
  constexpr int kRivals = 5;
  constexpr double kLongest = 300;
  double bits = kLongest;
  int fits = 0;
  for (const Entry& entry : entries_) {
    if (!entry.candidate.fits()) continue;
    if (fits == 0) bits = std::min(bits, entry.candidate.bits + margin_);
    if (fits++ == kRivals) return std::min<double>(bits, entry.candidate.bits);
  }
  return bits;
}

std::optional<Shortlist::Fit> Shortlist::shortest_fit() const {
  for (const Entry& entry : entries_) {
    if (entry.candidate.fits() && entry.term)
      return Fit{*entry.term, entry.candidate.bits - entry.oddness, entry.finders};
  }
  return {};
}

learn::Features Shortlist::features_of(const Entry& entry, std::uint64_t searched) const {
  const Candidate& candidate = entry.candidate;
  std::size_t cells = 0, changes = 0;
  for (std::size_t n = 0; n < task_.demos(); ++n) {
    cells += task_.outputs[n].cells.size();
    changes += cells_wrong(task_.inputs[n], task_.outputs[n]);
  }
  const std::size_t wrong = cells_missed(candidate);
  const auto is_near_twin = [&](const Entry& other) {
    return !other.candidate.fits() && other.candidate.answers == candidate.answers;
  };
  const auto twin = std::ranges::find_if(entries_, is_near_twin);
  const Entry& near = twin != entries_.end() ? *twin : entry;
  int fits = 0, shorter = 0, close = 0;
  double shortest = candidate.bits;
  // What the other fits make of the first test input, with the shorter ones counting more.
  double weights = 0, apart = 0;
  for (const Entry& other : entries_) {
    if (&other == &entry || !other.candidate.fits()) continue;
    ++fits;
    shorter += other.candidate.bits < candidate.bits ? 1 : 0;
    close += other.candidate.bits < candidate.bits + 5 ? 1 : 0;
    shortest = std::min<double>(shortest, other.candidate.bits);
    const double weight = 1024 >> std::min(fits / 2, 10);
    weights += weight;
    apart += weight * magnitude(cells_apart(candidate, other.candidate));
  }
  double seconder = candidate.bits + 40;
  for (std::size_t finder = 0; finder < kFinderNames.size(); ++finder) {
    if ((entry.finders >> finder & 1) != 0 && static_cast<Finder>(finder) != entry.finder)
      seconder = std::min<double>(seconder, entry.least_bits[finder]);
  }
  const int bits = whole_bits(candidate.bits - entry.oddness);
  const auto missing = std::ranges::count(candidate.answers, arc::Grid());
  learn::Features features = {bits / 2,
                              2 * magnitude(bits),
                              whole_bits(entry.oddness),
                              flag(entry.oddness > 0),
                              whole_bits(candidate.bits - shortest),
                              magnitude(whole_bits(candidate.bits - shortest)),
                              flag(candidate.fits()),
                              flag(candidate.demos_wrong == 1),
                              learn::share(candidate.demos_wrong, static_cast<int>(task_.demos())),
                              magnitude(wrong),
                              flag(!candidate.fits() && wrong <= 1),
                              learn::share(wrong, changes),
                              candidate.fits() ? 0 : bits / 2,
                              learn::share(missing, std::ssize(candidate.answers)),
                              2 * magnitude(task_.demos()),
                              magnitude(cells),
                              magnitude(changes),
                              magnitude(std::min(searched, kMostTrainedBudget) / 1000),
                              magnitude(fits),
                              magnitude(shorter),
                              magnitude(close),
                              static_cast<int>(apart / std::max(weights, 1.0)),
                              8 * std::popcount(entry.finders),
                              8 * std::popcount(entry.views),
                              2 * magnitude(entry.programs.size()),
                              whole_bits(seconder - candidate.bits),
                              whole_bits(entry.route.bits),
                              8 * std::popcount(near.slip_finders),
                              whole_bits(48 - near.slip_bits),
                              magnitude(whole_bits(shortest + 8 - near.slip_bits))};
  for (std::size_t finder = 0; finder < kFinderNames.size(); ++finder) {
    const bool is_own = static_cast<Finder>(finder) == entry.finder;
    features.insert(features.end(), {flag(is_own), is_own ? std::min(bits, 120) / 2 : 0,
                                     flag((entry.finders >> finder & 1) != 0)});
  }
  for (std::size_t kind = 0; kind < kViewNames.size(); ++kind) {
    features.insert(features.end(), {flag(entry.route.has(static_cast<ViewKind>(kind))),
                                     flag((entry.views >> kind & 1) != 0)});
  }
  return features;
}

Candidates Shortlist::ranked(std::uint64_t searched, Budget& budget) const {
  std::optional<Resemblance> resemblance;
  std::vector<std::pair<Candidate, const Entry*>> judged;
  for (const Entry& entry : entries_) {
    Candidate& candidate = judged.emplace_back(entry.candidate, &entry).first;
    const bool has_origin = entry.term || candidate.stage == Stage::kBattery;
    if (!has_origin || (!is_learned_ && observer_ == nullptr)) continue;
    if (!resemblance) resemblance.emplace(task_, budget);
    learn::Features features = features_of(entry, searched);
    const learn::Features likeness = resemblance->features(candidate.answers, budget);
    features.insert(features.end(), likeness.begin(), likeness.end());
    if (observer_ != nullptr) observer_->judged(features, candidate);
    if (!is_learned_) continue;
    const double doubt = doubt_for(ranker().run(std::move(features))[0]);
    candidate.correction = static_cast<float>(doubt - prior_doubt(candidate));
  }
  std::ranges::stable_sort(judged, {}, [](const auto& each) { return doubt(each.first); });
  Candidates candidates;
  for (auto& [candidate, entry] : judged) {
    if (!may_rank(candidates, candidate)) continue;
    if (entry->term) {
      candidate.source = entry->term->function_text(
          "Found by " + std::string(name_of(entry->finder)) + entry->route.name + ".");
    }
    add_candidate(candidates, std::move(candidate));
  }
  return candidates;
}

}  // namespace arcbatt::search
