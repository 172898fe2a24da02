#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <functional>
#include <span>
#include <string>
#include <type_traits>
#include <vector>

#include "base/output_file.hpp"

namespace arcbatt::io {

/// A table, described by how to get each column's value from a row number. Rows are asked for in
/// ascending order, a block at a time, so that a large table is never held whole.
class Hdf5Table {
 public:
  enum class Kind : std::uint8_t { kSigned, kUnsigned, kFloat, kText };
  struct Column {
    std::string name;
    Kind kind = Kind::kSigned;
    std::size_t size = 0;
    std::function<void(std::size_t row, char* field)> fill;
  };

  explicit Hdf5Table(std::size_t rows) : rows_(rows) {}

  /// The column has the type that `get` returns. Text is as wide as its longest value: pandas
  /// cannot read strings of variable length.
  template <class Get>
  Hdf5Table& column(std::string name, Get get) {
    using Value = std::decay_t<decltype(get(std::size_t{}))>;
    if constexpr (std::is_arithmetic_v<Value>) {
      const Kind kind = std::is_floating_point_v<Value> ? Kind::kFloat
                        : std::is_signed_v<Value>       ? Kind::kSigned
                                                        : Kind::kUnsigned;
      columns_.push_back(
          {std::move(name), kind, sizeof(Value), [get](std::size_t row, char* field) {
             const Value value = get(row);
             std::memcpy(field, &value, sizeof value);
           }});
    } else {
      add_text(std::move(name), get);
    }
    return *this;
  }

  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] const std::vector<Column>& columns() const { return columns_; }

 private:
  void add_text(std::string name, const std::function<std::string(std::size_t)>& get);

  std::size_t rows_;
  std::vector<Column> columns_;
};

/// An HDF5 file in a draft, which its owner commits after `close`. Faults are `InputError`s.
class Hdf5File {
 public:
  explicit Hdf5File(const OutputFile& output);
  ~Hdf5File();
  Hdf5File(const Hdf5File&) = delete;
  Hdf5File& operator=(const Hdf5File&) = delete;

  void attribute(const char* name, const std::string& value);
  void attribute(const char* name, std::uint64_t value);
  void attribute(const char* name, double value);

  void table(const char* name, const Hdf5Table& table);
  void bytes(const char* name, std::span<const std::int8_t> values);
  /// Of variable length, so that one long string costs the others nothing.
  void strings(const char* name, std::span<const char* const> values);

  void close();

 private:
  class Handle;
  using Id = std::int64_t;

  Id checked(Id status) const;
  [[nodiscard]] Handle type_of(const Hdf5Table::Column& column) const;
  [[nodiscard]] Handle text_type(std::size_t size) const;
  [[nodiscard]] Handle create_dataset(const char* name, Id type, std::size_t size) const;
  void write_rows(Id dataset, Id type, std::size_t first, std::size_t count,
                  const void* data) const;
  void write_attribute(const char* name, Id type, const void* value) const;

  const OutputFile& output_;
  Id file_ = -1;
};

}  // namespace arcbatt::io
