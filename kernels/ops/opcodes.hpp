#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace arcbatt::kernels::board {

/// Of the board definition with this name, if there is one.
std::optional<std::uint8_t> opcode_of(std::string_view name);

}  // namespace arcbatt::kernels::board
