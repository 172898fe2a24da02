#include "jobs/crashes.hpp"

#include <gtest/gtest.h>

#include <csignal>

#include "base/input_files.hpp"
#include "jobs/crash_guard.hpp"
#include "tests/io/scratch.hpp"

namespace arcbatt::jobs {
namespace {

/// Task 4 was in flight at two deaths, and is now alone.
Crashes with_a_suspect_alone() {
  Crashes crashes;
  for (const std::uint32_t other : {1, 2}) {
    crashes.deal({3, {other, 4}});
    crashes.begin_run(true);
  }
  EXPECT_TRUE(crashes.is_suspect(3, 4));
  EXPECT_FALSE(crashes.is_suspect(3, 2) || crashes.is_suspect(2, 4));
  crashes.deal({3, {4}, MemoryKills{"boot", 5}});
  return crashes;
}

TEST(Crashes, NoNumberOfDeathsSkipsATask) {
  Crashes crashes = with_a_suspect_alone();
  for (int run = 0; run < 100; ++run) {
    crashes.begin_run(true);
    ASSERT_TRUE(crashes.is_suspect(3, 4));
    crashes.deal({3, {4}, MemoryKills{}});
  }
  EXPECT_TRUE(crashes.skipped().empty());
}

TEST(Crashes, EvidenceCountsOnlyAgainstAUnitThatIsAlone) {
  Crashes crashes = with_a_suspect_alone();
  crashes.blame();
  crashes.deal({3, {1}});
  crashes.blame();
  EXPECT_EQ(crashes.skipped(), (std::map<std::uint32_t, std::uint64_t>{{4, 3}}));
}

TEST(Crashes, AKillForMemoryIsEvidenceOnTheSameHost) {
  Crashes crashes = with_a_suspect_alone();
  EXPECT_TRUE(crashes.ran_out_of_memory({"boot", 6}));
  EXPECT_FALSE(crashes.ran_out_of_memory({"boot", 5}) || crashes.ran_out_of_memory({"other", 6}));
  crashes.clear();
  EXPECT_FALSE(crashes.ran_out_of_memory({"boot", 6}));
}

/// What a process leaves that dies in `work`.
std::string evidence_of(void (*work)(const CrashGuard&), double patience = 0) {
  const io::Scratch scratch;
  const std::string path = scratch.write("journal", "-");
  EXPECT_DEATH(work(CrashGuard(path, {std::byte{'x'}}, patience)), "");
  return read_text(path).substr(1);
}

int overflow(int depth) { return depth < 0 ? 0 : overflow(depth + 1) + depth; }

TEST(CrashGuardDeathTest, LeavesEvidenceOfACrashAndNoneOfAKill) {
  EXPECT_EQ(evidence_of([](const CrashGuard&) { std::raise(SIGSEGV); }), "x");
  EXPECT_EQ(evidence_of([](const CrashGuard&) { std::abort(); }), "x");
  EXPECT_EQ(evidence_of([](const CrashGuard&) { overflow(0); }), "x");
  const auto spin = [](const CrashGuard&) {
    for (volatile bool spins = true; spins;) {
    }
  };
  EXPECT_EQ(evidence_of(spin, 0.01), "x");
  EXPECT_EQ(evidence_of([](const CrashGuard&) { std::raise(SIGKILL); }), "");
  const auto crash_in_tick = [](const CrashGuard& guard) {
    guard.pause();
    std::abort();
  };
  EXPECT_EQ(evidence_of(crash_in_tick), "");
}

}  // namespace
}  // namespace arcbatt::jobs
