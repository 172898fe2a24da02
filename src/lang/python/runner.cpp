#include "lang/python/runner.hpp"

#include <array>
#include <utility>

#include "lang/python/natives/natives.hpp"
#include "lang/python/runtime/calls.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/python/runtime/plain.hpp"

namespace arcbatt::lang::python {
namespace {

std::optional<Plain> plain_form(Vm& vm, Value value) {
  try {
    return lowered(vm, value);
  } catch (const Raised& raised) {
    if (raised.failure.reason != Reason::kUnsupported) throw;
    return std::nullopt;
  }
}

Value as_lists(Vm& vm, Value grid) {
  List& rows = vm.make<List>();
  for_each(vm, grid, [&](Value row) { append(vm, rows, value_of(list_of(vm, row))); });
  return value_of(rows);
}

Value demos_value(Vm& vm, std::span<const arc::Pair> demos) {
  List& pairs = vm.make<List>();
  for (const arc::Pair& demo : demos) {
    append(
        vm, pairs,
        pair_of(vm, lifted(vm, lang::view_of(demo.input)), lifted(vm, lang::view_of(demo.output))));
  }
  return freeze(vm, pairs);
}

}  // namespace

Runner::Runner(const Limits& budget) : budget_(budget), vm_(std::make_unique<Vm>()) {
  vm_->machine.call_script = [&vm = *vm_](std::int64_t callback, Arguments args) {
    return call_back(vm, callback, args);
  };
}

Runner::~Runner() = default;

Machine& Runner::machine() { return vm_->machine; }

void Runner::observe(Observer observer) {
  vm_->observer = [&vm = *vm_, observer = std::move(observer)](std::string_view name,
                                                               std::string_view text, Value value) {
    observer(vm.line(), name, text,
             [&] { return value.is_function() ? std::nullopt : plain_form(vm, value); });
  };
}

Result Runner::run(const Script& script, const arc::Grid& input, std::span<const arc::Pair> demos) {
  Vm& vm = *vm_;
  vm.start(script, budget_);
  vm.direct_routes = direct_routes(!script.is_plain && vm.machine.profile == nullptr);
  try {
    for (const Code* const statement : script.statements) run_statement(vm, *statement);
    Value grid = lifted(vm, lang::view_of(input));
    if (script.takes_lists) grid = as_lists(vm, grid);
    const std::array args{script.arguments == 1 ? grid : demos_value(vm, demos), grid,
                          Value::none()};
    const Value result =
        call_directly(vm, vm.globals[Script::kSolver], Values(args).first(script.arguments));
    return {plain_form(vm, result).value_or(Plain()), {}};
  } catch (Raised& raised) {
    vm.locate(raised.failure);
    return {{}, raised.failure};
  }
}

}  // namespace arcbatt::lang::python
