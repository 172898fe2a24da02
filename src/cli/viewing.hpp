#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "engine/options.hpp"
#include "io/task_set.hpp"

// The arguments of the commands that only look.
namespace arcbatt::cli {

struct ShowArguments {
  enum class Colour : std::uint8_t { kAuto, kAlways, kNever };

  io::TaskSources tasks;
  io::Selection selection;
  std::string answers;
  std::vector<std::string> solvers;
  std::vector<std::string> names;
  std::vector<std::size_t> demos;
  std::vector<std::size_t> tests;
  bool trace = false;
  Colour colour = Colour::kAuto;
  std::size_t columns = 0;  ///< 0 for the terminal's.
  engine::Options options;
  bool json = false;
};

struct ReportArguments {
  std::vector<std::string> runs;
  std::string output;
  bool json = false;
};

struct ScoreArguments {
  std::string submission;
  io::TaskSources tasks;
  io::Selection selection;
  bool json = false;
};

struct MergeArguments {
  std::vector<std::string> files;
  std::vector<double> weights;  ///< None, or one for each file.
  io::TaskSources tasks;
  std::string output;
  bool json = false;
};

struct PrimitivesArguments {
  std::vector<std::string> names;
  std::vector<std::string> groups;
  bool markdown = false;
  bool json = false;
};

}  // namespace arcbatt::cli
