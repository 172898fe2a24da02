// Solver files may call a picture primitive with anything of the right types. For a longer run,
// best under sanitizers, set ARCBATT_CALLS to the number of calls for each primitive.

#include <gtest/gtest.h>

#include <cstdlib>
#include <random>
#include <string>

#include "ops/table.hpp"

namespace arcbatt::ops {
namespace {

/// The arguments of one call. They tend to share a shape, colours and a range of numbers, since a
/// primitive mostly gives up at once on those that have nothing to do with each other.
class Caller {
 public:
  explicit Caller(std::uint32_t seed) : random_(seed) {}

  Argument argument(Parameter parameter) {
    Argument made;
    switch (parameter.type) {
      case Type::kLayer: made.grid = {layer()}; break;
      case Type::kNumbers: made.grid = numbers(); break;
      case Type::kColour: made.number = one_in(4) ? between(kClear, kColours - 1) : colour(); break;
      case Type::kInteger: made.number = integer(); break;
      case Type::kChoice: made.number = between(0, parameter.choices - 1); break;
      case Type::kOffset: made.offset = {integer(), integer()}; break;
      case Type::kLayers:
        for (int n = between(1, 4); n > 0; --n) made.layers.push_back(layer());
        break;
      case Type::kTables:
        for (int n = between(1, 4); n > 0; --n) made.tables.push_back(numbers());
        break;
      case Type::kFunction:
        made.function = [turn = between(0, kNoTurn)](const Grid& grid) {
          return turned(grid, turn);
        };
        break;
      case Type::kList:
        for (int n = between(0, one_in(8) ? 140 : 6); n > 0; --n) made.list.push_back(integer());
        break;
    }
    return made;
  }

 private:
  int between(int least, int most) {
    return least + static_cast<int>(random_() % static_cast<unsigned>(most - least + 1));
  }
  bool one_in(int cases) { return between(1, cases) == 1; }
  Colour colour() { return static_cast<Colour>(first_colour_ + between(0, 3)); }
  int side() { return one_in(25) ? kLongestSide : one_in(6) ? 1 : between(2, one_in(4) ? 34 : 10); }

  int integer() {
    if (is_extreme_ && one_in(2)) {
      return one_in(3) ? between(INT8_MIN, INT8_MAX) : one_in(2) ? INT8_MIN : INT8_MAX;
    }
    return between(one_in(8) ? -3 : 0, usual_most_);
  }

  Grid layer() {
    if (!last_layer_.cells.empty() && one_in(6)) return last_layer_;
    const Offset shape = one_in(3) ? Offset{side(), side()} : shape_;
    Grid grid = blank(shape.i, shape.j, one_in(2) ? kClear : colour());
    for (int boxes = between(0, 6); boxes > 0; --boxes) {
      const Box box{between(-1, shape.i - 1), between(-1, shape.j - 1), between(1, 7),
                    between(1, 7)};
      const Colour ink = colour();
      for_each_place(box, [&](Offset place) { draw(grid, place, ink); });
    }
    const int noise = one_in(2) ? 0 : between(1, 12);
    const int lines = one_in(4) ? between(2, 5) : 0;
    const Offset period = one_in(4) ? Offset{between(1, 5), between(1, 5)} : shape;
    for_each_place(grid, [&](Offset place) {
      Colour& cell = at(grid, place);
      cell = at(grid, {place.i % period.i, place.j % period.j});
      if (noise != 0 && one_in(noise)) cell = colour();
      if (lines != 0 && ((place.i + 1) % lines == 0 || (place.j + 1) % lines == 0)) cell = 5;
    });
    return last_layer_ = grid;
  }

  Numbers numbers() {
    if (one_in(5)) return {layer()};
    const int most = one_in(30) ? 2 * kLongestSide : 10;
    const Offset shape = one_in(5) ? shape_ : Offset{between(1, most), between(1, most)};
    Numbers table{{shape.i, shape.j, {}}};
    for (int n = 0; n < shape.i * shape.j; ++n) {
      table.cells.push_back(static_cast<std::int8_t>(integer()));
    }
    return table;
  }

  std::mt19937 random_;
  bool is_extreme_ = one_in(3);
  int usual_most_ = one_in(2) ? 3 : one_in(2) ? kColours : 60;
  int first_colour_ = one_in(4) ? between(kClear, kColours - 4) : 0;
  Offset shape_{side(), side()};
  Grid last_layer_;
};

Grid result_of(const Operation& extension, const Arguments& arguments) {
  try {
    return extension.run(arguments);
  } catch (const std::length_error&) {
    return {};
  }
}

std::vector<const Operation*> all_extensions() {
  std::vector<const Operation*> all;
  for (const Family& family : families()) {
    for (const Operation& extension : family.operations) all.push_back(&extension);
  }
  return all;
}

std::string name_of(const testing::TestParamInfo<std::size_t>& info) {
  const std::string_view signature = all_extensions()[info.param]->signature;
  return std::string(signature.substr(0, signature.find('(')));
}

class RandomCalls : public testing::TestWithParam<std::size_t> {};

TEST_P(RandomCalls, GiveOneRectangleOrNothing) {
  const Operation& extension = *all_extensions()[GetParam()];
  const char* const asked = std::getenv("ARCBATT_CALLS");
  const unsigned long calls = asked != nullptr ? std::stoul(asked) : 200;
  for (std::uint32_t seed = 0; seed < calls; ++seed) {
    Caller caller(seed);
    Arguments arguments;
    for (std::size_t n = 0; n < extension.parameters.size(); ++n) {
      arguments[n] = caller.argument(extension.parameters[n]);
    }
    const Grid result = result_of(extension, arguments);
    if (result.cells.empty()) continue;
    ASSERT_GT(result.width, 0) << "seed " << seed;
    ASSERT_EQ(std::ssize(result.cells), result.height * result.width) << "seed " << seed;
    ASSERT_TRUE(result == result_of(extension, arguments)) << "seed " << seed;
  }
}

INSTANTIATE_TEST_SUITE_P(Pictures, RandomCalls,
                         testing::Range(std::size_t{0}, all_extensions().size()), name_of);

}  // namespace
}  // namespace arcbatt::ops
