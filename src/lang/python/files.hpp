#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

// Solver files as ordinary Python. docs/architecture.md says how that fits the rest.

namespace arcbatt::lang::python {

class Source;
struct Script;

/// The texts of files that may import from one another.
class Files {
 public:
  Files();
  ~Files();
  Files(const Files&) = delete;
  Files& operator=(const Files&) = delete;

  /// A program has no folder to import from, and its text may be an expression in `I`.
  const Source& add(const std::string& path, std::string_view text, bool is_program);
  [[nodiscard]] const Source* find(const std::string& path) const;
  [[nodiscard]] std::size_t size() const { return sources_.size(); }

 private:
  std::vector<std::unique_ptr<Source>> sources_;
  std::map<std::string, const Source*> by_path_;
};

/// What the `import` statements of a text name.
struct Imports {
  std::vector<std::string> paths;  ///< The files of its own folder that they could mean.
  bool has_others = false;         ///< They name more than arc-dsl and `typing`.
};
Imports imports_in(const std::string& path, std::string_view text);
/// False for a copy of one of arc-dsl's own files, unless the importer uses something that it adds.
bool is_worth_importing(const std::string& path, std::string_view text, std::string_view importer);

struct Compiling {
  bool skips_unused = false;  ///< The function is straight-line, and keeps that rule.
  bool traces = false;
};

/// Of the function whose name is on `line`. Throws `SourceError`.
std::shared_ptr<const Script> compile(const Source& source, std::uint32_t line,
                                      const Compiling& options = {});
/// That function and all that it needs, as one function named `solve`.
std::string standalone_text(const Source& source, std::uint32_t line);

}  // namespace arcbatt::lang::python
