#include "base/printable.hpp"

#include <rapidjson/encodings.h>
#include <rapidjson/memorystream.h>

#include <cstdio>

namespace arcbatt {
namespace {

bool is_obeyed(unsigned code) {
  return code < 0x20 || (code >= 0x7f && code <= 0x9f) || code == 0x61c || code == 0x200e ||
         code == 0x200f || (code >= 0x2028 && code <= 0x202e) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::string printable(std::string_view text, std::string_view kept) {
  std::string safe;
  while (!text.empty()) {
    rapidjson::MemoryStream stream(text.data(), text.size());
    unsigned code = 0;
    const bool is_valid = rapidjson::UTF8<>::Decode(stream, &code);
    const std::size_t size = is_valid ? stream.Tell() : 1;
    if ((is_valid && !is_obeyed(code)) || kept.find(text[0]) != std::string_view::npos) {
      safe += text.substr(0, size);
    } else {
      char escape[16];
      if (!is_valid) code = static_cast<unsigned char>(text[0]);
      std::snprintf(escape, sizeof escape, code < 0x20 ? "\\x%02x" : "\\u%04x", code);
      safe += escape;
    }
    text.remove_prefix(size);
  }
  return safe;
}

}  // namespace arcbatt
