#include "kernels/ops/opcodes.hpp"

#include <map>

#include "kernels/ops/operations.hpp"

namespace arcbatt::kernels::board {

std::optional<std::uint8_t> opcode_of(std::string_view name) {
  static const std::map<std::string_view, Opcode> opcodes = {
#define X(operation) {#operation, Opcode::operation},
      ARCBATT_BOARD_OPERATIONS(X)
#undef X
  };
  const auto found = opcodes.find(name);
  if (found == opcodes.end()) return std::nullopt;
  return static_cast<std::uint8_t>(found->second);
}

}  // namespace arcbatt::kernels::board
