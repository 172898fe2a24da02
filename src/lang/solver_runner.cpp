#include "lang/solver_runner.hpp"

namespace arcbatt::lang {
namespace {

/// Each takes a few kilobytes.
constexpr std::size_t kMostCompiled = 1 << 14;

}  // namespace

void SolverRunner::set_input(const arc::Grid& input, std::span<const arc::Pair> demos) {
  interpreter_.set_input(input, demos);
  input_ = &input;
  demos_ = demos;
}

Result SolverRunner::run(std::uint32_t position, Purpose purpose) {
  const Origin& origin = module_.origin(position);
  if (origin.script) return scripts_.run(*origin.script, *input_, demos_);
  Overlaps overlaps;
  const Result result = interpreter_.run(module_.program(position), &overlaps);
  const bool is_doubtful = overlaps.empty()
                               ? origin.is_doubtful(result.failure)
                               : result.failure || overlaps.could_change(result.value, purpose);
  return is_doubtful ? run_as_python(position) : result;
}

Result SolverRunner::run_as_python(std::uint32_t position) {
  const Origin& origin = module_.origin(position);
  if (compiled_.size() == kMostCompiled) compiled_.clear();
  const auto [entry, is_new] = compiled_.try_emplace(position);
  try {
    if (is_new)
      entry->second = python::compile(*origin.source, origin.line, {.skips_unused = true});
  } catch (const SourceError&) {
    entry->second = nullptr;
  }
  if (!entry->second) return {{}, {Reason::kUnsupported, kNoPrimitive, origin.line}};
  return scripts_.run(*entry->second, *input_, demos_);
}

}  // namespace arcbatt::lang
