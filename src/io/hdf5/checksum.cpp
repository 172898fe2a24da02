#include "io/hdf5/checksum.hpp"

#define XXH_INLINE_ALL
#include <xxhash.h>

#include <algorithm>
#include <cinttypes>
#include <cstdio>
#include <fstream>
#include <string_view>
#include <vector>

namespace arcbatt::io {
namespace {

constexpr std::string_view kChecksumMark = "arcbatt xxh3 ";
constexpr std::streamoff kChecksumSize = kChecksumMark.size() + 16;

std::string checksum_of(std::istream& file, std::streamoff size) {
  XXH3_state_t state;
  XXH3_64bits_reset(&state);
  std::vector<char> block(1 << 16);
  file.seekg(0);
  for (; size > 0 && file.read(block.data(), std::min(size, std::ssize(block)));
       size -= file.gcount()) {
    XXH3_64bits_update(&state, block.data(), file.gcount());
  }
  char digits[17];
  std::snprintf(digits, sizeof digits, "%016" PRIx64, XXH3_64bits_digest(&state));
  return std::string(kChecksumMark) + digits;
}

}  // namespace

bool append_checksum(const std::string& path) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out | std::ios::ate);
  const std::string checksum = checksum_of(file, file.tellg());
  file.seekp(0, std::ios::end) << checksum;
  file.close();
  return !file.fail();
}

bool has_broken_checksum(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::streamoff size = file.seekg(-kChecksumSize, std::ios::end).tellg();
  std::string checksum(kChecksumSize, '\0');
  file.read(checksum.data(), kChecksumSize);
  return checksum.starts_with(kChecksumMark) && checksum != checksum_of(file, size);
}

}  // namespace arcbatt::io
