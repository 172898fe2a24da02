#include "lang/set_sort.hpp"

#include <gtest/gtest.h>

#include <deque>
#include <random>
#include <set>

#include "lang/order.hpp"

namespace arcbatt::lang {
namespace {

TEST(SetSort, PutsPatchesInTheLanguagesOrder) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 200; ++trial) {
    std::deque<std::vector<Key>> store;
    std::vector<Value> items(random() % 80);
    for (Value& item : items) {
      // Few cells, so that repeats, common heads and empty patches are usual.
      std::vector<Key>& keys = store.emplace_back();
      for (int n = 0; n < 5; ++n) {
        if (random() % 2 == 0) keys.push_back(make_key(n / 2 - kKeyBias, n % 2 - kKeyBias, -128));
      }
      const Kind kind = trial % 4 == 0 && random() % 2 == 0 ? Kind::kTriples : Kind::kObject;
      item = keys.empty() ? Value::empty_set() : Value::patch(kind, keys.data(), keys.size());
    }
    const std::set<Value, Ascending> expected(items.begin(), items.end());
    ASSERT_TRUE(std::ranges::equal(sort_members(items), expected, equal)) << trial;
  }
}

}  // namespace
}  // namespace arcbatt::lang
