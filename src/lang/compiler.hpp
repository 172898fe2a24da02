#pragma once

#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <vector>

#include "lang/graph.hpp"
#include "lang/machine.hpp"
#include "lang/primitives.hpp"
#include "lang/syntax.hpp"

namespace arcbatt::lang {

/// What a file defines at its top level.
struct Global {
  const Assignment* definition = nullptr;  ///< Null for a function.
  bool is_imported_later = false;          ///< By its name, or by a `*`.
  /// Kept so that a large literal is compiled once, however many solvers name it.
  mutable std::optional<Value> constant;
};
/// It serves one module, in whose arena its constants are.
using FileScope = std::unordered_map<std::string_view, Global>;
FileScope scope_of(const File& file);
FileScope scope_of(const Outline& file);

/// Adds one function or expression to a graph. It resolves names, drops unused assignments,
/// inlines the prelude and folds literals. What is outside the language throws `SourceError`.
class Compiler {
 public:
  /// The graph's constants are made in the arena of `constants`.
  Compiler(const Primitives& table, Graph& graph, Machine& constants)
      : table_(table), graph_(graph), constants_(constants) {}

  Program compile(const Function& solver, const FileScope& file);
  Program compile(const Expression& expression, Language language);
  /// An expression that reads the grid `I`, and perhaps a grid `J` in the place of the demos.
  Program compile(const Expression& operation, const FileScope& file);
  NodeId compile_prelude(const Function& function);

 private:
  using Nodes = std::vector<NodeId>;

  void bind_solver_parameters(const Function& solver);
  NodeId body(const Function& function);
  NodeId expression(const Expression& syntax);
  NodeId name(const Token& token);
  NodeId global(const Token& token, const Global& known);
  void check_import(const Assignment& alias, bool is_imported_later, bool is_hidden) const;
  NodeId call(const Expression& syntax);
  static Nodes by_parameter(const Expression& syntax, const Primitive& callee, const Nodes& given);
  NodeId invoke(NodeId callee, Nodes arguments);
  NodeId inline_body(const Primitive& callee, Nodes arguments);
  NodeId operation(Op op, const Nodes& operands);
  std::optional<NodeId> fold(Op op, const Nodes& operands);
  [[nodiscard]] const Primitive* primitive_at(NodeId id) const;
  [[noreturn]] void unknown(const Token& token) const;

  const Primitives& table_;
  Graph& graph_;
  Machine& constants_;
  const FileScope* file_ = nullptr;
  bool in_prelude_ = false;
  /// A name that the function assigns, and has not assigned yet, maps to nothing.
  std::unordered_map<std::string_view, std::optional<NodeId>> locals_;
  std::unordered_map<std::string_view, std::optional<NodeId>> globals_;
  std::unordered_set<std::string_view> local_imports_;
  int global_depth_ = 0;
  std::uint64_t folding_credit_ = 0;
  Program program_;
  std::unordered_set<NodeId> computed_;
  Step blame_;
};

}  // namespace arcbatt::lang
