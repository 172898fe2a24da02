#include <gtest/gtest.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "jobs/journal/payloads.hpp"
#include "jobs/journal/replay.hpp"

namespace arcbatt::jobs::journal {
namespace {

/// The sample's first solver fails in `first`. Here the build that ran it had `name` there.
std::string failed_primitive(const std::string& name) {
  JournalFile file(ARCBATT_SOURCE_DIR "/tests/fuzz/seeds/journal/run");
  std::vector<Frame> frames = frames_of(file.bytes()).whole;
  auto beginning = decode<Beginning>(frames.at(1).payload);
  std::ranges::replace(beginning.primitives, std::string("first"), name);
  const Bytes payload = encode(beginning);
  frames[1].payload = payload;
  return engine::primitive_name(replay(file_of(frames)).run.records.at(0).attempts.at(0).fault);
}

Bytes bytes_of(std::initializer_list<int> values) {
  Bytes bytes;
  for (const int value : values) bytes.push_back(static_cast<std::byte>(value));
  return bytes;
}

TEST(Journal, KnowsPrimitivesByTheirNames) {
  EXPECT_EQ(failed_primitive("first"), "first");
  EXPECT_EQ(failed_primitive("argmax"), "argmax");
  EXPECT_EQ(failed_primitive("since_removed"), engine::primitive_name({}));
}

// The numbers' bytes are those of RFC 8949, appendix A.
TEST(Journal, IsWrittenInCbor) {
  const DealtUnits deal{1'000'000'000'000, {23, 24, 1000, 1'000'000}, MemoryKills{"a", 0}};
  EXPECT_EQ(encode(deal), bytes_of({0x84, 0x1b, 0,    0,    0,    0xe8, 0xd4, 0xa5, 0x10,
                                    0,    0x84, 0x17, 0x18, 0x18, 0x19, 0x03, 0xe8, 0x1a,
                                    0,    0x0f, 0x42, 0x40, 0x82, 0x41, 'a',  0,    0}));
  EXPECT_EQ(decode<DealtUnits>(encode(deal)).tasks, deal.tasks);
}

TEST(Journal, LeavesMissingFieldsAtTheirDefaultsAndRefusesUnknownOnes) {
  const auto deal = decode<DealtUnits>(bytes_of({0x81, 7}));
  EXPECT_TRUE(deal.round == 7 && deal.tasks.empty() && !deal.alone);
  for (const Bytes& bad : {bytes_of({0x85, 7, 0x80, 0xf6, 0, 0}), bytes_of({0x81, 0x20}),
                           bytes_of({0x82, 0, 0x81, 0x1b, 1, 0, 0, 0, 0, 0, 0, 0}),
                           bytes_of({0x82, 7}), bytes_of({0x81, 7, 7})}) {
    EXPECT_THROW(decode<DealtUnits>(bad), InputError);
  }
}

TEST(Journal, AJobKeepsTheEmbeddedBatteryThatItBeganWith) {
  Job then;
  Job now;
  then.solvers = now.solvers = {engine::embedded_battery()};
  then.solvers[0].text += "\ndef solve_retired(I):\n    return I\n";
  then.version = "0.0.1";
  EXPECT_TRUE(inherit_solvers(then, now, {}));
  EXPECT_EQ(differences(then, now), "");
  now.solvers = {{"mine.py", "def solve(I): return I"}};
  EXPECT_FALSE(inherit_solvers(then, now, {}));
  EXPECT_NE(differences(then, now), "");
}

}  // namespace
}  // namespace arcbatt::jobs::journal
