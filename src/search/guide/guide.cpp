#include "search/guide/guide.hpp"

#include <algorithm>
#include <utility>

#include "search/pair_statistics.hpp"

namespace arcbatt::search {
namespace {

constexpr std::size_t kMostDemosRead = 3;

/// Its outputs are the whole search, each finder, and then operations.
const learn::Network& guide() {
  static const learn::Network network(
#include "embedded/guide.txt.inc"
  );
  return network;
}

double chance_of(double bits) { return 1 / (1 + learn::odds(-bits)); }

}  // namespace

learn::Features guide_features(const Subproblem& subproblem, const Route& route, Budget& budget) {
  using learn::flag;
  const Problem& problem = subproblem.problem;
  const std::size_t demos = std::min(problem.demos(), kMostDemosRead);
  std::vector<learn::Features> statistics;
  for (std::size_t n = 0; n < demos; ++n) {
    statistics.push_back(statistics_of(problem.inputs[n], problem.outputs[n]));
    budget.spend(statistics_cost(problem.inputs[n], problem.outputs[n]));
  }
  learn::Features features;
  for (std::size_t k = 0; k < statistics[0].size(); ++k) {
    int sum = 0, spread = 0;
    for (const learn::Features& demo : statistics) {
      sum += demo[k];
      spread = std::max(spread, std::abs(demo[k] - statistics[0][k]));
    }
    features.insert(features.end(), {sum / static_cast<int>(demos), learn::magnitude(spread)});
  }
  const auto has_first_shape = [&](const arc::Grid& output) {
    return ops::same_shape(output, problem.outputs[0]);
  };
  const View& view = subproblem.view;
  features.insert(features.end(),
                  {2 * learn::magnitude(problem.demos()), flag(problem.keeps_shape()),
                   flag(std::ranges::all_of(problem.outputs, has_first_shape)), 16 * route.depth,
                   std::min(static_cast<int>(route.bits + view.bits), 100),
                   learn::magnitude(static_cast<std::uint64_t>(64 * subproblem.promise))});
  features.insert(features.end(), subproblem.hints.begin(), subproblem.hints.end());
  for (std::size_t kind = 0; kind < kViewNames.size(); ++kind) {
    features.insert(features.end(), {flag(view.kind == static_cast<ViewKind>(kind)),
                                     flag(route.has(static_cast<ViewKind>(kind)))});
  }
  budget.spend(10);
  return features;
}

Advice::Advice(learn::Features features) : outputs_(guide().run(std::move(features))) {}

double Advice::chance() const { return chance_of(outputs_[0]); }

double Advice::chance(Finder finder) const {
  return chance_of(outputs_[1 + static_cast<std::size_t>(finder)]);
}

int Advice::number_of(std::string_view operation) {
  const std::vector<std::string>& names = guide().names();
  const auto found = std::ranges::find(names, std::string(operation) + "()");
  return found == names.end() ? -1 : static_cast<int>(found - names.begin());
}

std::string_view learned_fragments() {
  return
#include "embedded/fragments.txt.inc"
      ;
}

}  // namespace arcbatt::search
