#include "io/hdf5/file.hpp"

#include <hdf5.h>

#include <algorithm>
#include <cerrno>
#include <utility>

#include "io/hdf5/access.hpp"
#include "io/hdf5/checksum.hpp"

namespace arcbatt::io {
namespace {

/// Rows go out in blocks of about this size, which stay in the cache.
constexpr std::size_t kBlockBytes = 1 << 18;
constexpr std::size_t kConversionBytes = 1 << 14;

}  // namespace

/// Owns an identifier of any kind.
class Hdf5File::Handle {
 public:
  explicit Handle(hid_t id) : id_(id) {}
  Handle(Handle&& other) noexcept : id_(std::exchange(other.id_, -1)) {}
  ~Handle() {
    if (id_ >= 0) H5Idec_ref(id_);
  }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

void Hdf5Table::add_text(std::string name, const std::function<std::string(std::size_t)>& get) {
  std::size_t width = 1;
  for (std::size_t row = 0; row < rows_; ++row) width = std::max(width, get(row).size());
  columns_.push_back(
      {std::move(name), Kind::kText, width, [get, width](std::size_t row, char* field) {
         const std::size_t size = get(row).copy(field, width);
         std::fill(field + size, field + width, '\0');
       }});
}

Hdf5File::Hdf5File(const OutputFile& output) : output_(output) {
  const Handle access(checked(hdf5_file_access()));
  // With no buffer for raw data, a full disk shows in the write, whose status is checked.
  checked(H5Pset_sieve_buf_size(access, 0));
  errno = 0;
  file_ = checked(H5Fcreate(output_.draft().c_str(), H5F_ACC_TRUNC, H5P_DEFAULT, access));
}

Hdf5File::~Hdf5File() {
  if (file_ >= 0) H5Fclose(file_);
}

void Hdf5File::close() {
  checked(H5Fclose(std::exchange(file_, -1)));
  checked(append_checksum(output_.draft()) ? 0 : -1);
}

Hdf5File::Id Hdf5File::checked(Id status) const {
  if (status < 0) output_.fail(errno != 0 ? std::strerror(errno) : "the HDF5 library failed");
  return status;
}

Hdf5File::Handle Hdf5File::text_type(std::size_t size) const {
  Handle type(checked(H5Tcopy(H5T_C_S1)));
  checked(H5Tset_size(type, size));
  checked(H5Tset_cset(type, H5T_CSET_UTF8));
  if (size != H5T_VARIABLE) checked(H5Tset_strpad(type, H5T_STR_NULLPAD));
  return type;
}

Hdf5File::Handle Hdf5File::type_of(const Hdf5Table::Column& column) const {
  using Kind = Hdf5Table::Kind;
  if (column.kind == Kind::kText) return text_type(column.size);
  if (column.kind == Kind::kFloat) {
    return Handle(checked(H5Tcopy(column.size == 4 ? H5T_NATIVE_FLOAT : H5T_NATIVE_DOUBLE)));
  }
  Handle type(
      checked(H5Tcopy(column.kind == Kind::kSigned ? H5T_NATIVE_INT64 : H5T_NATIVE_UINT64)));
  checked(H5Tset_size(type, column.size));
  return type;
}

Hdf5File::Handle Hdf5File::create_dataset(const char* name, Id type, std::size_t size) const {
  const hsize_t extent = size;
  const Handle space(checked(H5Screate_simple(1, &extent, nullptr)));
  return Handle(
      checked(H5Dcreate2(file_, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)));
}

void Hdf5File::write_rows(Id dataset, Id type, std::size_t first, std::size_t count,
                          const void* data) const {
  if (count == 0) return;
  const hsize_t start = first;
  const hsize_t extent = count;
  const Handle memory(checked(H5Screate_simple(1, &extent, nullptr)));
  const Handle place(checked(H5Dget_space(dataset)));
  checked(H5Sselect_hyperslab(place, H5S_SELECT_SET, &start, nullptr, &extent, nullptr));
  // Strings go through two buffers that the library clears first, of 1 MiB each by default.
  const Handle transfer(checked(H5Pcreate(H5P_DATASET_XFER)));
  checked(H5Pset_buffer(transfer, kConversionBytes, nullptr, nullptr));
  checked(H5Dwrite(dataset, type, memory, place, transfer, data));
}

void Hdf5File::write_attribute(const char* name, Id type, const void* value) const {
  const Handle space(checked(H5Screate(H5S_SCALAR)));
  const Handle attribute(checked(H5Acreate2(file_, name, type, space, H5P_DEFAULT, H5P_DEFAULT)));
  checked(H5Awrite(attribute, type, value));
}

void Hdf5File::attribute(const char* name, const std::string& value) {
  // Variable length, as a fixed attribute ends at 64 KB and a command with many paths does not.
  const char* text = value.c_str();
  write_attribute(name, text_type(H5T_VARIABLE), static_cast<const void*>(&text));
}

void Hdf5File::attribute(const char* name, std::uint64_t value) {
  write_attribute(name, H5T_NATIVE_UINT64, &value);
}

void Hdf5File::attribute(const char* name, double value) {
  write_attribute(name, H5T_NATIVE_DOUBLE, &value);
}

void Hdf5File::table(const char* name, const Hdf5Table& table) {
  std::size_t row_size = 0;
  for (const Hdf5Table::Column& column : table.columns()) row_size += column.size;
  const Handle type(checked(H5Tcreate(H5T_COMPOUND, row_size)));
  std::size_t offset = 0;
  for (const Hdf5Table::Column& column : table.columns()) {
    checked(H5Tinsert(type, column.name.c_str(), offset, type_of(column)));
    offset += column.size;
  }

  const Handle dataset = create_dataset(name, type, table.rows());
  const std::size_t block_rows = std::min(table.rows(), kBlockBytes / row_size + 1);
  std::vector<char> block(block_rows * row_size);
  for (std::size_t first = 0; first < table.rows(); first += block_rows) {
    const std::size_t count = std::min(block_rows, table.rows() - first);
    char* field = block.data();
    for (std::size_t row = first; row < first + count; ++row) {
      for (const Hdf5Table::Column& column : table.columns()) {
        column.fill(row, field);
        field += column.size;
      }
    }
    write_rows(dataset, type, first, count, block.data());
  }
}

void Hdf5File::bytes(const char* name, std::span<const std::int8_t> values) {
  const hid_t type = H5T_NATIVE_INT8;
  write_rows(create_dataset(name, type, values.size()), type, 0, values.size(), values.data());
}

void Hdf5File::strings(const char* name, std::span<const char* const> values) {
  const Handle type = text_type(H5T_VARIABLE);
  write_rows(create_dataset(name, type, values.size()), type, 0, values.size(),
             static_cast<const void*>(values.data()));
}

}  // namespace arcbatt::io
