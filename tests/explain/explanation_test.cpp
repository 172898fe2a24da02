#include "explain/explanation.hpp"

#include <gtest/gtest.h>

#include "base/random.hpp"
#include "explain/runner.hpp"
#include "explain/wording.hpp"

namespace arcbatt::explain {
namespace {

using namespace std::string_literals;

const arc::Grid kInput{3, 4, {0, 1, 0, 1, 0, 0, 0, 0, 2, 2, 0, 0}};
const arc::Grid kTestInput{2, 3, {3, 0, 3, 0, 1, 0}};

/// One whose demo `source` fits, unless it gets `demo_output`.
arc::Task task_for(const std::string& source, arc::Grid demo_output = {}) {
  Runner runner({}, {&kInput, 1});
  if (demo_output.cells.empty()) {
    demo_output = lang::to_grid(runner.run(runner.load(source).value(), 0).value);
  }
  return {"task", {{kInput, demo_output}}, {kTestInput}};
}

std::string function_of(const std::string& expression) {
  return Term::read(expression).function_text();
}

std::string readable_of(const std::string& expression) {
  return readable(function_of(expression), task_for(function_of(expression)));
}

std::string sentence_of(const std::string& expression) {
  return explanation_of("def solve(I):\n    return " + expression).steps.back().sentence;
}

TEST(Readable, NamesValuesAndColoursAndSaysWhatEachStepIs) {
  EXPECT_EQ(readable_of("overlay(I, tint(halo(only(I, 1), SOUTH), 4))"), R"(def solve(I):
    # The blue cells of the input.
    blue_cells = only(I, BLUE)
    # Copies of the cells of `blue_cells`, moved one step downwards.
    fringes = halo(blue_cells, SOUTH)
    # `fringes`, with every cell coloured yellow.
    yellow_fringes = tint(fringes, YELLOW)
    # The input, with `yellow_fringes` drawn on top.
    return overlay(I, yellow_fringes)
)");
}

TEST(Readable, WritesTablesAsTablesAndTheirNumbersByName) {
  const std::string text = readable_of("blend(I, I, 2, ((0, 14), (1, 6)))");
  EXPECT_TRUE(text.ends_with(R"(    return blend(
        I,
        I,
        BLEND_NEW,
        (
            (BLACK, OLD_RAREST),
            ( BLUE,    MAGENTA),
        ),
    )
)")) << text;
}

TEST(Readable, DropsOnlyTheStepsThatNoGridNeeds) {
  // No grid has gray. Only the test input has green.
  const std::string text = readable_of("replace(replace(turn_layer(I, 6), 5, 4), 3, 8)");
  EXPECT_TRUE(text.find("rot270(I)") != text.npos && text.find("GRAY") == text.npos) << text;
  EXPECT_TRUE(text.ends_with("return replace(turned, GREEN, CYAN)\n")) << text;
}

TEST(Readable, DropsNoStepOfAProgramThatMissesADemoOrThatSomeoneWrote) {
  const std::string found = function_of("replace(vmirror(I), 5, 4)");
  EXPECT_NE(readable(found, task_for(found, kTestInput)).find("GRAY"), std::string::npos);
  const std::string own = "def solve(I):\n    # From mine\n    return replace(vmirror(I), 5, 4)\n";
  EXPECT_NE(readable(own, task_for(own)).find("GRAY"), std::string::npos);
}

TEST(Readable, WritesOutWhatASolverReadsFromTheDemos) {
  const std::string source = R"(def solve(S, I):
    # From ink
    """Red becomes the new colour."""
    ink = first(c_zo(S, p_g))
    return replace(I, 2, ink)
)";
  const arc::Grid output{3, 4, {0, 1, 0, 1, 0, 0, 0, 0, 7, 7, 0, 0}};
  const std::string text = readable(source, task_for(source, output));
  EXPECT_EQ(text, R"(def solve(I):
    # From ink
    """Red becomes the new colour."""
    # The input, with red turned into orange.
    return replace(I, RED, ORANGE)
)");
  EXPECT_EQ(explanation_of(text).sentences(),
            (std::vector<std::string>{"Red becomes the new colour.",
                                      "The output is the input, with red turned into orange."}));
}

TEST(Readable, LeavesAloneWhatItCannotRead) {
  for (const std::string source : {"def solve(I):\n    for row in I:\n        pass\n    return I\n",
                                   "def solve(I):\n    return canvas(0, dimensions=(1, 1))\n",
                                   "def solve(I):\n    return unknown(I)\n", "def solve(I):", ""}) {
    EXPECT_EQ(readable(source, task_for(source, kInput)), source);
    EXPECT_TRUE(explanation_of(source).steps.empty());
  }
  EXPECT_EQ(explanation_of("def solve(I):\n    '''Rows,\n    back.'''\n    return I[::-1]").summary,
            "Rows, back.");
}

TEST(Readable, DoesNotGrowWithHowOftenAValueIsUsed) {
  for (const std::string_view step : {"first((@, @))", "(@, @)"}) {
    std::string source = "def solve(I):\n    x0 = height(I)\n";
    for (int n = 1; n <= 16; ++n) {
      std::string code(step);
      for (std::size_t at = 0; (at = code.find('@')) != code.npos;) {
        code.replace(at, 1, "x" + std::to_string(n - 1));
      }
      source += "    x" + std::to_string(n) + " = " + code + "\n";
    }
    source += "    return branch(x16, vmirror(I), I)\n";
    const std::string text = readable(source, task_for(source, kTestInput));
    EXPECT_TRUE(text != source && text.size() < 20'000) << text.size();
  }
}

TEST(Sentences, SayWhatChoicesAndTablesMean) {
  EXPECT_EQ(sentence_of("having(I, 4, (SIZE, FROM_HIGHEST), 0)"),
            "The output is each colour (all its cells as one object) of the input whose size (how "
            "many cells it has) is the highest.");
  EXPECT_EQ(
      sentence_of("paint_where(I, I, (RAY_BRUSH, UPRIGHT_ONLY, -1, 0, FIXED_COLOUR, 4, 0, "
                  "HALTS, 5, TURNS_LEFT), ((COLOUR_AT, 1, 0, READS, NO_COLOUR),))"),
      "The output is the input, painted as follows. For each place of the input where the "
      "colour 1 down from it is outside the grid: if it is a coloured cell, take yellow and "
      "paint a ray from it upwards. On meeting a coloured cell the ray stops; at gray it turns to "
      "its left.");
}

TEST(Sentences, SayWhatAClosureGives) {
  EXPECT_EQ(sentence_of("argmax(I, fork(add, first, rbind(colorcount, 2)))"),
            "The output is the x in the input that is highest by the first of x plus the number of "
            "cells of x that are red.");
}

TEST(Sentences, GoThroughAHelperFunction) {
  const std::string source = R"(def solve(I):
    def change(row):
        twice = double(first(row))
        return repeat(twice, 2)
    return apply(change, I)
)";
  EXPECT_EQ(explanation_of(source).sentences(),
            (std::vector<std::string>{
                "For each `part` that is given to `change`:",
                "Let `twice` be twice the first of `part`.", "It gives 2 copies of `twice`.",
                "The output is for each x in the input, what `change` gives for x."}));
}

constexpr const char* kEachObject = R"(def solve(I):
    x1 = without(I, 0)
    def f2(I):
        x1 = only(I, 2)
        x2 = tint(x1, 4)
        O = overlay(I, x2)
        return O
    O = for_each(I, x1, (0, 0, 0), f2)
    return O
)";

