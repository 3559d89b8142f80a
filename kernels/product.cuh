// The matrix product a·bᵀ that `linear` and the neighbour search share, for row-major operands.
//
// The grid is persistent: each block takes every block_count()-th tile. The sums never leave the registers. Each warp
// hands its part to an epilogue, a class with
//     using Element                          one of the types below
//     static constexpr int SCRATCH_BYTES     shared memory that each warp gets to itself
//     Epilogue(parameters, scratch address)
//     take(sums, row, column)                once per tile, with the corner of the warp's part
//     finish()                               after the last tile
// where sums[m][n][2·h + e] belongs to row + m·ROW_STEP + 8·h + quad_index(), column + 8·n + 2·lane_in_quad() + e.
// Every tile shape of a path adds the same terms in the same order, so the shape does not change a result.

#pragma once

#include "common.cuh"

// What the operands hold. Rows of bytes are described and moved as half as many halves, and their fragments lie in the
// same bytes of the same registers, so that only the multiplying instruction differs.
struct OfHalves {
    static constexpr bool IS_SCALED = false;
    using Sum = float;
    static constexpr Sum START = 0;

#if KERNEL_PATH >= 90
    template <int N> static DEVICE void multiply(Sum (&sums)[N][4], uint64_t a, uint64_t b) { wgmma_f16(sums, a, b); }
#else
    static DEVICE void multiply(Sum (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) { mma(sums, a, b0, b1); }
#endif
};

struct OfInt8 {
    // From the bits of this float on, a sum within ±2²² reads as the float plus the sum, and needs no conversion.
    static constexpr float OFFSET = 12582912.0f;
    using Sum = uint32_t;
    static constexpr Sum START = 0x4b400000;

#if KERNEL_PATH >= 90
    template <int N> static DEVICE void multiply(Sum (&sums)[N][4], uint64_t a, uint64_t b) { wgmma_int8(sums, a, b); }
#elif KERNEL_PATH >= 80
    static DEVICE void multiply(Sum (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) {
        mma_int8_16x8x32(sums, a, b0, b1);
    }
#else
    static DEVICE void multiply(Sum (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) {
#pragma unroll
        for (int i = 0; i < 4; i++) mma_int8_8x8x16(sums[i % 2 * 2], sums[i % 2 * 2 + 1], a.at[i], i < 2 ? b0 : b1);
    }
#endif
};

#if KERNEL_PATH >= 90
struct OfFp8 {
    static constexpr bool IS_SCALED = true;
    using Sum = float;
    static constexpr Sum START = 0;

    template <int N> static DEVICE void multiply(Sum (&sums)[N][4], uint64_t a, uint64_t b) { wgmma_fp8(sums, a, b); }
};
#endif

template <class Element, int M, int N> DEVICE void start_sums(typename Element::Sum (&sums)[M][N][4]) {
#pragma unroll
    for (int i = 0; i < M * N * 4; i++) sums[i / (4 * N)][i / 4 % N][i % 4] = Element::START;
}

struct Operand {
    const Half *values;
    uint32_t rows, pitch;
};

struct Operands {
    // Hopper reads the same two matrices through these.
    TensorMap a_map, b_map;
    Operand a, b;
    uint32_t depth;
};

struct Corner {
    uint32_t row, column;
};

// Tiles are numbered down the columns of bands of rows, so that those in flight share their operands in L2.
template <int ROWS, int COLUMNS> struct TileOrder {
    static constexpr uint32_t BAND = 16;
    uint32_t down, across;

    DEVICE explicit TileOrder(const Operands &operands)
        : down(divide_up(operands.a.rows, ROWS)), across(divide_up(operands.b.rows, COLUMNS)) {}

    DEVICE uint32_t count() const { return down * across; }

    DEVICE Corner corner(uint32_t tile) const {
        uint32_t top = tile / (BAND * across) * BAND, place = tile % (BAND * across);
        uint32_t height = smaller(BAND, down - top);
        return {(top + place % height) * ROWS, place / height * COLUMNS};
    }
};

#if KERNEL_PATH >= 90
#include "product_wgmma.cuh"
using LargeTiles = WarpgroupProduct<128, 192, 5>;
using SmallTiles = WarpgroupProduct<64, 64, 8>;
#elif KERNEL_PATH >= 80
#include "product_mma.cuh"
using LargeTiles = WarpProduct<128, 128, 3>;
using SmallTiles = WarpProduct<64, 64, 6>;
#else
#include "product_mma.cuh"
using LargeTiles = WarpProduct<128, 128, 2>;
using SmallTiles = WarpProduct<64, 64, 2>;
#endif

template <class Product, class Epilogue> struct ProductKernel : Kernel {
    static constexpr int THREADS = Product::THREADS;
    static constexpr int RESIDENT_BLOCKS = Product::RESIDENT_BLOCKS;
    static constexpr int SHARED_BYTES = Product::OWN_BYTES + Product::SUMMING_WARPS * Epilogue::SCRATCH_BYTES;
    static constexpr int ROWS = Product::ROWS;
    static constexpr int COLUMNS = Product::COLUMNS;
    static_assert(SHARED_BYTES <= (KERNEL_PATH >= 90 ? 227 : KERNEL_PATH >= 80 ? 99 : 64) * 1024);
    static_assert(Epilogue::SCRATCH_BYTES % 16 == 0);

    Operands operands;
    typename Epilogue::Parameters parameters;

    DEVICE void run() const { Product::template run<Epilogue>(operands, parameters); }
};
