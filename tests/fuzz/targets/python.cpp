#include <array>

#include "lang/loader.hpp"
#include "lang/solver_runner.hpp"
#include "tests/fuzz/targets/targets.hpp"
#include "tests/lang/solvers.hpp"

namespace arcbatt::fuzz {
namespace {

constexpr lang::Limits kScriptBudget{.work = 200'000, .memory = 1 << 20};
constexpr std::size_t kMostScripts = 3;

const arc::Grid kTiedScene{4, 5, {0, 8, 8, 0, 2,  //
                                  0, 8, 0, 0, 2,  //
                                  8, 0, 8, 8, 0,  //
                                  8, 8, 0, 1, 1}};
const std::array<arc::Pair, 1> kOneDemo{{{kTiedScene, lang::kSampleInput}}};

std::string outcome_of(lang::SolverRunner& runner, std::uint32_t program) {
  const lang::Result result = runner.run(program);
  // A value can share its parts too often to be printed.
  return result.failure || result.value.weight() < 300 ? describe(result) : "large";
}

}  // namespace

void python(std::string_view bytes) {
  lang::Module module;
  lang::Loader loader(module);
  const lang::Loader::Text file = loader.open("a.py", bytes, false);
  // The text's second half is a file to import from.
  loader.open("b.py", bytes.substr(bytes.size() / 2), false);
  std::vector<lang::Loaded> all = loader.load_file(file, [](std::string_view) { return true; });
  all.resize(std::min(all.size(), kMostScripts));
  all.push_back(loader.load_program(loader.open("c", bytes, true)));
  lang::SolverRunner runner(module, kScriptBudget);
  runner.set_input(kTiedScene, kOneDemo);
  for (const lang::Loaded& loaded : all) {
    if (!loaded.error.empty()) {
      check_message(loaded.error, bytes);
      continue;
    }
    const std::string first = outcome_of(runner, loaded.program);
    require(outcome_of(runner, loaded.program) == first, "a solver gives the same each time");
    const lang::Origin& origin = module.origin(loaded.program);
    if (!origin.script) continue;
    require(lang::python::standalone_text(*origin.source, origin.line).starts_with("def solve("),
            "a solver can be written out alone");
    lang::python::compile(*origin.source, origin.line, {.traces = true});
  }
}

}  // namespace arcbatt::fuzz
