#pragma once

#include <string_view>
#include <unordered_set>
#include <vector>

#include "lang/python/compiler/tree.hpp"

namespace arcbatt::lang::python {

using NameSet = std::unordered_set<std::string_view>;

/// The names in the code of one function, or of a statement outside any.
struct Names {
  std::vector<std::string_view> bound;  ///< Perhaps more than once.
  std::vector<std::string_view> read;   ///< Likewise, and in inner functions too.
  NameSet shared;                       ///< With an inner function, as far as a name can tell.
  NameSet unsteady;                     ///< Bound within an expression, or deleted.
  NameSet global;
  NameSet nonlocal;
  std::vector<const Tree*> imports;
  bool yields = false;

  void scan(const Tree& tree);
  /// The names that an assignment to `target` binds.
  void bind(const Tree& target);
  /// Of a generator expression, without its first iterable, which is its maker's.
  void scan_generator(const Tree& generator);

 private:
  void share(const Names& inner);
};

}  // namespace arcbatt::lang::python
