#include "io/hdf5/source.hpp"

#include <hdf5.h>

#include <algorithm>
#include <stdexcept>

#include "io/hdf5/access.hpp"

namespace arcbatt::io {
namespace {

/// No compression packs more than this into a byte, so a larger dataset has a damaged header.
constexpr std::uint64_t kMostCompression = 4096;

struct Owned {
  hid_t id;

  explicit Owned(hid_t owned) : id(owned) {}
  Owned(const Owned&) = delete;
  Owned& operator=(const Owned&) = delete;
  ~Owned() { H5Idec_ref(id); }
};

/// Takes over a string that the library allocated.
std::string adopted(char* text) {
  std::string own = text == nullptr ? "" : text;
  H5free_memory(text);
  return own;
}

std::string part_name(const char* dataset, const char* column) {
  if (column == nullptr) return std::string("the dataset ") + dataset;
  return std::string("the column ") + dataset + "." + column;
}

[[noreturn]] void refuse_part(const std::string& cause) { throw std::runtime_error(cause); }

/// `part` is what could not be read, if `status` is negative.
hid_t checked(hid_t status, const std::string& part) {
  if (status < 0) refuse_part(part + " is missing or damaged");
  return status;
}

template <class Item>
std::vector<std::string> packed(const std::vector<Item>& items) {
  std::vector<std::string> parts;
  parts.emplace_back(reinterpret_cast<const char*>(items.data()), items.size() * sizeof(Item));
  return parts;
}

std::vector<std::string> packed_flag(bool flag) { return packed<std::int8_t>({flag}); }

}  // namespace

std::vector<std::string> Hdf5Source::answer(const Hdf5Query& query, const char* name,
                                            const char* column) {
  using Kind = Hdf5Query::Kind;
  const Rows wanted = query.rows;
  switch (query.kind) {
    case Kind::kOpen:
      file_ = H5Fopen(name, H5F_ACC_RDONLY, hdf5_file_access());
      return packed_flag(file_ >= 0);
    case Kind::kHasAttribute: return packed_flag(H5Aexists(file_, name) > 0);
    case Kind::kTextAttribute: return {text_attribute(name)};
    case Kind::kNumberAttribute: return packed<double>({number_attribute(name)});
    case Kind::kHas: return packed_flag(has(name, column));
    case Kind::kRows: return packed<std::size_t>({rows(name)});
    case Kind::kIntegers: return packed(read<std::int64_t>(name, column, H5T_NATIVE_INT64, wanted));
    case Kind::kNumbers: return packed(read<double>(name, column, H5T_NATIVE_DOUBLE, wanted));
    case Kind::kTexts: return texts(name, column, wanted);
    case Kind::kColumns: return columns(name);
    case Kind::kBytes: return packed(read<std::int8_t>(name, nullptr, H5T_NATIVE_INT8, wanted));
    case Kind::kStrings: return strings(name, wanted);
  }
  return {};
}

std::string Hdf5Source::text_attribute(const char* name) const {
  const std::string part = std::string("the attribute ") + name;
  const Owned attribute(checked(H5Aopen(file_, name, H5P_DEFAULT), part));
  const Owned type(checked(H5Aget_type(attribute.id), part));
  const Owned space(checked(H5Aget_space(attribute.id), part));
  if (H5Tis_variable_str(type.id) <= 0 || H5Sget_simple_extent_npoints(space.id) != 1) {
    refuse_part(part + " is not a string");
  }
  char* text = nullptr;
  checked(H5Aread(attribute.id, type.id, static_cast<void*>(&text)), part);
  return adopted(text);
}

double Hdf5Source::number_attribute(const char* name) const {
  const std::string part = std::string("the attribute ") + name;
  const Owned attribute(checked(H5Aopen(file_, name, H5P_DEFAULT), part));
  const Owned space(checked(H5Aget_space(attribute.id), part));
  double number = 0;
  if (H5Sget_simple_extent_npoints(space.id) != 1 ||
      H5Aread(attribute.id, H5T_NATIVE_DOUBLE, &number) < 0) {
    refuse_part(part + " is not a number");
  }
  return number;
}

bool Hdf5Source::has(const char* name, const char* column) const {
  if (H5Lexists(file_, name, H5P_DEFAULT) <= 0) return false;
  if (column == nullptr) return true;
  const std::string part = part_name(name, nullptr);
  const Owned dataset(checked(H5Dopen2(file_, name, H5P_DEFAULT), part));
  const Owned type(checked(H5Dget_type(dataset.id), part));
  return H5Tget_member_index(type.id, column) >= 0;
}

std::size_t Hdf5Source::rows(const char* dataset) const {
  const std::string part = part_name(dataset, nullptr);
  const Owned data(checked(H5Dopen2(file_, dataset, H5P_DEFAULT), part));
  const Owned space(checked(H5Dget_space(data.id), part));
  const Owned type(checked(H5Dget_type(data.id), part));
  hsize_t file_size = 0;
  checked(H5Fget_filesize(file_, &file_size), part);
  const auto count =
      static_cast<std::size_t>(checked(H5Sget_simple_extent_npoints(space.id), part));
  const std::size_t row_size = std::max<std::size_t>(H5Tget_size(type.id), 1);
  if (H5Sget_simple_extent_ndims(space.id) != 1 ||
      count > file_size * kMostCompression / row_size) {
    checked(-1, part);
  }
  return count;
}

template <class Item>
std::vector<Item> Hdf5Source::read(const char* name, const char* column, Id type, Rows wanted,
                                   std::size_t width) const {
  const std::string part = part_name(name, column);
  const std::size_t all = rows(name);
  // The library would leave a member that the file lacks unread, and report success.
  if (column != nullptr && !has(name, column)) checked(-1, part);
  const hsize_t first = std::min(wanted.first, all);
  const hsize_t count = std::min<std::size_t>(wanted.count, all - first);
  std::vector<Item> items(count * width);
  if (count == 0) return items;
  const Owned row(checked(
      column == nullptr ? H5Tcopy(type) : H5Tcreate(H5T_COMPOUND, sizeof(Item) * width), part));
  if (column != nullptr) checked(H5Tinsert(row.id, column, 0, type), part);
  const Owned dataset(checked(H5Dopen2(file_, name, H5P_DEFAULT), part));
  const Owned memory(checked(H5Screate_simple(1, &count, nullptr), part));
  const Owned place(checked(H5Dget_space(dataset.id), part));
  checked(H5Sselect_hyperslab(place.id, H5S_SELECT_SET, &first, nullptr, &count, nullptr), part);
  checked(H5Dread(dataset.id, row.id, memory.id, place.id, H5P_DEFAULT,
                  static_cast<void*>(items.data())),
          part);
  return items;
}

std::vector<std::string> Hdf5Source::texts(const char* table, const char* column,
                                           Rows wanted) const {
  const std::string part = part_name(table, column);
  const Owned dataset(checked(H5Dopen2(file_, table, H5P_DEFAULT), part));
  const Owned row(checked(H5Dget_type(dataset.id), part));
  const Id member = checked(H5Tget_member_index(row.id, column), part);
  const Owned type(checked(H5Tget_member_type(row.id, static_cast<unsigned>(member)), part));
  if (H5Tget_class(type.id) != H5T_STRING || H5Tis_variable_str(type.id) != 0) {
    refuse_part(part + " is not text of a fixed length");
  }
  const std::size_t width = H5Tget_size(type.id);
  const std::vector<char> letters = read<char>(table, column, type.id, wanted, width);
  std::vector<std::string> values;
  for (auto at = letters.begin(); at != letters.end(); at += static_cast<std::ptrdiff_t>(width)) {
    values.emplace_back(at, std::find(at, at + static_cast<std::ptrdiff_t>(width), '\0'));
  }
  return values;
}

std::vector<std::string> Hdf5Source::columns(const char* name) const {
  const std::string part = part_name(name, nullptr);
  const Owned dataset(checked(H5Dopen2(file_, name, H5P_DEFAULT), part));
  const Owned row(checked(H5Dget_type(dataset.id), part));
  std::vector<std::string> names(checked(H5Tget_nmembers(row.id), part));
  for (unsigned n = 0; n < names.size(); ++n) {
    names[n] = H5Tget_member_class(row.id, n) == H5T_STRING ? "t" : "n";
    names[n] += adopted(H5Tget_member_name(row.id, n));
  }
  return names;
}

std::vector<std::string> Hdf5Source::strings(const char* name, Rows wanted) const {
  const std::string part = part_name(name, nullptr);
  const Owned dataset(checked(H5Dopen2(file_, name, H5P_DEFAULT), part));
  const Owned type(checked(H5Dget_type(dataset.id), part));
  if (H5Tis_variable_str(type.id) <= 0) refuse_part(part + " does not hold strings");
  std::vector<std::string> values;
  for (char* text : read<char*>(name, nullptr, type.id, wanted)) values.push_back(adopted(text));
  return values;
}

}  // namespace arcbatt::io
