#include "ops/objects.hpp"

#include <gtest/gtest.h>

#include <climits>
#include <random>

#include "ops/features.hpp"

namespace arcbatt::ops {
namespace {

Grid speckled_layer(std::mt19937& random, int longest) {
  const int height = 1 + static_cast<int>(random() % longest);
  Grid layer = blank(height, 1 + static_cast<int>(random() % longest));
  const unsigned thinness = 1 + random() % 12;
  for (Colour& cell : layer.cells) {
    if (random() % thinness == 0) cell = static_cast<Colour>(7 * (random() % 3));
  }
  return layer;
}

TEST(LayerObjects, AreTheSameFromTheBoardKernelAndFromAFlood) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Grid layer = speckled_layer(random, 34);
    for (const Reading reading : {Reading::kSides, Reading::kCorners, Reading::kMixedSides,
                                  Reading::kMixedCorners, Reading::kNearby}) {
      const Objects found(layer, reading), flooded(layer, reading, Objects::Order::kBreadthFirst);
      ASSERT_EQ(found.size(), flooded.size());
      for (int n = 0; n < found.size(); ++n) {
        ASSERT_TRUE(found[n].box == flooded[n].box && found[n].places[0] == flooded[n].places[0]);
        ASSERT_TRUE(std::ranges::is_permutation(found[n].places, flooded[n].places));
        ASSERT_EQ(found.owner(found[n].places.back()), n);
      }
    }
  }
}

TEST(LayerObjects, HaveTheFirstOfTheNearestAsTheirPartner) {
  std::mt19937 random(2);
  for (int trial = 0; trial < 60; ++trial) {
    const Scene scene(speckled_layer(random, 14), Reading::kCorners);
    Flags eligible(scene.size());
    for (std::uint8_t& flag : eligible) flag = random() % 2;
    std::vector<int> partners(scene.size());
    scene.find_partners(Relation::kNearest, eligible, partners);
    for (int a = 0; a < scene.size(); ++a) {
      std::pair nearest(INT_MAX, Objects::kNone);
      for_each_cell(scene.layer(), [&](Offset place, Colour) {
        const int b = scene.objects().owner(place);
        if (b == a || eligible[b] == 0) return;
        for (const Offset own : scene[a].places) {
          nearest = std::min(nearest, {std::abs(own.i - place.i) + std::abs(own.j - place.j), b});
        }
      });
      ASSERT_EQ(partners[a], nearest.second);
    }
  }
}

}  // namespace
}  // namespace arcbatt::ops
