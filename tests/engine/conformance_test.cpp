#include "conformance.hpp"

#include <gtest/gtest.h>

#include "engine/calculator.hpp"
#include "kernels/isa.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/parser.hpp"
#include "lang/printer.hpp"

namespace arcbatt::engine {
namespace {

/// Without spaces, and with True and False as the 1 and 0 that they equal. The recorded sets are
/// in the language's order, so the texts can be compared without trusting our own equality.
std::string normalised(std::string text) {
  std::erase(text, ' ');
  for (const auto& [word, number] : {std::pair("True", "1"), std::pair("False", "0")}) {
    for (std::size_t at = 0; (at = text.find(word, at)) != std::string::npos;) {
      text.replace(at, std::string_view(word).size(), number);
    }
  }
  return text;
}

template <class Evaluate>
void expect_recorded_answers(Evaluate evaluate) {
  const std::vector<RecordedCase> cases = recorded_cases();
  if (cases.empty()) GTEST_SKIP() << "../shared/conformance is absent";
  for (const RecordedCase& recorded : cases) {
    EXPECT_EQ(normalised(evaluate(recorded)), normalised(recorded.value)) << recorded.expression;
  }
}

TEST(Conformance, PlainDefinitions) {
  expect_recorded_answers([](const RecordedCase& recorded) {
    lang::Module module;
    module.add(lang::parse_expression(recorded.expression), recorded.language);
    lang::Interpreter interpreter(module.graph(), {});
    const lang::Result result = interpreter.run(module.program(0));
    return result.failure ? "error" : lang::to_string(result.value);
  });
}

class ConformanceWithKernels : public testing::TestWithParam<std::string> {};

TEST_P(ConformanceWithKernels, EveryCase) {
  if (!kernels::is_supported(kernels::isa_from_name(GetParam()).value())) {
    GTEST_SKIP() << "this CPU lacks " << GetParam();
  }
  Options options;
  options.isa = GetParam();
  Calculator arc_dsl(lang::Language::kArcDsl, options);
  Calculator dialect(lang::Language::kDialect, options);
  expect_recorded_answers([&](const RecordedCase& recorded) {
    Calculator& calculator = recorded.language == lang::Language::kDialect ? dialect : arc_dsl;
    const Calculator::Answer answer = calculator.evaluate(recorded.expression);
    return answer.status == Calculator::Status::kFailed ? "error" : answer.text;
  });
}

INSTANTIATE_TEST_SUITE_P(Isa, ConformanceWithKernels, testing::Values("portable", "avx2", "avx512"),
                         [](const auto& isa) { return isa.param; });

}  // namespace
}  // namespace arcbatt::engine
