#pragma once

#include <map>
#include <memory>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "lang/python/compiler/source.hpp"
#include "lang/python/runtime/code.hpp"
#include "lang/syntax.hpp"

namespace arcbatt::lang::python {

inline constexpr std::string_view kParametersCause =
    "a solver's parameters are (I), (S, I) or (S, I, C)";

/// The parameters that a function is given as a solver. Throws `SourceError` if it cannot be one.
std::vector<std::string_view> solver_parameters(const Tree& function);

/// Makes a solver's script. It compiles only the top-level statements that the solver leads to, so
/// that the rest of a file may hold anything.
class Linker {
 public:
  Linker(const Source& source, const Source::Statement& solver, const Compiling& options);

  /// Throws `SourceError`, whose place is in the solver's own file.
  std::shared_ptr<const Script> link();
  /// After `link`: all of it as one function named `solve`.
  [[nodiscard]] std::string standalone_text() const;

  // For the compiler of functions.

  Script& script() { return *script_; }
  std::int32_t constant(Value value);
  Value text(std::string_view letters);
  Value tuple(std::vector<Value> items);
  /// A global's place. One that `is_read` has its statements run.
  std::int32_t global(const Source& source, std::string_view name, bool is_read,
                      const Token& place);
  [[nodiscard]] bool is_own(const Source& source) const { return &source == &source_; }
  [[nodiscard]] const Compiling& options() const { return options_; }
  /// Notes an attribute that only a named tuple could have.
  void want_field(const Token& name);
  void note_primitive(bool is_extension) {
    has_primitives_ = true;
    has_extensions_ = has_extensions_ || is_extension;
  }
  void note_named_tuple() { has_named_tuples_ = true; }
  /// Bounds the code that `finally`, which is copied to each way out, can make.
  void count_instruction(const Token& place);

 private:
  struct Piece {
    const Source* source = nullptr;
    const Source::Statement* statement = nullptr;
    Token cause;  ///< The place in the solver's own file that leads to it.
    const Code* code = nullptr;
  };

  void add(const Source& source, const Source::Statement& statement, const Token& cause);
  void compile(std::size_t piece);
  /// An error in the statement in hand, with a place in the solver's own file.
  [[nodiscard]] SourceError in_own_file(const SourceError& error) const;
  void read_parameters(const Tree& function);
  void add_mutations(const Source& source);
  [[nodiscard]] bool changes_data(const Source& source, const Source::Statement& statement) const;
  void put_in_order();

  const Source& source_;
  const Source::Statement& solver_;
  Compiling options_;
  std::shared_ptr<Script> script_ = std::make_shared<Script>();
  std::map<std::pair<const Source*, std::string>, std::int32_t> places_;
  std::set<std::int32_t> read_;
  std::vector<Piece> pieces_;
  std::set<const Source::Statement*> added_;
  std::size_t current_ = 0;
  /// For each file, those whose statements it needs.
  std::vector<std::pair<const Source*, const Source*>> needs_;
  std::optional<SourceError> unknown_attribute_;  ///< The first.
  bool has_named_tuples_ = false;
  bool has_primitives_ = false;
  bool has_extensions_ = false;
  bool only_calls_ = true;  ///< It is straight-line, but for its inner functions.
  std::size_t instructions_ = 0;
};

}  // namespace arcbatt::lang::python
