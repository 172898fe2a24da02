#include "search/candidate.hpp"

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

namespace arcbatt::search {
namespace {

constexpr std::size_t kMostCandidates = 10;

bool outranks(const Candidate& a, const Candidate& b) {
  if (doubt(a) != doubt(b)) return doubt(a) < doubt(b);
  return std::tie(a.source, a.stage) < std::tie(b.source, b.stage);
}

}  // namespace

std::string_view stage_name(Stage stage) {
  constexpr std::array<std::string_view, static_cast<std::size_t>(Stage::kEnd)> kNames = {
      "battery", "enumeration", "composition", "rules", "views",  "evolution",
      "splits",  "repeats",     "context",     "guide", "ranking"};
  return kNames.at(static_cast<std::size_t>(stage));
}

double prior_doubt(const Candidate& candidate) {
  if (candidate.fits()) return candidate.bits;
  return candidate.bits + 80.0 * candidate.demos_wrong + 2000.0 * (1.0 - candidate.cells_right);
}

bool may_rank(const Candidates& candidates, const Candidate& candidate) {
  const auto twin = std::ranges::find(candidates, candidate.answers, &Candidate::answers);
  if (twin != candidates.end()) return doubt(candidate) <= doubt(*twin);
  return candidates.size() < kMostCandidates || doubt(candidate) <= doubt(candidates.back());
}

void add_candidate(Candidates& candidates, Candidate candidate) {
  const auto twin = std::ranges::find(candidates, candidate.answers, &Candidate::answers);
  if (twin != candidates.end()) {
    if (!outranks(candidate, *twin)) return;
    candidates.erase(twin);
  }
  const auto place = std::ranges::upper_bound(candidates, candidate, outranks);
  candidates.insert(place, std::move(candidate));
  if (candidates.size() > kMostCandidates) candidates.pop_back();
}

}  // namespace arcbatt::search
