#include "lang/evaluator.hpp"

#include <utility>

#include "base/hash.hpp"
#include "lang/builders.hpp"
#include "lang/interpreter.hpp"

namespace arcbatt::lang {
namespace {

constexpr std::size_t kMostBytes = std::size_t{1} << 20;
/// In the interpreter's units of work.
constexpr std::uint64_t kWorkInEvaluation = 2000;
constexpr std::uint64_t kWorkForCall = 300;

}  // namespace

void Evaluator::bound_memory() {
  if (machine_.arena.used() + 64 * known_.size() <= kMostBytes) return;
  known_.clear();
  bodies_.clear();
  machine_.arena.clear();
}

arc::Grid Evaluator::run(const Term& term, std::size_t input, Budget& budget) {
  bound_memory();
  const std::optional<Value> value = value_of(term, input);
  work_ += kWorkForCall;
  budget.spend(work_ / kWorkInEvaluation);
  work_ %= kWorkInEvaluation;
  return value ? to_grid(*value) : arc::Grid();
}

std::vector<arc::Grid> Evaluator::run(const Term& term, Budget& budget) {
  std::vector<arc::Grid> grids;
  grids.reserve(inputs_.size());
  for (std::size_t n = 0; n < inputs_.size(); ++n) grids.push_back(run(term, n, budget));
  return grids;
}

std::optional<Value> Evaluator::value_of(const Term& term, std::size_t input) {
  if (term.form() == Term::Form::kConstant) return term.value();
  if (term.form() == Term::Form::kVariable) {
    return term.reads(Term::kInput) ? std::optional(view_of(inputs_[input])) : std::nullopt;
  }
  const std::uint64_t key =
      mix(term.key(), term.reads(Term::kInput) ? earlier_inputs_ + input + 1 : 0);
  if (const auto found = known_.find(key); found != known_.end()) return found->second;
  if (term.form() == Term::Form::kFunction) return known_[key] = closure_of(term);
  const std::size_t first = stack_.size();
  std::optional<Value> value = Value();
  for (const Term& part : term.parts()) {
    value = value_of(part, input);
    if (!value) break;
    stack_.push_back(*value);
  }
  if (value) {
    const Arguments parts = std::span(stack_).subspan(first);
    machine_.start(Language::kArcDsl, {});
    value = term.form() == Term::Form::kTuple ? machine_.run(Op::kMakeTuple, parts)
                                              : machine_.call(parts[0], parts.subspan(1));
    work_ += kWorkForCall + machine_.spent().work;
    if (machine_.failed()) value.reset();
  }
  stack_.resize(first);
  return known_[key] = value;
}

Value Evaluator::closure_of(const Term& function) {
  if (!inner_) inner_ = std::make_unique<Evaluator>(inputs_);
  machine_.call_script = [this](std::int64_t number, Arguments args) {
    return call(bodies_[number], args[0]);
  };
  const Value number = Value::integer(std::ssize(bodies_));
  bodies_.push_back(function.parts()[0]);
  machine_.start(Language::kArcDsl, {});
  return make_closure(machine_, Closure::kScript, 1, {&number, 1});
}

Value Evaluator::call(const Term& body, Value argument) {
  const arc::Grid input = to_grid(argument);
  inner_->inputs_ = {&input, 1};
  ++inner_->earlier_inputs_;
  inner_->bound_memory();
  const std::optional<Value> value = inner_->value_of(body, 0);
  const arc::Grid result = value ? to_grid(*value) : arc::Grid();
  if (!machine_.charge(std::exchange(inner_->work_, 0))) return {};
  return result.cells.empty() ? machine_.fail(Reason::kNoMatch)
                              : make_grid(machine_, result.cells, result.width);
}

}  // namespace arcbatt::lang
