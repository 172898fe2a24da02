#include "cluster/slicer.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <deque>

namespace arcbatt::cluster {
namespace {

constexpr std::uint32_t kSolvers = 100'000;

Slicer slicer_for(std::uint32_t tasks, int ranks) {
  std::vector<Slice> firsts(tasks);
  for (std::uint32_t task = 0; task < tasks; ++task) firsts[task] = {task, 0, Slicer::kFirstSlice};
  return {firsts, std::vector<Unit>(tasks, {1, Slicer::kFirstSlice}), kSolvers, ranks};
}

/// Plays the job with so many slices out, and returns where each task's last one ends. Task `n` has
/// a fit at solver `fit + n`.
std::vector<std::uint32_t> ends_of(Slicer slicer, std::size_t most_out, std::uint32_t fit,
                                   std::size_t* widest = nullptr) {
  std::vector<std::uint32_t> ends(64);
  std::deque<Slice> out;
  for (;; out.pop_front()) {
    for (std::vector<Slice> chunk; out.size() < most_out && !(chunk = slicer.next({})).empty();) {
      for (const Slice& slice : chunk) {
        EXPECT_TRUE(slice.first == ends[slice.task] && slice.first < slice.end);
        ends[slice.task] = out.emplace_back(slice).end;
      }
    }
    if (out.empty()) return ends;
    if (widest != nullptr) *widest = std::max(*widest, out.size());
    const auto [task, first, end] = out.front();
    const bool fits = first <= fit + task && fit + task < end;
    slicer.observe(task, end - first, 1e-4 * (end - first), fits || end == kSolvers);
  }
}

TEST(Slicer, HandsOutEverySolverOnceOnEveryTask) {
  for (const int ranks : {1, 3, 500})
    EXPECT_EQ(ends_of(slicer_for(64, ranks), ranks, kSolvers), std::vector(64, kSolvers));
}

TEST(Slicer, SpreadsOneTaskOverTheRanks) {
  std::size_t widest = 0;
  EXPECT_EQ(ends_of(slicer_for(1, 32), 32, kSolvers, &widest)[0], kSolvers);
  EXPECT_EQ(widest, 32U);
}

TEST(Slicer, GoesNoFurtherThanAFitWhileThereIsOtherWork) {
  const std::vector<std::uint32_t> ends = ends_of(slicer_for(64, 2), 4, 20'000);
  // A slice takes a second at most, and only the last few tasks are spread.
  EXPECT_GE(std::ranges::count_if(ends, [](auto end) { return end <= 30'100; }), 60);
  EXPECT_GT(std::ranges::min(ends), 20'000U);
}

}  // namespace
}  // namespace arcbatt::cluster