TEST(Readable, GoesIntoAFunctionThatAPrimitiveTakes) {
  EXPECT_EQ(readable(kEachObject, task_for(kEachObject)), R"(def solve(I):
    def change(part):
        # `part`, with red turned into yellow.
        return replace(part, RED, YELLOW)
    # The input, changed separately for each one-colour object (joined by sides) of the input: take
    # its box, hide the others, and apply `change`; what is drawn covers the other objects.
    return for_each(I, I, (BY_SIDES, 0, OVER_OTHERS), change)
)");
}

TEST(Readable, UnwrapsASolverThatCameAsAHelper) {
  const std::string source = R"(def solve(I):
    def mine(I):
        def change(piece):
            return replace(piece, 2, 4)
        return for_each(I, I, (0, 0, 0), change)
    return mine(I)
)";
  EXPECT_EQ(readable(source, task_for(source)), readable(kEachObject, task_for(kEachObject)));
}

TEST(Readable, SaysWhichOrderOfSetsItNeeds) {
  const std::string body = "    return canvas(first(frozenset({8, 1})), (1, 1))\n";
  for (const std::string& head : {std::string(), "    # Sets iterate as in Python.\n"s}) {
    const std::string source = "def solve(I):\n"s.append(head).append(body);
    const std::string text = readable(source, task_for(source));
    Runner runner({}, {&kInput, 1});
    const lang::Result result = runner.run(runner.load_alone(text).value(), 0);
    EXPECT_NE(text, source);
    EXPECT_EQ(lang::to_grid(result.value).cells.at(0), head.empty() ? 1 : 8) << text;
  }
}

