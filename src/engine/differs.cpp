#include "engine/differs.hpp"

#include <algorithm>

#include "base/input_error.hpp"
#include "lang/interpreter.hpp"
#include "lang/module.hpp"
#include "lang/names.hpp"
#include "lang/parser.hpp"

namespace arcbatt::engine {
namespace {

/// A program has only the input and the demos, so the pair in hand travels as one more demo.
void unpack_expected(lang::Function& differ) {
  if (differ.parameters.size() != 3) {
    throw lang::SourceError(differ.name, "a differ's parameters are (S, I, C)");
  }
  differ.assignments.insert(
      differ.assignments.begin(),
      {{differ.parameters[2].name, lang::parse_expression("last(last(S))")},
       {"S",
        lang::parse_expression("apply(lbind(get_nth_t, S), interval(0, decrement(size(S)), 1))")}});
}

}  // namespace

struct Differs::State {
  explicit State(const lang::Limits& budget) : interpreter(module.graph(), budget) {}

  lang::Module module;
  lang::Interpreter interpreter;
  std::vector<std::string> names;
  std::vector<arc::Pair> pairs;
  bool reads_demos = false;

  void add(const SourceFile& source) {
    lang::File file = lang::parse_file(source.text);
    const lang::FileScope scope = lang::scope_of(file);
    for (lang::Function& function : file.functions) {
      if (!is_differ(function.name.text)) continue;
      if (!function.error.empty()) throw InputError(source.path + ":" + function.error);
      unpack_expected(function);
      reads_demos = reads_demos || lang::used_assignments(function)[1];
      module.add(function, scope);
      names.emplace_back(function.name.text);
    }
  }
};

Differs::Differs(std::span<const SourceFile> files, const lang::Limits& budget)
    : state_(std::make_unique<State>(budget)) {
  for (const SourceFile& file : files) {
    const std::size_t earlier = names().size();
    try {
      state_->add(file);
    } catch (const lang::SourceError& error) {
      throw InputError(file.path + ":" + error.what());
    }
    if (names().size() == earlier) {
      throw InputError(file.path +
                       ": no differ, which is a function such as `def differ(S, I, C):`");
    }
  }
}

Differs::~Differs() = default;

const std::vector<std::string>& Differs::names() const { return state_->names; }

void Differs::score(const arc::Task& task, std::size_t demo, const arc::Grid& output,
                    std::span<std::uint16_t> scores) {
  std::ranges::fill(scores, 0);
  if (output.cells.empty()) return;
  std::vector<arc::Pair>& pairs = state_->pairs;
  const auto demos = std::span(task.demos).first(state_->reads_demos ? task.demos.size() : 0);
  pairs.resize(demos.size() + 1);
  *std::ranges::copy(demos, pairs.begin()).out = task.demos[demo];
  state_->interpreter.set_input(output, pairs);
  for (std::uint32_t n = 0; n < scores.size(); ++n) {
    const auto [value, failure] = state_->interpreter.run(state_->module.program(n));
    if (failure) continue;
    const lang::Value score = value.is_tuple() && value.size() > 0 ? value[0] : value;
    if (!score.is_integer()) continue;
    scores[n] = static_cast<std::uint16_t>(std::clamp<std::int64_t>(score.number(), 0, kFullScore));
  }
}

}  // namespace arcbatt::engine
