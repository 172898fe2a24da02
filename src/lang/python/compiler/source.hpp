#pragma once

#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "lang/python/compiler/names.hpp"
#include "lang/python/files.hpp"
#include "lang/syntax.hpp"

namespace arcbatt::lang::python {

/// What a name, or a dotted one, stands for outside any function.
struct Meaning {
  enum class Kind : std::uint8_t { kNothing, kGlobal, kModule, kPath };

  Kind kind = Kind::kNothing;
  const Source* source = nullptr;  ///< Of a global or a module.
  std::string name{};              ///< A global's, or a path such as `math.pi` or `dsl.fill`.

  explicit operator bool() const { return kind != Kind::kNothing; }
  bool operator==(const Meaning&) const = default;
};

/// The value at a path, if it is a primitive, a constant or a native.
std::optional<Value> value_at(std::string_view path);
/// The global of library.py.in that stands for a path, or else the path.
Meaning meaning_of_path(std::string path);
/// Of a name that no file binds.
Meaning built_in_meaning(std::string_view name);

/// A file's top-level statements, and the names that they bind. It is read when it is first asked,
/// and a function when it is compiled.
class Source {
 public:
  struct Statement {
    std::string_view text;  ///< From the start of its first line.
    std::uint32_t line = 0;
    Token name{};                        ///< Of a function.
    Tree tree{};                         ///< Of anything else.
    std::optional<SourceError> error{};  ///< Why it has no tree.

    [[nodiscard]] bool is_function() const { return name.kind == TokenKind::kName; }
    [[nodiscard]] std::vector<Token> tokens() const;
    [[nodiscard]] NameSet words() const;
  };

  /// The text of a program, if it has no function, is an expression in `I`.
  Source(const Files* files, std::string path, std::string_view text, bool is_program = false);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] std::string_view text() const { return text_; }
  [[nodiscard]] const std::vector<Statement>& statements() const { return index().statements; }
  /// Those that may change a value which they do not bind.
  [[nodiscard]] const std::vector<const Statement*>& mutations() const { return index().mutations; }
  /// A line for each `used` name that it imports from outside its folder, or under another name.
  [[nodiscard]] std::string imports_text(const NameSet& used, std::string_view indent) const;
  /// The statements that give a global its values.
  [[nodiscard]] std::vector<const Statement*> binders_of(std::string_view name) const;
  /// Whether anything but `def` binds it.
  [[nodiscard]] bool is_data(std::string_view name) const;
  /// Whether the one statement that binds it is an assignment to it alone.
  [[nodiscard]] bool is_assigned_once(std::string_view name) const;

  /// Nothing for a name that the file does not bind.
  [[nodiscard]] Meaning resolve(std::string_view name) const;
  [[nodiscard]] Meaning resolve(const Tree& import) const;

 private:
  struct Binder {
    std::size_t statement = 0;
    const Tree* import = nullptr;
    bool is_in_function = false;  ///< By `global`.
  };
  struct Index {
    std::vector<Statement> statements;
    std::unordered_map<std::string_view, std::vector<Binder>> binders;
    std::vector<const Tree*> imports;
    std::vector<const Statement*> mutations;
    /// What `*` imports from, which each name's lookup asks for. Null if it is no file.
    std::unordered_map<std::string_view, const Source*> modules;
  };
  using Visited = std::vector<std::pair<const Source*, std::string_view>>;

  [[nodiscard]] const Index& index() const;
  void split() const;
  void read_expression() const;
  void read(std::size_t position) const;
  [[nodiscard]] std::span<const Binder> binders(std::string_view name) const;
  Meaning resolve(std::string_view name, Visited& visited) const;
  Meaning resolve(const Tree& import, Visited& visited) const;
  Meaning imported(std::string_view module, std::string_view name, Visited& visited) const;
  [[nodiscard]] const Source* module_at(std::string_view module) const;

  const Files* files_;
  std::string path_;
  std::string text_;
  bool is_program_;
  mutable std::once_flag is_indexed_;
  mutable Index index_;
};

/// library.py.in.
const Source& library_source();

/// Whether a module of this name, perhaps in a package, holds arc-dsl's primitives or constants.
bool is_dsl_module(std::string_view module);
/// The files, from its own, in which a file may find a module. Leading dots are as in `from .a`.
std::vector<std::string> paths_of_module(const std::string& importer, std::string_view module);

}  // namespace arcbatt::lang::python
