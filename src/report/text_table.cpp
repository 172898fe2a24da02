#include "report/text_table.hpp"

#include <algorithm>

#include "base/printable.hpp"

namespace arcbatt::report {

TextTable::TextTable(std::string alignment, std::vector<std::string> headings)
    : alignment_(std::move(alignment)) {
  add(std::move(headings));
}

void TextTable::add(std::vector<std::string> cells) {
  // Here and not only when it is printed, so that the columns line up.
  for (std::string& cell : cells) cell = printable(cell);
  rows_.push_back(std::move(cells));
}

std::string TextTable::text() const {
  std::vector<std::size_t> widths(alignment_.size());
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  std::string text;
  for (const auto& row : rows_) {
    for (std::size_t i = 0; i < row.size(); ++i) {
      const std::string padding(widths[i] - row[i].size(), ' ');
      text += alignment_[i] == 'r' ? padding + row[i] : row[i] + padding;
      text += "  ";
    }
    text.erase(text.find_last_not_of(' ') + 1);
    text += '\n';
  }
  return text;
}

}  // namespace arcbatt::report