TEST(Trace, ShowsTheFirstCallOfAHelperThatChangesAnything) {
  std::map<std::size_t, arc::Grid> grids;
  trace(kEachObject, {}, kInput, [&](std::size_t step, lang::Value value, lang::Language) {
    grids[step] = lang::to_grid(value);
  });
  EXPECT_EQ(grids.size(), explanation_of(kEachObject).steps.size());
  EXPECT_EQ(grids[0], (arc::Grid{1, 2, {2, 2}}));
  EXPECT_EQ(grids[3], (arc::Grid{1, 2, {4, 4}}));
}

/// Of any shape, as evolution and users may pass anything.
std::string odd_argument(Random& random, int depth = 0) {
  if (depth > 1 || random.below(3) == 0) {
    if (random.below(6) == 0) return random.below(2) == 0 ? "I" : "size(I)";
    return std::to_string(static_cast<int>(random.below(random.below(2) == 0 ? 5 : 80)) - 1);
  }
  std::string text = "(";
  for (auto n = random.below(10); n > 0; --n) text += odd_argument(random, depth + 1) + ", ";
  return text + ")";
}

TEST(Sentences, AreWholeForEveryPrimitiveWithAnyArguments) {
  Random random(1);
  for (std::size_t id = 0; id < lang::primitives().size(); ++id) {
    const lang::Primitive& primitive = lang::primitives()[static_cast<lang::PrimitiveId>(id)];
    for (int trial = 0; trial < 20 && !primitive.hidden; ++trial) {
      std::string call = std::string(primitive.name) + "(";
      for (std::size_t n = 0; n < primitive.parameters.size(); ++n) {
        call += odd_argument(random) + ", ";
      }
      const std::string sentence = sentence_of(call + ")");
      ASSERT_EQ(sentence.find_first_of("{}|#"), std::string::npos) << sentence;
    }
  }
}

TEST(Sentences, OfTheTableNameTheirResults) {
  Listing listing;
  listing.parameters = {"I"};
  for (const ops::Family& family : ops::families()) {
    for (const ops::Operation& operation : family.operations) {
      const std::vector<Term> arguments(operation.parameters.size(), Term(1));
      EXPECT_NE(Wording(listing).name_for(Term::call(operation.name(), arguments)), "");
      EXPECT_NE(operation.sentence.find('{'), std::string_view::npos) << operation.name();
    }
  }
}

}  // namespace
}  // namespace arcbatt::explain
