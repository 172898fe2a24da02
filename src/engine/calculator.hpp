#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "engine/options.hpp"
#include "lang/language.hpp"

namespace arcbatt::engine {

/// Evaluates single expressions, with the kernels of the chosen instruction set.
class Calculator {
 public:
  enum class Status : std::uint8_t { kValue, kFailed, kMalformed };
  struct Answer {
    Status status = Status::kValue;
    std::string
        text;  ///< The value as Python writes it, the failure's cause, or "line:column: cause".
  };

  Calculator(lang::Language language, const Options& options);
  ~Calculator();
  Calculator(const Calculator&) = delete;
  Calculator& operator=(const Calculator&) = delete;

  Answer evaluate(std::string_view expression);

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace arcbatt::engine
