#include <array>

#include "tests/fuzz/targets/targets.hpp"
#include "tests/lang/solvers.hpp"

namespace arcbatt::fuzz {
namespace {

/// Enough for most picture primitives on a layer of the largest size.
constexpr lang::Limits kBudget{.work = 2'000'000, .memory = 1 << 20};
constexpr std::uint32_t kMostSolvers = 4;
constexpr std::uint64_t kHeaviestPrinted = 300;

const arc::Grid kScene{5, 7, {0, 1, 1, 5, 0, 0, 2,  //
                              0, 1, 0, 5, 0, 3, 0,  //
                              5, 5, 5, 5, 5, 5, 5,  //
                              4, 4, 0, 5, 0, 1, 1,  //
                              4, 4, 0, 5, 2, 1, 0}};
const std::array<arc::Pair, 2> kDemos{{{kScene, lang::kSampleInput}, {lang::kSampleInput, kScene}}};

/// What a caller can tell of a run. A value can share its parts too often to be printed.
std::string observed(lang::Interpreter& interpreter, const lang::Program& program) {
  const lang::Result result = interpreter.run(program);
  if (result.failure) return describe(result);
  const lang::Limits spent = interpreter.machine().spent();
  require(spent.work <= kBudget.work && spent.memory <= kBudget.memory,
          "a solver that gives a value has kept to its budget");
  const arc::Grid grid = lang::to_grid(result.value);
  return std::to_string(spent.work) + " " + std::to_string(spent.memory) + " " +
         (result.value.weight() <= kHeaviestPrinted
              ? describe(result)
              : std::string(grid.cells.begin(), grid.cells.end()));
}

}  // namespace

void interpreter(std::string_view bytes) {
  const lang::Solvers solvers(bytes);
  lang::Interpreter machine(solvers.module.graph(), kBudget);
  machine.set_input(kScene, kDemos);
  for (std::uint32_t n = 0; n < std::min(solvers.count, kMostSolvers); ++n) {
    const lang::Program& program = solvers.module.program(n);
    const std::string first = observed(machine, program);
    // The first solver shared nothing, so only a later one is worth making again from nothing.
    if (n > 0) machine.set_input(kScene, kDemos);
    require(observed(machine, program) == first, "a solver gives the same, shared or alone");
  }
}

}  // namespace arcbatt::fuzz
