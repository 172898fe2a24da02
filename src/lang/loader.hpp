#pragma once

#include <cstdint>
#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "lang/module.hpp"

namespace arcbatt::lang {

/// A solver that is in the module, or text that is not.
struct Loaded {
  std::string name;  ///< Empty for text outside any function.
  std::uint32_t line = 0;
  std::string_view source{};
  std::uint32_t program = 0;
  std::string error{};  ///< "line:column: cause".
};

// The search takes sets in ascending order, and so do the files that arcbatt writes. These comments
// say which order is meant elsewhere.
inline constexpr std::string_view kAscendingNote = "# Sets iterate in ascending order.";
inline constexpr std::string_view kPythonOrderNote = "# Sets iterate as in Python.";

/// A function's text, with the second of those after its first line.
inline std::string with_python_order(std::string function) {
  return function.insert(function.find('\n') + 1, "    " + std::string(kPythonOrderNote) + "\n");
}

/// Adds solvers to a module: a straight-line one to its graph, and any other as a script.
class Loader {
 public:
  struct Text {
    std::string_view text;  ///< It must outlive the loader.
    const python::Source* source = nullptr;
    bool has_other_imports = false;
    bool ascends = false;
  };

  explicit Loader(Module& module) : module_(module) {}

  /// Every file is opened before any is loaded, as they may import from one another.
  Text open(const std::string& path, std::string_view text, bool is_program);
  /// In the order of the text. A function that is there for others to call is left out.
  std::vector<Loaded> load_file(const Text& file,
                                const std::function<bool(std::string_view)>& is_wanted);
  /// An expression in `I`, or the one function that a text stands for.
  Loaded load_program(const Text& program);

 private:
  /// Leaves `loaded` as it is unless the straight-line compiler has the last word.
  bool try_straight(const Text& text, const Function& function, const FileScope& scope,
                    bool is_simple, Loaded& loaded);
  void add_script(const Text& text, Loaded& loaded);

  Module& module_;
  std::set<std::string> imported_;  ///< The paths that an opened file may import from.
};

}  // namespace arcbatt::lang
