#include "lang/board_step.hpp"

#include <array>

#include "kernels/ops/opcodes.hpp"
#include "lang/primitives.hpp"
#include "ops/table.hpp"

namespace arcbatt::lang {
namespace {

using kernels::board::Call;
using kernels::board::kFirstResult;
using kernels::board::kMostCalls;

/// For a primitive of arc-dsl, which has no entry in the table.
constexpr int kUsualEffort = 2;

class StepCompiler {
 public:
  std::optional<kernels::board::Step> compile(const Term& term) {
    step_.reads_second = term.reads(Term::kSecond);
    const bool is_whole = term == Term() || register_for(term) >= kFirstResult;
    return is_whole ? std::optional(step_) : std::nullopt;
  }

 private:
  /// -1 if it cannot be compiled.
  int register_for(const Term& term) {
    if (term.form() == Term::Form::kVariable) {
      return term.reads(Term::kInput) ? 0 : term.reads(Term::kSecond) ? 1 : -1;
    }
    for (int n = 0; n < step_.count; ++n) {
      if (keys_.at(n) == term.key()) return kFirstResult + n;
    }
    if (term.form() != Term::Form::kCall || term.parts()[0].form() != Term::Form::kConstant)
      return -1;
    const std::string_view name = primitives()[term.parts()[0].value().primitive_id()].name;
    const auto opcode = kernels::board::opcode_of(name);
    if (!opcode) return -1;
    const ops::Operation* const operation = ops::find_operation(name);
    Call call{*opcode, 0, {}};
    for (std::size_t n = 0; n + 1 < term.parts().size(); ++n) {
      const bool is_list =
          operation != nullptr && operation->parameters.at(n).type == ops::Type::kList;
      if (!set_argument(call, n, term.parts()[n + 1], is_list)) return -1;
    }
    if (step_.count == kMostCalls) return -1;
    step_.work += 2 * (operation != nullptr ? operation->effort : kUsualEffort);
    keys_.at(step_.count) = term.key();
    step_.calls[step_.count] = call;
    return kFirstResult + step_.count++;
  }

  bool set_argument(Call& call, std::size_t n, const Term& argument, bool is_list) {
    if (argument.form() == Term::Form::kVariable || argument.form() == Term::Form::kCall) {
      call.registers |= 1U << n;
      return (call.arguments[n] = register_for(argument)) >= 0;
    }
    if (argument.value().is_integer()) {
      call.arguments[n] = static_cast<std::int32_t>(argument.value().number());
      return true;
    }
    std::vector<Value> items;
    for (const Value item : argument.value()) items.push_back(item);
    for (const Term& item : argument.parts()) items.push_back(item.value());
    if (items.size() > sizeof(std::int32_t)) return false;
    std::uint32_t bytes = 0;
    for (std::size_t k = 0; k < items.size(); ++k) {
      if (!items[k].is_integer() || !fits<std::int8_t>(items[k].number())) return false;
      bytes |= static_cast<std::uint32_t>((items[k].number() + (is_list ? 1 : 0)) & 255) << 8 * k;
    }
    call.arguments[n] = static_cast<std::int32_t>(bytes);
    return true;
  }

  kernels::board::Step step_{};
  std::array<std::uint64_t, kMostCalls> keys_{};
};

}  // namespace

std::optional<kernels::board::Step> board_step(const Term& term) {
  return StepCompiler().compile(term);
}

}  // namespace arcbatt::lang
