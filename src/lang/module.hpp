#pragma once

#include <vector>

#include "lang/compiler.hpp"
#include "lang/graph.hpp"
#include "lang/machine.hpp"

namespace arcbatt::lang {

/// Programs that share one graph.
class Module {
 public:
  /// Returns the new program's position. Throws `SourceError`.
  template <class Syntax, class Context>
  std::uint32_t add(const Syntax& syntax, const Context& context) {
    programs_.push_back(Compiler(primitives(), graph_, constants_).compile(syntax, context));
    return static_cast<std::uint32_t>(programs_.size() - 1);
  }

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const Program& program(std::uint32_t position) const { return programs_[position]; }

 private:
  Machine constants_;
  Graph graph_{2};
  std::vector<Program> programs_;
};

}  // namespace arcbatt::lang
