#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace arcbatt::lang {
class Module;
struct File;
}  // namespace arcbatt::lang

namespace arcbatt::engine {

struct SourceFile {
  /// In the place of a task's ID: the file is there only for others to import from.
  static constexpr std::string_view kImportedOnly = "(imported)";

  std::string path;             ///< For messages, and to find the task of a bare `solve`.
  std::string text;             ///< UTF-8, with or without a byte-order mark.
  bool is_one_program = false;  ///< It is read as by `Battery::add_program`.
  std::string task_id{};        ///< Of that program, if its name does not say.
};

/// The syntax of a source of which a solver has loaded. It points into the source's text.
lang::File parse_source(const SourceFile& source);

/// A program from grid to grid that has loaded.
struct Solver {
  std::string name;
  std::string task_id;  ///< The task it was written for.
  std::string path;
  int line = 0;
  std::string source;
  std::uint32_t program = 0;  ///< Its place in the battery's module.
  std::string label{};        ///< Its name, with its place if it is listed or the name is shared.
};

/// A function, or other text, of a solver file that is outside the language.
struct Rejection {
  std::string path;
  std::string name;     ///< Empty for text outside any function.
  std::string task_id;  ///< Likewise.
  std::string message;  ///< "path:line:column: cause".
};

/// An ordered set of solvers, compiled into one graph so that what they share is computed once.
class Battery {
 public:
  /// Bad functions do not throw: they are listed in `rejections()`, and the others load.
  explicit Battery(std::span<const SourceFile> files);

  /// Adds one solver from a text that stands alone, as a model writes it: an expression in `I`, or
  /// a function of any name. Of several functions it takes the last whose name starts with `solve`,
  /// or else the last. Other text around a function is ignored. Returns whether it loaded; if not,
  /// it adds one rejection. No engine may be using the battery.
  bool add_program(std::string_view text, const std::string& path, const std::string& task_id = {});

  /// Keeps the solvers at the ascending `positions`.
  void keep(std::span<const std::size_t> positions);

  [[nodiscard]] const std::vector<Solver>& solvers() const { return solvers_; }
  [[nodiscard]] const std::vector<Rejection>& rejections() const { return rejections_; }
  [[nodiscard]] const lang::Module& module() const { return *module_; }

 private:
  class Loader;

  std::shared_ptr<lang::Module> module_;
  std::vector<Solver> solvers_;
  std::vector<Rejection> rejections_;
};

/// Whether a function of this name is a scoring program, and so no solver.
bool is_differ(std::string_view name);

/// The general solvers that are compiled into the program.
SourceFile embedded_battery();

}  // namespace arcbatt::engine
