// Every board definition against its plain one, through the kernel of the enumeration. For a longer
// run, set ARCBATT_LAYERS to the number of random layers.

#include <cstdlib>
#include <random>
#include <utility>

#include "kernels/ops/opcodes.hpp"
#include "kernels/ops/workspace.hpp"
#include "lang/evaluator.hpp"
#include "ops/objects.hpp"
#include "search/enumeration/values.hpp"
#include "tests/card/any_card/search_device.hpp"

namespace arcbatt::search {
namespace {

using ops::Grid;
using ops::Offset;

class RandomLayers {
 public:
  explicit RandomLayers(unsigned seed) : random_(seed) {}

  int between(int least, int most) {
    return least + static_cast<int>(random_() % static_cast<unsigned>(most - least + 1));
  }
  bool one_in(int cases) { return between(1, cases) == 1; }

  Offset shape() {
    const auto side = [&] {
      return one_in(4) ? std::array{1, 2, 16, 17, 31, 32}[between(0, 5)] : between(3, 22);
    };
    return {side(), side()};
  }

  /// Boxes, frames, specks, ruled lines and blocks, in one colour or several.
  Grid layer(Offset shape) {
    const int first = between(0, 11);
    const int colours = one_in(3) ? 1 : between(2, 4);
    const auto colour = [&] { return static_cast<ops::Colour>(first + between(0, colours - 1)); };
    Grid grid = ops::blank(shape.i, shape.j, one_in(5) ? colour() : ops::kClear);
    const auto place = [&] { return Offset{between(0, shape.i - 1), between(0, shape.j - 1)}; };
    for (int boxes = between(0, 5); boxes > 0; --boxes) {
      const Offset corner = place();
      const ops::Box box{corner.i - 1, corner.j - 1, between(1, 7), between(1, 7)};
      const ops::Box inside{box.top + 1, box.left + 1, one_in(2) ? 0 : box.height - 2,
                            box.width - 2};
      const ops::Colour ink = colour();
      ops::for_each_place(
          box, [&](Offset p) { ops::draw(grid, p, inside.contains(p) ? ops::kClear : ink); });
    }
    for (int specks = between(1, one_in(8) ? shape.i * shape.j : 12); specks > 0; --specks)
      ops::at(grid, place()) = colour();
    const int block = one_in(4) ? between(2, 4) : 1;
    const bool is_ruled = block > 1 && one_in(2);
    ops::for_each_place(grid, [&](Offset p) {
      const bool is_line = is_ruled && (p.i % block == block - 1 || p.j % block == block - 1);
      ops::at(grid, p) =
          is_line ? ops::Colour{5} : ops::at(grid, {p.i - p.i % block, p.j - p.j % block});
    });
    ops::at(grid, {}) = ops::Census(grid).cells() == 0 ? colour() : ops::at(grid, {});
    return grid;
  }

  /// A call with any choices, unless the operation takes a trait.
  std::optional<Term> call(const ops::Operation& operation) {
    std::vector<Term> arguments;
    for (const auto& [type, choices] : operation.parameters) {
      if (type == ops::Type::kList) return {};
      arguments.push_back(type == ops::Type::kLayer    ? Term::name(arguments.empty() ? "I" : "J")
                          : type == ops::Type::kChoice ? Term(between(0, choices - 1))
                          : type == ops::Type::kColour ? Term(between(-1, 14))
                          : type == ops::Type::kOffset
                              ? Term::tuple({between(-2, 9), between(-2, 9)})
                              : Term(between(0, 7)));
    }
    return Term::call(operation.name(), std::move(arguments));
  }

