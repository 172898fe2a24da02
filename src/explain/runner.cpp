#include "explain/runner.hpp"

#include "lang/parser.hpp"

namespace arcbatt::explain {

Runner::Runner(std::span<const arc::Pair> demos, std::span<const arc::Grid> inputs) {
  for (const arc::Grid& input : inputs) {
    interpreters_.emplace_back(module_.graph(), lang::Limits()).set_input(input, demos);
  }
}

std::optional<std::uint32_t> Runner::load(std::string_view source) {
  const lang::File file = lang::parse_file(source);
  if (file.functions.size() != 1 || !file.functions[0].error.empty()) return std::nullopt;
  try {
    return module_.add(file.functions[0], lang::FileScope{});
  } catch (const lang::SourceError&) {
    return std::nullopt;
  }
}

}  // namespace arcbatt::explain
