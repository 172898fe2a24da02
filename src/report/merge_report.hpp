#pragma once

#include <string>
#include <vector>

#include "jobs/merge.hpp"

namespace arcbatt::report {

/// What `arcbatt merge` read and chose.
struct Merge {
  const io::TaskSet& set;
  const std::vector<jobs::MergeSource>& sources;
  const std::vector<jobs::MergedTask>& tasks;  ///< Parallel to the set's.
};

std::string merge_text(const Merge& merge);
std::string merge_json(const Merge& merge);

}  // namespace arcbatt::report
