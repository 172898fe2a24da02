#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

namespace arcbatt::io {

/// A question about a dataset or an attribute, but for its name and its column's.
struct Hdf5Query {
  // As wide as the rows, so that a query has no padding to send.
  enum class Kind : std::size_t {
    kOpen,
    kHasAttribute,
    kTextAttribute,
    kNumberAttribute,
    kHas,
    kRows,
    kIntegers,
    kNumbers,
    kTexts,
    kColumns,
    kBytes,
    kStrings
  };
  struct Rows {
    std::size_t first;
    std::size_t count;
  };

  Kind kind;
  Rows rows;
};

/// The calls into the library that read a file. A damaged one can make them crash or never end, so
/// they are for `Hdf5Reader`'s child process alone. Faults are exceptions that name the part.
class Hdf5Source {
 public:
  /// Texts come one to a string, and numbers as the bytes of one. `kColumns` gives each name after
  /// a `t` for text or an `n`. `column` may be null.
  std::vector<std::string> answer(const Hdf5Query& query, const char* name, const char* column);

 private:
  using Id = std::int64_t;
  using Rows = Hdf5Query::Rows;

  [[nodiscard]] std::string text_attribute(const char* name) const;
  [[nodiscard]] double number_attribute(const char* name) const;
  [[nodiscard]] bool has(const char* name, const char* column) const;
  [[nodiscard]] std::size_t rows(const char* dataset) const;
  [[nodiscard]] std::vector<std::string> texts(const char* table, const char* column,
                                               Rows wanted) const;
  [[nodiscard]] std::vector<std::string> columns(const char* name) const;
  [[nodiscard]] std::vector<std::string> strings(const char* name, Rows wanted) const;
  /// Reads `width` items for each row, of a dataset or, unless that is null, of its `column`.
  template <class Item>
  std::vector<Item> read(const char* name, const char* column, Id type, Rows wanted,
                         std::size_t width = 1) const;

  Id file_ = -1;
};

}  // namespace arcbatt::io
