#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <variant>
#include <vector>

#include "base/child_process.hpp"
#include "io/hdf5/source.hpp"

namespace arcbatt::io {

/// A column of a table, whichever kind it is.
struct StoredColumn {
  std::string name;
  std::variant<std::vector<double>, std::vector<std::string>> values;
};

/// Reads what `Hdf5File` writes. Faults are `InputError`s that name the file and the part.
/// The library runs in a child process, so its crashes and hangs are such faults too.
class Hdf5Reader {
 public:
  /// A run of rows. It is cut to those that there are.
  using Rows = Hdf5Query::Rows;
  static constexpr Rows kAll{0, std::numeric_limits<std::size_t>::max()};

  explicit Hdf5Reader(std::string path);

  [[nodiscard]] bool has_attribute(const char* name) const;
  [[nodiscard]] std::string text_attribute(const char* name) const;
  [[nodiscard]] double number_attribute(const char* name) const;

  [[nodiscard]] bool has(const char* dataset, const char* column = "") const;
  [[nodiscard]] std::size_t rows(const char* dataset) const;

  [[nodiscard]] std::vector<std::int64_t> integers(const char* table, const char* column,
                                                   Rows rows = kAll) const;
  [[nodiscard]] std::vector<double> numbers(const char* table, const char* column,
                                            Rows rows = kAll) const;
  [[nodiscard]] std::vector<std::string> texts(const char* table, const char* column) const;
  /// Every column, in the file's order.
  [[nodiscard]] std::vector<StoredColumn> table(const char* name) const;

  [[nodiscard]] std::vector<std::int8_t> bytes(const char* name) const;
  [[nodiscard]] std::vector<std::string> strings(const char* name) const;

  [[noreturn]] void fail(const std::string& cause) const;

 private:
  using Kind = Hdf5Query::Kind;

  std::vector<std::string> ask(Kind kind, const char* name, const char* column = "",
                               Rows rows = kAll) const;

  std::string path_;
  ChildProcess library_;
};

}  // namespace arcbatt::io
