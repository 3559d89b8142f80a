// All that the kernels ask of the hardware, and all inline PTX. tests/emulator/driver/ptx.h is this header for the host.
// Shared memory is named by 32-bit addresses, and global memory is reached through these functions only.

#ifndef BLI_PTX_CUH
#define BLI_PTX_CUH

#include <stdint.h>

#define DEVICE __device__ __forceinline__

#define JOIN_EXPANDED(a, b, c) a##b##c
#define JOIN(a, b, c) JOIN_EXPANDED(a, b, c)

// Exports `Type::run` as name_smNN, and beside it the shape that the host launches it with.
#define EXPORT_KERNEL(name, Type)                                                         \
    extern "C" {                                                                          \
    __device__ Shape JOIN(name##_sm, KERNEL_PATH, _shape) = SHAPE_OF(Type);               \
    __global__ void __launch_bounds__(Type::THREADS, Type::RESIDENT_BLOCKS)               \
        JOIN(name##_sm, KERNEL_PATH, )(const __grid_constant__ Type kernel) { kernel.run(); } \
    }

template <int N> struct alignas(4 * N) Words { uint32_t at[N]; };
struct alignas(64) TensorMap { uint64_t opaque[16]; };

// ---- Threads

DEVICE uint32_t thread_index() { return threadIdx.x; }
DEVICE uint32_t block_index() { return blockIdx.x; }
DEVICE uint32_t block_count() { return gridDim.x; }
DEVICE void sync_block() { __syncthreads(); }
DEVICE void sync_warp() { __syncwarp(); }
DEVICE uint32_t lanes_where(bool vote) { return __ballot_sync(~0u, vote); }
DEVICE float shuffle_xor(float value, int mask) { return __shfl_xor_sync(~0u, value, mask); }
DEVICE uint32_t from_lane(uint32_t value, uint32_t lane) { return __shfl_sync(~0u, value, lane); }

// ---- Numbers

DEVICE float as_float(uint32_t bits) { return __uint_as_float(bits); }
DEVICE uint32_t as_bits(float value) { return __float_as_uint(value); }
DEVICE int count_ones(uint32_t bits) { return __popc(bits); }
// -1 if there is none.
DEVICE int lowest_one(uint32_t bits) { return __ffs(bits) - 1; }
DEVICE uint32_t low_halves(uint32_t first, uint32_t second) { return __byte_perm(first, second, 0x5410); }
DEVICE uint32_t high_halves(uint32_t first, uint32_t second) { return __byte_perm(first, second, 0x7632); }

DEVICE float fast_exp2(float x) {
    asm("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

DEVICE float fast_reciprocal(float x) {
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}

DEVICE uint32_t pack_halves(float low, float high) {
    uint32_t word;
#if KERNEL_PATH >= 80
    asm("cvt.rn.f16x2.f32 %0, %2, %1;" : "=r"(word) : "f"(low), "f"(high));
#else
    asm("{ .reg .f16 low, high; cvt.rn.f16.f32 low, %1; cvt.rn.f16.f32 high, %2; mov.b32 %0, {low, high}; }"
        : "=r"(word)
        : "f"(low), "f"(high));
#endif
    return word;
}

DEVICE void unpack_halves(uint32_t word, float &low, float &high) {
    asm("{ .reg .f16 low, high; mov.b32 {low, high}, %2; cvt.f32.f16 %0, low; cvt.f32.f16 %1, high; }"
        : "=f"(low), "=f"(high)
        : "r"(word));
}

// ---- Global memory

template <class T> DEVICE T load(const T *from) { return *from; }
template <class T> DEVICE void store(T *to, T value) { *to = value; }
// Sees what other blocks have written.
template <class T> DEVICE T load_fresh(const T *from) { return *static_cast<const volatile T *>(from); }

// For memory that this launch does not write, so that the compiler may move the load ahead of stores.
template <int N> DEVICE Words<N> load_read_only(const void *from) {
    static_assert(N == 2 || N == 4);
    if constexpr (N == 2) {
        uint2 words = __ldg(static_cast<const uint2 *>(from));
        return {{words.x, words.y}};
    } else {
        uint4 words = __ldg(static_cast<const uint4 *>(from));
        return {{words.x, words.y, words.z, words.w}};
    }
}

DEVICE uint32_t atomic_add(uint32_t *at, uint32_t value) { return atomicAdd(at, value); }
DEVICE uint32_t atomic_max(uint32_t *at, uint32_t value) { return atomicMax(at, value); }
DEVICE uint64_t atomic_max(uint64_t *at, uint64_t value) {
    return atomicMax(reinterpret_cast<unsigned long long *>(at), value);
}

// ---- Shared memory

DEVICE uint32_t shared_base() {
    extern __shared__ __align__(128) unsigned char dynamic_shared[];
    return __cvta_generic_to_shared(dynamic_shared);
}

template <class T> DEVICE T &shared(uint32_t address) { return *static_cast<T *>(__cvta_shared_to_generic(address)); }
DEVICE uint32_t atomic_add_shared(uint32_t address, uint32_t value) {
    return atomicAdd(&shared<uint32_t>(address), value);
}

// Four 8×8 matrices of halves. Lane l names row l % 8 of matrix l / 8.
DEVICE Words<4> load_matrices(uint32_t row) {
    Words<4> out;
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(out.at[0]), "=r"(out.at[1]), "=r"(out.at[2]), "=r"(out.at[3])
                 : "r"(row)
                 : "memory");
    return out;
}

// ---- Tensor cores, by the warp

#if KERNEL_PATH < 80

DEVICE void mma_16x8x8(float (&sums)[4], uint32_t a0, uint32_t a1, uint32_t b) {
    asm volatile("mma.sync.aligned.m16n8k8.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a0), "r"(a1), "r"(b));
}

DEVICE void mma_int8_8x8x16(uint32_t &first, uint32_t &second, uint32_t a, uint32_t b) {
    asm volatile("mma.sync.aligned.m8n8k16.row.col.s32.s8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+r"(first), "+r"(second)
                 : "r"(a), "r"(b));
}

#else

DEVICE void mma_16x8x16(float (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) {
    asm volatile("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
                 : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b0), "r"(b1));
}

DEVICE void mma_int8_16x8x32(uint32_t (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) {
    asm volatile("mma.sync.aligned.m16n8k32.row.col.s32.s8.s8.s32 "
                 "{%0, %1, %2, %3}, {%4, %5, %6, %7}, {%8, %9}, {%0, %1, %2, %3};"
                 : "+r"(sums[0]), "+r"(sums[1]), "+r"(sums[2]), "+r"(sums[3])
                 : "r"(a.at[0]), "r"(a.at[1]), "r"(a.at[2]), "r"(a.at[3]), "r"(b0), "r"(b1));
}

// Sixteen bytes, or sixteen zeros without reading `from`.
DEVICE void copy_async(uint32_t to, const void *from, bool present) {
    asm volatile("cp.async.cg.shared.global.L2::128B [%0], [%1], 16, %2;"
                 :
                 : "r"(to), "l"(__cvta_generic_to_global(from)), "r"(present ? 16 : 0)
                 : "memory");
}

DEVICE void commit_copies() { asm volatile("cp.async.commit_group;" ::: "memory"); }
template <int PENDING> DEVICE void wait_for_copies() {
    asm volatile("cp.async.wait_group %0;" ::"n"(PENDING) : "memory");
}

#endif

// ---- Hopper: barriers in shared memory, the tensor copy engine, and tensor cores by the warpgroup

#if KERNEL_PATH >= 90

DEVICE void barrier_init(uint32_t barrier, uint32_t arrivals) {
    asm volatile("mbarrier.init.shared::cta.b64 [%0], %1;" ::"r"(barrier), "r"(arrivals) : "memory");
}

// Makes initialised barriers visible to the copy engine.
DEVICE void publish_barriers() {
    asm volatile("fence.mbarrier_init.release.cluster; fence.proxy.async.shared::cta;" ::: "memory");
}

DEVICE void barrier_arrive(uint32_t barrier) {
    asm volatile("mbarrier.arrive.shared::cta.b64 _, [%0];" ::"r"(barrier) : "memory");
}

DEVICE void barrier_arrive_expecting(uint32_t barrier, uint32_t bytes) {
    asm volatile("mbarrier.arrive.expect_tx.shared::cta.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes) : "memory");
}

// Returns once the phase in progress has a parity other than `parity`.
DEVICE void barrier_wait(uint32_t barrier, uint32_t parity) {
    asm volatile("{ .reg .pred done; RETRY: mbarrier.try_wait.parity.shared::cta.b64 done, [%0], %1; "
                 "@!done bra RETRY; }"
                 :
                 : "r"(barrier), "r"(parity)
                 : "memory");
}

// One box of the map, with zeros outside the tensor. All its bytes count towards the barrier.
DEVICE void copy_box(uint32_t to, const TensorMap *map, uint32_t column, uint32_t row, uint32_t barrier) {
    asm volatile("cp.async.bulk.tensor.2d.shared::cluster.global.mbarrier::complete_tx::bytes "
                 "[%0], [%1, {%2, %3}], [%4];"
                 :
                 : "r"(to), "l"(map), "r"(column), "r"(row), "r"(barrier)
                 : "memory");
}

template <int COUNT> DEVICE void shrink_registers() {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 %0;" ::"n"(COUNT));
}

template <int COUNT> DEVICE void grow_registers() { asm volatile("setmaxnreg.inc.sync.aligned.u32 %0;" ::"n"(COUNT)); }

DEVICE void wgmma_fence() { asm volatile("wgmma.fence.sync.aligned;" ::: "memory"); }
DEVICE void wgmma_commit() { asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory"); }
template <int PENDING> DEVICE void wgmma_wait() {
    asm volatile("wgmma.wait_group.sync.aligned %0;" ::"n"(PENDING) : "memory");
}

// Keeps the compiler from moving a use of an accumulator across the fences and waits.
DEVICE void pin_register(float &value) { asm volatile("" : "+f"(value)::"memory"); }
DEVICE void pin_register(uint32_t &value) { asm volatile("" : "+r"(value)::"memory"); }

#define SUMS_OF_8_COLUMNS(c, n) c(sums[n][0]), c(sums[n][1]), c(sums[n][2]), c(sums[n][3])
#define SUMS_OF_16_COLUMNS(c, n) SUMS_OF_8_COLUMNS(c, n), SUMS_OF_8_COLUMNS(c, n + 1)
#define SUMS_OF_32_COLUMNS(c, n) SUMS_OF_16_COLUMNS(c, n), SUMS_OF_16_COLUMNS(c, n + 2)
#define SUMS_OF_64_COLUMNS(c, n) SUMS_OF_32_COLUMNS(c, n), SUMS_OF_32_COLUMNS(c, n + 4)

#define FIRST_32_OPERANDS                                                    \
    "%0, %1, %2, %3, %4, %5, %6, %7, %8, %9, %10, %11, %12, %13, %14, %15, " \
    "%16, %17, %18, %19, %20, %21, %22, %23, %24, %25, %26, %27, %28, %29, %30, %31"

#define WGMMA_OF_64_COLUMNS(types, constraint, options)                                      \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, 1, 0; wgmma.mma_async.sync.aligned.m64n64" types \
                 " {" FIRST_32_OPERANDS "}, %32, %33, add" options "; }"                     \
                 : SUMS_OF_64_COLUMNS(constraint, 0)                                         \
                 : "l"(a), "l"(b))

#define WGMMA_OF_192_COLUMNS(types, constraint, options)                                                       \
    asm volatile("{ .reg .pred add; setp.ne.b32 add, 1, 0; wgmma.mma_async.sync.aligned.m64n192" types         \
                 " {" FIRST_32_OPERANDS ", "                                                                   \
                 "%32, %33, %34, %35, %36, %37, %38, %39, %40, %41, %42, %43, %44, %45, %46, %47, "            \
                 "%48, %49, %50, %51, %52, %53, %54, %55, %56, %57, %58, %59, %60, %61, %62, %63, "            \
                 "%64, %65, %66, %67, %68, %69, %70, %71, %72, %73, %74, %75, %76, %77, %78, %79, "            \
                 "%80, %81, %82, %83, %84, %85, %86, %87, %88, %89, %90, %91, %92, %93, %94, %95}, "           \
                 "%96, %97, add" options "; }"                                                                 \
                 : SUMS_OF_64_COLUMNS(constraint, 0), SUMS_OF_64_COLUMNS(constraint, 8),                       \
                   SUMS_OF_64_COLUMNS(constraint, 16)                                                          \
                 : "l"(a), "l"(b))

// sums += a·bᵀ over 32 bytes, for 64 rows of a and 64 or 192 of b, both given by shared-memory descriptors.
DEVICE void wgmma_f16(float (&sums)[8][4], uint64_t a, uint64_t b) {
    WGMMA_OF_64_COLUMNS("k16.f32.f16.f16", "+f", ", 1, 1, 0, 0");
}

DEVICE void wgmma_f16(float (&sums)[24][4], uint64_t a, uint64_t b) {
    WGMMA_OF_192_COLUMNS("k16.f32.f16.f16", "+f", ", 1, 1, 0, 0");
}

DEVICE void wgmma_fp8(float (&sums)[8][4], uint64_t a, uint64_t b) {
    WGMMA_OF_64_COLUMNS("k32.f32.e4m3.e4m3", "+f", ", 1, 1");
}

DEVICE void wgmma_fp8(float (&sums)[24][4], uint64_t a, uint64_t b) {
    WGMMA_OF_192_COLUMNS("k32.f32.e4m3.e4m3", "+f", ", 1, 1");
}

DEVICE void wgmma_int8(uint32_t (&sums)[8][4], uint64_t a, uint64_t b) {
    WGMMA_OF_64_COLUMNS("k32.s32.s8.s8", "+r", "");
}

DEVICE void wgmma_int8(uint32_t (&sums)[24][4], uint64_t a, uint64_t b) {
    WGMMA_OF_192_COLUMNS("k32.s32.s8.s8", "+r", "");
}

// Two bytes of e4m3. A value beyond ±448 becomes that, and a NaN stays one.
DEVICE uint32_t pack_fp8(float low, float high) {
    uint16_t bytes;
    asm("cvt.rn.satfinite.e4m3x2.f32 %0, %2, %1;" : "=h"(bytes) : "f"(low), "f"(high));
    return bytes;
}

DEVICE float fast_tanh(float x) {
    asm("tanh.approx.f32 %0, %0;" : "+f"(x));
    return x;
}

#endif
#endif
