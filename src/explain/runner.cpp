#include "explain/runner.hpp"

namespace arcbatt::explain {

Runner::Runner(std::span<const arc::Pair> demos, std::span<const arc::Grid> inputs) {
  for (const arc::Grid& input : inputs) {
    runners_.emplace_back(module_, lang::Limits()).set_input(input, demos);
  }
}

std::optional<std::uint32_t> Runner::load(std::string_view source) {
  const bool ascends = source.find(lang::kPythonOrderNote) == std::string_view::npos;
  return load_alone(std::string(source).append("\n").append(ascends ? lang::kAscendingNote : ""));
}

std::optional<std::uint32_t> Runner::load_alone(std::string source) {
  const std::string& text = texts_.emplace_back(std::move(source));
  const lang::Loaded loaded = loader_.load_program(loader_.open({}, text, true));
  return loaded.error.empty() ? std::optional(loaded.program) : std::nullopt;
}

}  // namespace arcbatt::explain
