#pragma once

#include <string>
#include <vector>

namespace arcbatt::io {

/// A key of a config file.
struct Setting {
  std::vector<std::string> section;  ///< Empty above all sections.
  std::string name;
  std::vector<std::string> values;  ///< As a command line would have them.
};

/// The keys of a TOML text, in order of name. Throws an `InputError` that names `path`.
std::vector<Setting> read_settings(const std::string& path, std::string text);

}  // namespace arcbatt::io
