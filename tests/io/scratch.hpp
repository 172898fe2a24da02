#pragma once

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/input_error.hpp"

namespace arcbatt::io {

/// A temporary folder.
class Scratch {
 public:
  Scratch() : root_(std::filesystem::temp_directory_path() / "arcbatt-XXXXXX") {
    if (mkdtemp(root_.data()) == nullptr) throw std::runtime_error("cannot create " + root_);
  }
  ~Scratch() { std::filesystem::remove_all(root_); }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;

  [[nodiscard]] std::string path(const std::string& name = "") const { return root_ + "/" + name; }

  /// Returns the file's path.
  [[nodiscard]] std::string write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    std::ofstream(path(name), std::ios::binary) << bytes;
    return path(name);
  }

  void write_all(const std::vector<std::pair<std::string, std::string>>& files) const {
    for (const auto& [name, bytes] : files) (void)write(name, bytes);
  }

 private:
  std::string root_;
};

/// The message of the `InputError` that `step` throws, or "no error".
template <class Step>
std::string error_of(const Step& step) {
  try {
    step();
  } catch (const InputError& error) {
    return error.what();
  }
  return "no error";
}

}  // namespace arcbatt::io
