#pragma once

#include <optional>
#include <span>

#include "jobs/state.hpp"

namespace arcbatt::jobs::journal {

/// A journal of version 1 as one of version 2, with any torn tail as it was. Nothing for a file of
/// any other kind. Throws `InputError`.
std::optional<Bytes> upgrade(std::span<const std::byte> file);

}  // namespace arcbatt::jobs::journal
