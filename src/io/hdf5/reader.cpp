#include "io/hdf5/reader.hpp"

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <utility>

#include "base/input_error.hpp"
#include "io/hdf5/checksum.hpp"

namespace arcbatt::io {
namespace {

/// For one query: many times what reading the whole file takes.
int cpu_seconds_for(const std::string& path) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  return 2 + (error ? 0 : static_cast<int>(size >> 21));
}

template <class Item>
std::vector<Item> unpacked(const std::vector<std::string>& parts) {
  std::vector<Item> items(parts.at(0).size() / sizeof(Item));
  std::copy_n(parts[0].data(), items.size() * sizeof(Item), reinterpret_cast<char*>(items.data()));
  return items;
}

bool unpacked_flag(const std::vector<std::string>& parts) {
  return unpacked<std::int8_t>(parts).at(0) != 0;
}

/// A reply ends with the cause of its failure, which is empty if there is none.
ChildProcess::Message reply_to(const ChildProcess::Message& request, Hdf5Source& source) {
  try {
    ChildProcess::Message reply = source.answer(unpacked<Hdf5Query>(request)[0], request[1].c_str(),
                                                request[2].empty() ? nullptr : request[2].c_str());
    reply.emplace_back();
    return reply;
  } catch (const std::runtime_error& error) {
    return {error.what()};
  }
}

}  // namespace

Hdf5Reader::Hdf5Reader(std::string path)
    : path_(std::move(path)),
      library_([source = Hdf5Source()](
                   const auto& request) mutable { return reply_to(request, source); },
               cpu_seconds_for(path_)) {
  if (std::error_code error; std::filesystem::is_directory(path_, error)) fail("this is a folder");
  std::ifstream stream(path_, std::ios::binary);
  if (!stream) fail(std::strerror(errno));
  std::string signature(4, '\0');
  stream.read(signature.data(), std::ssize(signature));
  if (has_broken_checksum(path_)) {
    fail("the file is damaged: its checksum is wrong. `arcbatt journal` can write it again");
  }
  if (unpacked_flag(ask(Kind::kOpen, path_.c_str()))) return;
  fail(signature == "\x89HDF" ? "the HDF5 file is damaged or cut short"
                              : "not an HDF5 file; run, solve and evolve write one with -o");
}

void Hdf5Reader::fail(const std::string& cause) const { throw InputError(path_ + ": " + cause); }

std::vector<std::string> Hdf5Reader::ask(Kind kind, const char* name, const char* column,
                                         Rows rows) const {
  const Hdf5Query query{kind, rows};
  std::optional<ChildProcess::Message> reply = library_.ask(
      {std::string(reinterpret_cast<const char*>(&query), sizeof query), name, column});
  if (!reply || reply->empty()) {
    fail(std::string("the file is damaged: the HDF5 library crashed or hung on ") + name);
  }
  if (!reply->back().empty()) fail(reply->back());
  reply->pop_back();
  return std::move(*reply);
}

bool Hdf5Reader::has_attribute(const char* name) const {
  return unpacked_flag(ask(Kind::kHasAttribute, name));
}

std::string Hdf5Reader::text_attribute(const char* name) const {
  return ask(Kind::kTextAttribute, name).at(0);
}

double Hdf5Reader::number_attribute(const char* name) const {
  return unpacked<double>(ask(Kind::kNumberAttribute, name)).at(0);
}

bool Hdf5Reader::has(const char* dataset, const char* column) const {
  return unpacked_flag(ask(Kind::kHas, dataset, column));
}

std::size_t Hdf5Reader::rows(const char* dataset) const {
  return unpacked<std::size_t>(ask(Kind::kRows, dataset)).at(0);
}

std::vector<std::int64_t> Hdf5Reader::integers(const char* table, const char* column,
                                               Rows rows) const {
  return unpacked<std::int64_t>(ask(Kind::kIntegers, table, column, rows));
}

std::vector<double> Hdf5Reader::numbers(const char* table, const char* column, Rows rows) const {
  return unpacked<double>(ask(Kind::kNumbers, table, column, rows));
}

std::vector<std::string> Hdf5Reader::texts(const char* table, const char* column) const {
  return ask(Kind::kTexts, table, column);
}

std::vector<StoredColumn> Hdf5Reader::table(const char* name) const {
  std::vector<StoredColumn> columns;
  for (const std::string& marked : ask(Kind::kColumns, name)) {
    StoredColumn& column = columns.emplace_back();
    column.name = marked.substr(1);
    if (marked[0] == 't') {
      column.values = texts(name, column.name.c_str());
    } else {
      column.values = numbers(name, column.name.c_str());
    }
  }
  return columns;
}

std::vector<std::int8_t> Hdf5Reader::bytes(const char* name) const {
  return unpacked<std::int8_t>(ask(Kind::kBytes, name));
}

std::vector<std::string> Hdf5Reader::strings(const char* name) const {
  return ask(Kind::kStrings, name);
}

}  // namespace arcbatt::io