 private:
  std::mt19937 random_;
};

/// The search's own steps, and other calls of every operation that has a board definition.
std::vector<Term> terms_to_try(RandomLayers& random) {
  std::vector<Term> terms;
  for (const BoardStep& step : board_steps()) {
    const Term shape =
        random.one_in(2) ? term("multiply(shape(J), (2, 3))") : term("divide(shape(J), (2, 1))");
    terms.push_back(step.term.filled({&shape, 1}));
  }
  for (const ops::Family& family : ops::families()) {
    for (const ops::Operation& operation : family.operations) {
      for (int n = 0; n < 6 && kernels::board::opcode_of(operation.name()); ++n) {
        if (const auto call = random.call(operation)) terms.push_back(*call);
      }
    }
  }
  terms.push_back(term("having_over(I, MIXED_BY_CORNERS, (MARKS,), 0)"));
  return terms;
}

/// The first grid of a value.
Grid fetch(kernels::search::Runner& runner, const Values& values, ValueId id) {
  const std::uint32_t* const start = values.words() + values[id].found.place;
  const auto header = kernels::search::Header::from(runner.read(start, 1)[0]);
  const std::vector<std::uint32_t> words = runner.read(start + 1, header.words() - 1);
  Grid grid = ops::blank(header.height, header.width);
  ops::for_each_place(grid, [&](Offset p) {
    const auto bit = [&](int plane) {
      return static_cast<int>(words[plane * header.height + p.i] >> p.j & 1);
    };
    if (bit(0) == 0) return;
    ops::at(grid, p) = static_cast<ops::Colour>(
        header.is_mixed() ? bit(1) | bit(2) << 1 | bit(3) << 2 | bit(4) << 3
                          : std::countr_zero(header.colors));
  });
  return grid;
}

/// Whether a board definition may give no result for so many objects, or runs of one colour.
bool is_crowded(const Term& term, const Grid& layer) {
  int runs = 0;
  ops::Colour last = ops::kClear;
  ops::for_each_cell(layer, [&](Offset, ops::Colour colour) {
    runs += std::exchange(last, colour) != colour ? 1 : 0;
  });
  const bool is_by_cell =
      term.parts().size() > 2 && term.parts()[2] == int{static_cast<int>(ops::Reading::kCells)};
  return runs > kernels::board::kMostRuns ||
         ops::Objects(layer, is_by_cell ? ops::Reading::kCells : ops::Reading::kSides).size() >
             kernels::board::kMostObjects;
}

class Operations : public OnSearchDevice {};
INSTANTIATE_TEST_SUITE_P(On, Operations, every_device(), device_name);

TEST_P(Operations, GiveThePlainResultsEachOnceAndInOrder) {
  const char* const asked = std::getenv("ARCBATT_LAYERS");
  const unsigned layers = asked != nullptr ? std::stoul(asked) : is_emulated ? 3 : 60;
  std::size_t compared = 0;
  for (unsigned seed = 0; seed < layers; ++seed) {
    RandomLayers random(seed);
    const Offset shape = random.shape();
    const Problem problem{{random.layer(shape)}, {ops::blank(1, 1, 0)}};
    const Grid& first = problem.inputs[0];
    const Grid second = random.layer(random.one_in(6) ? random.shape() : shape);
    kernels::search::Arena arena = device->arena(8 << 20);
    Values values(arena, problem, 5000, arena.left() / 2);
    values.add_seed({}, 0, problem.inputs, budget);
    values.add_seed({}, 0, {&second, 1}, budget);
    const std::vector<Term> terms = terms_to_try(random);
    std::vector<Move> moves;
    moves.reserve(terms.size());
    for (const Term& each : terms)
      moves.push_back({values.add_step(step_for(each, 0)), values.size() - 1, 1});
    ValueId next = values.size();
    values.plan(0, values.add_moves(moves), moves.size());
    values.run(budget);

    lang::Evaluator plain(problem.inputs);
    const Term literal(second);
    std::vector<Grid> known = {first, second};
    for (std::size_t n = 0; n < terms.size(); ++n) {
      const Grid expected = plain.run(terms[n].on({}, literal), 0, budget);
      const bool is_new = expected.height <= 32 && expected.width <= 32 &&
                          ops::Census(expected).cells() > 0 &&
                          std::ranges::find(known, expected) == known.end();
      if (next < values.size() && values[next].step == moves[n].step) {
        ASSERT_TRUE(is_new && fetch(arena.runner(), values, next++) == expected)
            << terms[n].text() << " on seed " << seed;
        known.push_back(expected);
        ++compared;
      } else {
        ASSERT_TRUE(!is_new || is_crowded(terms[n], first) || is_crowded(terms[n], second))
            << terms[n].text() << " gave nothing on seed " << seed;
      }
    }
    ASSERT_EQ(next, values.size());
  }
  EXPECT_GT(compared, 150 * layers);
}

TEST_P(Operations, FindWhatIsRightEvenWhereMemoryHasEnded) {
  const Problem problem{{{2, 3, {1, 0, 0, 0, 0, 2}}, {1, 2, {3, 0}}}, {{2, 3, {7, 7, 1, 2, 7, 7}}}};
  for (const std::size_t most : {0, 1000}) {
    kernels::search::Arena arena = device->arena(8 << 20);
    Values values(arena, problem, most, arena.left() / 2);
    values.add_seed({}, 0, problem.inputs, budget);
    for (std::int8_t n = 0; n < 20; ++n) {
      values.add_seed({}, 0, std::vector{ops::blank(1, n + 1, 1), ops::blank(1, 1, 1)}, budget);
    }
    std::vector<Move> moves;
    for (const char* const text : {"vmirror(I)", "without(I, 0)", "vmirror(without(I, 0))"}) {
      moves.push_back({values.add_step(step_for(term(text), 0)), kNoValue, 1});
    }
    values.plan(0, values.add_moves(moves), 3);
    const std::vector<Value> right = values.run(budget);
    ASSERT_EQ(right.size(), 1U);
    EXPECT_EQ(values.term_of(right[0]).text(), "vmirror(without(I, 0))");
    EXPECT_EQ(right[0].found.fill, 7);
    EXPECT_EQ(values.size(), most == 0 ? 21U : 24U);
    if (most != 0) {
      EXPECT_EQ(values[21].found.wrong, 4U);
    }
  }
}

}  // namespace
}  // namespace arcbatt::search
