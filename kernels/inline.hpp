#pragma once

// Code in kernels/ is compiled several times with different instruction sets. Of the copies of an
// ordinary inline function the linker keeps any one, perhaps one that this CPU cannot run. So what
// such code calls is either a template on the lanes or ARCBATT_INLINE, and never from the standard
// library. The test `Symbols` holds the AVX files to this.

#ifdef __CUDACC__
// On a card everything is inlined. One real call that took the tape machine's state would keep that
// state in local memory for the whole kernel.
#define ARCBATT_INLINE __host__ __device__ __forceinline__
#define ARCBATT_ROUTINE ARCBATT_INLINE
#define ARCBATT_OUTLINE ARCBATT_INLINE
#define ARCBATT_APART __host__ __device__ __noinline__
#define ARCBATT_ROLLED
#else
/// For templates on the lanes, which the compiler inlines as it sees fit.
#define ARCBATT_ROUTINE inline
/// For small functions, and for all that are not templates on the lanes.
#define ARCBATT_INLINE [[gnu::always_inline]] inline
/// For large templates on the lanes with several callers.
#define ARCBATT_OUTLINE [[gnu::noinline]]
/// The same, but not inlined on a card either. Inlined, the search's operations would take minutes
/// to compile.
#define ARCBATT_APART [[gnu::noinline]]
/// Before a loop that is not worth unrolling.
#define ARCBATT_ROLLED _Pragma("GCC unroll 1")
#endif
