#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

namespace arcbatt::kernels {

enum class Isa : std::uint8_t { kPortable, kAvx2, kAvx512 };

/// "portable", "avx2" or "avx512".
std::string_view isa_name(Isa isa);
std::optional<Isa> isa_from_name(std::string_view name);

/// Whether this CPU has every extension that the path is compiled with.
bool is_supported(Isa isa);
/// From the slowest to the fastest.
std::vector<Isa> supported_isas();
Isa best_isa();

}  // namespace arcbatt::kernels
