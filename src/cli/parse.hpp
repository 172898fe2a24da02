#pragma once

#include <string>

#include "cli/commands.hpp"
#include "cli/config.hpp"

namespace arcbatt::cli {

/// Throws `InputError` for a command line that is wrong.
Command parse(int argc, const char* const* argv, const ReadText& read_config);

}  // namespace arcbatt::cli
