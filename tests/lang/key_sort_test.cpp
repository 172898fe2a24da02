#include "lang/key_sort.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

namespace arcbatt::lang {
namespace {

TEST(KeySort, GivesWhatASetDoesInBoxesOfAnySizeAndPlace) {
  std::mt19937 random(1);
  const auto draw = [&](int count) { return static_cast<int>(random() % count); };
  for (int trial = 0; trial < 2000; ++trial) {
    const int height = 1 + draw(1 << draw(13));
    const int width = 1 + draw(1 << draw(13));
    const int colours = 1 + draw(1 << draw(9));
    const int top = draw(2 * kKeyBias - height + 1) - kKeyBias;
    const int left = draw(2 * kKeyBias - width + 1) - kKeyBias;
    const int lowest = draw(256 - colours + 1) - 128;
    std::vector<Key> keys(draw(300));
    for (Key& key : keys)
      key = make_key(top + draw(height), left + draw(width), lowest + draw(colours));
    const std::set<Key> expected(keys.begin(), keys.end());
    sort_keys(keys);
    ASSERT_EQ(keys, std::vector(expected.begin(), expected.end())) << trial;
  }
}

}  // namespace
}  // namespace arcbatt::lang
