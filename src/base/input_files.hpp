#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

// Finding and reading throw `InputError`.
namespace arcbatt {

/// `path` itself, unless it is a folder: then the files at any depth in it with one of the
/// lower-case `extensions`, in any case and perhaps with `.gz` after it, sorted by path. Hidden
/// files and folders are left out.
std::vector<std::string> find_files(const std::string& path,
                                    std::initializer_list<std::string_view> extensions);

std::string without_gz(std::string path);

/// `a` for `x/a.json` and for `x/a.json.gz`.
std::string stem_of(const std::string& path);

/// `x` for `x/a.json`, and for `a.json` in the working folder `x`.
std::string folder_name_of(const std::string& path);

/// How large a kind of file may be, once it is expanded.
struct SizeLimit {
  std::uint64_t mebibytes = 2048;
  std::string_view kind = "an input file";
};
/// Compiling takes about thirty times the room of the text.
constexpr SizeLimit kSolverFileLimit{128, "a solver file"};
constexpr SizeLimit kConfigFileLimit{1, "a config file"};

/// A file or a pipe, gzipped or not, of any Unicode encoding, as UTF-8 without a byte-order mark.
std::string read_text(const std::string& path, SizeLimit limit = {});

}  // namespace arcbatt
