#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lang/graph.hpp"
#include "lang/machine.hpp"
#include "lang/syntax.hpp"

namespace arcbatt::lang {

constexpr std::size_t kMaxArity = 4;
/// The most that a function of the prelude may need, as its frame is on the C++ stack.
constexpr std::size_t kMaxBodyNodes = 64;
constexpr std::size_t kMaxBodyOperands = 5;

/// A core operation, or a function of the prelude.
struct Primitive {
  std::string_view name;
  std::vector<Parameter> parameters;  ///< With their types.
  std::string_view result_type;
  std::string_view help;
  bool extension = false;  ///< The Python arc-dsl lacks it.
  bool hidden = false;     ///< Only the prelude can name it.

  // Of a function of the prelude.
  Graph body;
  NodeId result = 0;
  bool has_default = false;
  Value last_default;

  [[nodiscard]] bool accepts(std::size_t arguments) const {
    if (hidden && parameters.size() == 1 && parameters[0].name == "*") return true;
    return arguments == parameters.size() || (has_default && arguments + 1 == parameters.size());
  }
};

/// Every primitive and named constant. A `PrimitiveId` is a position here.
class Primitives {
 public:
  Primitives();

  [[nodiscard]] std::size_t size() const { return list_.size(); }
  const Primitive& operator[](PrimitiveId id) const { return list_[id]; }
  /// A primitive as a function value, or a constant.
  [[nodiscard]] std::optional<Value> find(std::string_view name) const;
  [[nodiscard]] const std::unordered_map<std::string_view, Value>& names() const { return names_; }

 private:
  void add_core_operations();
  void add_prelude(std::string_view text, bool extension);
  void add(Primitive primitive);

  Machine constants_;
  std::vector<Primitive> list_;
  std::unordered_map<std::string_view, Value> names_;
};

const Primitives& primitives();

int arity_of(Value function);

/// The arity of `lbind(f, x)` and `rbind(f, x)`: arc-dsl takes any f that has neither two nor
/// three parameters to have four.
constexpr int bound_arity(int arity) { return arity == 2 || arity == 3 ? arity - 1 : 3; }

}  // namespace arcbatt::lang
