#include "kernels/isa.hpp"

#include <array>

#ifdef __x86_64__
#include <cpuid.h>
#endif

namespace arcbatt::kernels {
namespace {

constexpr std::array kIsas{Isa::kPortable, Isa::kAvx2, Isa::kAvx512};

#ifdef __x86_64__
/// clang 14's `__builtin_cpu_supports` does not know it.
bool has_lzcnt() {
  std::array<unsigned, 4> words{};
  auto& [a, b, c, d] = words;
  return __get_cpuid(0x80000001, &a, &b, &c, &d) != 0 && (c & bit_LZCNT) != 0;
}
#endif

}  // namespace

std::string_view isa_name(Isa isa) {
  switch (isa) {
    case Isa::kAvx512: return "avx512";
    case Isa::kAvx2: return "avx2";
    case Isa::kPortable: break;
  }
  return "portable";
}

std::optional<Isa> isa_from_name(std::string_view name) {
  for (const Isa isa : kIsas) {
    if (isa_name(isa) == name) return isa;
  }
  return std::nullopt;
}

// These are the flags in kernels/CMakeLists.txt. The builtin also checks that the operating system
// saves the wide registers.
bool is_supported(Isa isa) {
#ifdef __x86_64__
  __builtin_cpu_init();
  static const bool avx2 = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi") &&
                           __builtin_cpu_supports("bmi2") && __builtin_cpu_supports("popcnt") &&
                           has_lzcnt();
  if (isa == Isa::kAvx2) return avx2;
  if (isa == Isa::kAvx512) {
    return avx2 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
           __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl");
  }
#endif
  return isa == Isa::kPortable;
}

std::vector<Isa> supported_isas() {
  std::vector<Isa> supported;
  for (const Isa isa : kIsas) {
    if (is_supported(isa)) supported.push_back(isa);
  }
  return supported;
}

Isa best_isa() { return supported_isas().back(); }

}  // namespace arcbatt::kernels
