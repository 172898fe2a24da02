#include "learn/network.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace arcbatt::learn {
namespace {

TEST(Networks, ReadTheFeaturesAndTheRectifiedHiddenUnits) {
  // The hidden unit is 32 (a - b), if that is positive.
  const Network network("# A comment.\n- 0 4096 -4096\nsum 2048 4096 4096 0\ngap 0 0 0 128\n");
  EXPECT_EQ(network.names(), (std::vector<std::string>{"sum", "gap"}));
  EXPECT_EQ(network.run({5, 2}), (std::vector{7.5, 3.0}));
  EXPECT_EQ(network.run({2, 5}), (std::vector{7.5, 0.0}));
  EXPECT_THROW(static_cast<void>(network.run({1, 2, 3})), std::logic_error);
}

TEST(Features, KeepNoneAndAllApartFromNearlySo) {
  EXPECT_EQ(share(0, 900), 0);
  EXPECT_EQ(share(1, 900), 1);
  EXPECT_EQ(share(899, 900), kFull - 1);
  EXPECT_EQ(share(900, 900), kFull);
  EXPECT_EQ(magnitude(0), 0);
  EXPECT_EQ(magnitude(1023), 40);
}

TEST(Odds, AreWithinHalfAPercentOfTheLibrarys) {
  for (int step = -200; step <= 200; ++step) {
    const double bits = step * 0.137;
    EXPECT_NEAR(odds(bits) / std::exp2(bits), 1, 0.005) << bits;
  }
}

}  // namespace
}  // namespace arcbatt::learn
