#include "io/submission_csv.hpp"

// The library uses it without including it.
#include <limits>
#define CSV_IO_NO_THREAD
#include <libfccp/csv.h>

#include <algorithm>

#include "base/input_error.hpp"
#include "base/input_files.hpp"
#include "base/text.hpp"

namespace arcbatt::io {

bool is_submission_csv(const std::string& path, std::string_view text) {
  const std::size_t start = text.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos || text[start] == '{' || text[start] == '[') return false;
  return lower_case(without_gz(path)).ends_with(".csv") ||
         lower_case(std::string(text.substr(start, 1000))).find("output_id") != std::string::npos;
}

void for_each_csv_row(const std::string& path, std::string text,
                      const std::function<void(const std::string&, std::string_view)>& take) {
  namespace csv = ::io;
  // The library would end a line at a zero byte, and look past a text with no last line feed.
  if (text.find('\0') != std::string::npos) throw InputError(path + ": not a text file");
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  text += '\n';
  csv::CSVReader<2, csv::trim_chars<' ', '\t'>, csv::double_quote_escape<',', '"'>,
                 csv::throw_on_overflow, csv::empty_line_comment>
      reader(path, text.data(), text.data() + text.size());
  const auto fail = [&](const std::string& cause) {
    throw InputError(path + ":" + std::to_string(reader.get_file_line()) + ": " + cause);
  };
  try {
    reader.read_header(csv::ignore_extra_column, "output_id", "output");
    std::string id;
    for (std::string output; reader.read_row(id, output);) {
      if (!id.empty() || !output.empty()) take(id, output);
    }
  } catch (const csv::error::missing_column_in_header&) {
    fail("Kaggle's CSV of 2020 starts with the line `output_id,output`, with a comma");
  } catch (const csv::error::base& error) {
    fail(std::string("invalid CSV: ") + error.what());
  }
}

}  // namespace arcbatt::io
