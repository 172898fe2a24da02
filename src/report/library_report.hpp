#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "jobs/library_audit.hpp"
#include "search/library/entry.hpp"

namespace arcbatt::report {

enum class Listing : std::uint8_t { kNone, kTasks, kPrograms };

/// What `arcbatt library` found or did.
struct LibraryReport {
  std::vector<search::Shelf> shelves;  ///< As they now are.
  Listing listing = Listing::kNone;
  std::optional<jobs::Audit> audit;
  bool was_written = false;
  std::size_t added = 0;  ///< Programs, by their text.
  std::size_t removed = 0;
};

std::string library_text(const LibraryReport& report);
std::string library_json(const LibraryReport& report);

}  // namespace arcbatt::report
