#pragma once

// For functions that mostly count bits, for which plain x86-64 has no instruction.
#if defined(__x86_64__) && !defined(__clang__)
// What it calls is inlined, so that it gets the same instructions. clang does not allow that.
#define ARCBATT_ALSO_AVX2 __attribute__((target_clones("avx2", "default"), flatten))
#elif defined(__x86_64__)
#define ARCBATT_ALSO_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ARCBATT_ALSO_AVX2
#endif
