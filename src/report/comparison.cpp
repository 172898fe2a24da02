#include "report/comparison.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <string_view>

namespace arcbatt::report {
namespace {

bool has_slowed(double before, double after) {
  return after >= kSlowRatio * before && after - before >= kSlowSeconds;
}

void judge(Comparison& comparison, std::size_t task, const io::StoredTask& before,
           const io::StoredTask& after) {
  if (before.outcome == "untried" || after.outcome == "untried") return;
  const bool is_scored = before.score.known > 0 && before.score.known == after.score.known;
  const auto merit = [&](const io::StoredTask& each) {
    return is_scored ? each.score.right : std::size_t{each.outcome == "fitted"};
  };
  if (merit(after) > merit(before)) comparison.gained.push_back(task);
  if (merit(after) < merit(before)) comparison.lost.push_back(task);
  if (has_slowed(before.seconds, after.seconds)) comparison.slowed.push_back(task);
  if (has_slowed(after.seconds, before.seconds)) comparison.quickened.push_back(task);
}

}  // namespace

Comparison compare(const io::StoredRun& before, const io::StoredRun& after) {
  std::map<std::string_view, std::size_t> unmatched;
  for (std::size_t n = 0; n < before.tasks.size(); ++n) unmatched[before.tasks[n].id] = n;
  Comparison comparison;
  comparison.earlier.resize(after.tasks.size());
  std::vector<double> shifts(after.tasks.size());
  for (std::size_t task = 0; task < after.tasks.size(); ++task) {
    const auto match = unmatched.extract(after.tasks[task].id);
    if (!match) {
      comparison.added.push_back(task);
    } else if (before.has_grids && after.has_grids &&
               before.tasks[match.mapped()] != after.tasks[task]) {
      comparison.altered.push_back(task);
    } else {
      const io::StoredTask& earlier = before.results[match.mapped()];
      comparison.earlier[task] = match.mapped();
      shifts[task] = std::abs(after.results[task].seconds - earlier.seconds);
      judge(comparison, task, earlier, after.results[task]);
    }
  }
  for (const auto& [id, position] : unmatched) comparison.dropped.emplace_back(id);
  for (std::vector<std::size_t>* list : {&comparison.slowed, &comparison.quickened}) {
    std::ranges::stable_sort(*list, std::greater(), [&](std::size_t task) { return shifts[task]; });
  }
  return comparison;
}

}  // namespace arcbatt::report
