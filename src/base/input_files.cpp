#include "base/input_files.hpp"

#include <rapidjson/encodedstream.h>
#include <rapidjson/memorystream.h>
#include <rapidjson/stringbuffer.h>
#include <sys/stat.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>
#include <filesystem>
#include <memory>
#include <set>

#include "base/input_error.hpp"
#include "base/text.hpp"

namespace arcbatt {
namespace {

namespace fs = std::filesystem;

struct FolderWalk {
  std::initializer_list<std::string_view> extensions;
  std::set<fs::path> visited;  ///< Links can lead in a circle.
  std::vector<std::string> files;

  void enter(const fs::path& folder) {
    if (!visited.insert(fs::canonical(folder)).second) return;
    std::vector<fs::path> folders;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
      const fs::path& path = entry.path();
      if (path.filename().native().starts_with('.')) continue;
      if (entry.is_directory()) {
        folders.push_back(path);
      } else if (std::count(extensions.begin(), extensions.end(),
                            lower_case(fs::path(without_gz(path)).extension()))) {
        files.push_back(path);
      }
    }
    std::sort(folders.begin(), folders.end());
    for (const fs::path& inner : folders) enter(inner);
  }
};

struct CloseFile {
  void operator()(gzFile file) const { gzclose(file); }
};

/// zlib passes a file that is not gzip through as it is.
std::string read_bytes(const std::string& path, SizeLimit limit) {
  const std::unique_ptr<gzFile_s, CloseFile> file(gzopen(path.c_str(), "rbe"));
  if (!file) throw InputError(path + ": " + std::strerror(errno));
  const auto check_size = [&](std::uint64_t size, bool is_expanded) {
    if (size <= limit.mebibytes << 20) return;
    throw InputError(path + (is_expanded ? ": once expanded, " : ": ") +
                     "larger than the limit of " + with_commas(limit.mebibytes) + " MiB for " +
                     std::string(limit.kind) + "; split it into several");
  };
  std::string bytes;
  // A pipe has no size, and gzip none to trust. Those are refused only once that much has come.
  if (struct stat status{}; stat(path.c_str(), &status) == 0 && S_ISREG(status.st_mode)) {
    check_size(status.st_size, false);
    bytes.reserve(status.st_size);
  }
  char block[1 << 16];
  for (std::size_t size = sizeof block; size == sizeof block;) {
    size = gzfread(block, 1, sizeof block, file.get());
    check_size(bytes.size() + size, gzdirect(file.get()) == 0);
    bytes.append(block, size);
  }
  int fault = Z_OK;
  const std::string message = gzerror(file.get(), &fault);  // "PATH: CAUSE".
  if (fault == Z_OK) return bytes;
  throw InputError(fault == Z_ERRNO ? message
                                    : message + ": the gzip file is damaged or cut short");
}

}  // namespace

std::vector<std::string> find_files(const std::string& path,
                                    std::initializer_list<std::string_view> extensions) {
  try {
    if (!fs::exists(path)) throw InputError(path + ": no such file or folder");
    if (!fs::is_directory(path)) return {path};
    FolderWalk walk{extensions, {}, {}};
    walk.enter(path);
    if (walk.files.empty()) {
      throw InputError(path + ": the folder holds no " + std::string(*extensions.begin()) +
                       " files");
    }
    std::sort(walk.files.begin(), walk.files.end());
    return std::move(walk.files);
  } catch (const fs::filesystem_error& error) {
    throw InputError((error.path1().empty() ? path : error.path1().string()) + ": " +
                     error.code().message());
  }
}

std::string without_gz(std::string path) {
  if (path.ends_with(".gz") || path.ends_with(".GZ")) path.resize(path.size() - 3);
  return path;
}

std::string stem_of(const std::string& path) { return fs::path(without_gz(path)).stem(); }

std::string folder_name_of(const std::string& path) {
  std::error_code unknown;
  return fs::absolute(path, unknown).lexically_normal().parent_path().filename();
}

std::string read_text(const std::string& path, SizeLimit limit) {
  std::string bytes = read_bytes(path, limit);
  rapidjson::MemoryStream memory(bytes.data(), bytes.size());
  rapidjson::AutoUTFInputStream<unsigned, rapidjson::MemoryStream> input(memory);
  if (input.GetType() == rapidjson::kUTF8) {
    bytes.erase(0, input.HasBOM() ? 3 : 0);
    return bytes;
  }
  using ToUtf8 = rapidjson::Transcoder<rapidjson::AutoUTF<unsigned>, rapidjson::UTF8<>>;
  rapidjson::StringBuffer text;
  bool valid = true;
  while (valid && input.Peek() != 0) valid = ToUtf8::Transcode(input, text);
  if (!valid || memory.Tell() < bytes.size()) {
    throw InputError(path + ": byte " + std::to_string(memory.Tell()) + ": not a text file");
  }
  return {text.GetString(), text.GetSize()};
}

}  // namespace arcbatt
