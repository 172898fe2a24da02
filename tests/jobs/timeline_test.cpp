#include "jobs/timeline.hpp"

#include <gtest/gtest.h>

namespace arcbatt::jobs {
namespace {

TEST(Timeline, StaysBoundedAndLosesNoWork) {
  using Phase = io::Stretch::Phase;
  constexpr int kUnits = 20'000;
  std::vector<io::Stretch> timeline{{Phase::kLoad, 0, 1, 1, 0}};
  for (int n = 1; n <= kUnits; ++n) {
    extend(timeline, {Phase::kWork, 1.0 * n, n + 0.5, 0.5, 1});
    ASSERT_LE(timeline.size(), kMostStretches);
  }
  EXPECT_GT(timeline.size(), kMostStretches / 8);
  EXPECT_EQ(timeline.front().end, 1);
  double busy = 0;
  double end = 0;
  std::uint64_t tasks = 0;
  for (const io::Stretch& stretch : timeline) {
    EXPECT_GE(stretch.start, end);
    end = stretch.end;
    busy += stretch.busy;
    tasks += stretch.tasks;
  }
  EXPECT_EQ(end, kUnits + 0.5);
  EXPECT_EQ(busy, 1 + kUnits * 0.5);
  EXPECT_EQ(tasks, kUnits);
}

}  // namespace
}  // namespace arcbatt::jobs
