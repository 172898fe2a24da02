#pragma once

// For functions that mostly count bits, for which plain x86-64 has no instruction.
#ifdef __x86_64__
#define ARCBATT_ALSO_AVX2 __attribute__((target_clones("avx2", "default")))
#else
#define ARCBATT_ALSO_AVX2
#endif
