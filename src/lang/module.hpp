#pragma once

#include <memory>
#include <vector>

#include "lang/compiler.hpp"
#include "lang/graph.hpp"
#include "lang/machine.hpp"
#include "lang/python/files.hpp"

namespace arcbatt::lang {

/// Where a program's text is, if it may have to run as ordinary Python.
struct Origin {
  const python::Source* source = nullptr;
  std::uint32_t line = 0;
  /// Of one that is not straight-line. Its `Program` is empty.
  std::shared_ptr<const python::Script> script{};
  bool is_verifier = false;  ///< As `Script::is_verifier`.

  /// Whether a straight-line program that failed so may yet have a result as ordinary Python.
  [[nodiscard]] bool is_doubtful(const Failure& failure) const {
    const bool ranks_nothing =
        failure.reason == Reason::kEmpty &&
        (failure.primitive == id_of(Op::kArgMax) || failure.primitive == id_of(Op::kArgMin));
    return failure.reason == Reason::kSetOrder || (is_verifier && ranks_nothing);
  }
};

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
  /// Of a program that a `Loader` added.
  [[nodiscard]] const Origin& origin(std::uint32_t position) const { return origins_[position]; }

 private:
  friend class Loader;

  Machine constants_;
  Graph graph_{2};
  std::vector<Program> programs_;
  std::vector<Origin> origins_;
  python::Files files_;
};

}  // namespace arcbatt::lang
