#include "io/seal.hpp"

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

constexpr std::string_view kSealMark = "arcbatt xxh3 ";
constexpr std::streamoff kSealSize = kSealMark.size() + 16;

std::string seal_of(std::istream& file, std::streamoff size) {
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
  return std::string(kSealMark) + digits;
}

}  // namespace

bool append_seal(const std::string& path) {
  std::fstream file(path, std::ios::binary | std::ios::in | std::ios::out | std::ios::ate);
  const std::string seal = seal_of(file, file.tellg());
  file.seekp(0, std::ios::end) << seal;
  file.close();
  return !file.fail();
}

bool has_broken_seal(const std::string& path) {
  std::ifstream file(path, std::ios::binary);
  const std::streamoff size = file.seekg(-kSealSize, std::ios::end).tellg();
  std::string seal(kSealSize, '\0');
  file.read(seal.data(), kSealSize);
  return seal.starts_with(kSealMark) && seal != seal_of(file, size);
}

}  // namespace arcbatt::io
