#pragma once

#include <string>

#include "explain/listing.hpp"

// A listing as text.
namespace arcbatt::explain {

/// As a function that returns `result`, which is a part of it, with nothing done for the eye.
std::string plain_text(const Listing& listing, const Term& result);

/// With a comment on each step, numbers by name, and tables as tables.
std::string readable_text(const Listing& listing);

/// What `term` is, on one line, with its named parts by their names.
std::string code_of(const Listing& listing, const Term& term);

}  // namespace arcbatt::explain
