#pragma once

#include <cstdint>
#include <string>

#include "io/json/writer.hpp"
#include "search/library/entry.hpp"

// The text of a library's files. Released versions must open for ever, and any new key needs a new
// version, as an older program would drop it. Faults are `InputError`s that start with `path`.
namespace arcbatt::io {

constexpr std::uint32_t kLibraryVersion = 1;

/// Of the file that marks a folder as a library.
std::string marker_text();
void check_marker(const std::string& path, const std::string& text);

std::string shelf_text(const search::Shelf& shelf);
search::Shelf parse_shelf(const std::string& path, const std::string& text);

/// Adds the entry's keys to an open object.
void add_entry_keys(JsonWriter& json, const search::Entry& entry);

/// 16 hexadecimal digits.
std::string hash_text(std::uint64_t hash);

}  // namespace arcbatt::io
