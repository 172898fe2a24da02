#pragma once

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "lang/language.hpp"

namespace arcbatt::engine {

/// A call that was recorded in Python.
struct RecordedCase {
  std::string expression;
  std::string value;  ///< Or "error".
  lang::Language language;
};

/// Empty without ../shared.
inline std::vector<RecordedCase> recorded_cases() {
  std::vector<RecordedCase> cases;
  for (const std::string name : {"traced", "generated", "dialect"}) {
    std::ifstream file(std::filesystem::path(ARCBATT_SHARED_DIR) / "conformance" / (name + ".tsv"));
    for (std::string line; std::getline(file, line);) {
      const std::size_t tab = line.find('\t');
      cases.push_back({line.substr(0, tab), line.substr(tab + 1),
                       name == "dialect" ? lang::Language::kDialect : lang::Language::kArcDsl});
    }
  }
  return cases;
}

}  // namespace arcbatt::engine
