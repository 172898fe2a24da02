#pragma once

#include <string>
#include <vector>

namespace arcbatt::report {

/// Aligned columns for a terminal.
class TextTable {
 public:
  /// `alignment` has an `l` or an `r` for each column.
  TextTable(std::string alignment, std::vector<std::string> headings);

  void add(std::vector<std::string> cells);
  [[nodiscard]] std::string text() const;

 private:
  std::string alignment_;
  std::vector<std::vector<std::string>> rows_;
};

}  // namespace arcbatt::report
