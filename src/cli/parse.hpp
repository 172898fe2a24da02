#pragma once

#include <string>

#include "cli/commands.hpp"

namespace arcbatt::cli {

/// Throws `arc::InputError` for a command line that is wrong.
Command parse(int argc, const char* const* argv, const std::string& version);

}  // namespace arcbatt::cli
