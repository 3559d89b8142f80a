// What every kernel shares. A kernel is a struct: its fields are its parameters, which
// src/device/cuda/parameters.rs mirrors, and `run` is what one thread does.

#pragma once

#include "ptx.cuh"

// The bits of an f16. Rows of halves start on 16 bytes, so their widths are multiples of 8.
using Half = uint16_t;

constexpr int WARP = 32;
constexpr float LOG2_E = 1.44269504f;

// The defaults of a kernel's shape.
struct Kernel {
    static constexpr int THREADS = 128;
    static constexpr int RESIDENT_BLOCKS = 4;
    static constexpr int SHARED_BYTES = 0;
    // What one block takes on: table entries or rows, and for a product also columns.
    static constexpr int ROWS = THREADS / WARP;
    static constexpr int COLUMNS = 0;
};

struct Shape {
    uint32_t threads, shared_bytes, rows, columns, parameter_bytes, parameter_alignment;
};

#define SHAPE_OF(Type) {Type::THREADS, Type::SHARED_BYTES, Type::ROWS, Type::COLUMNS, sizeof(Type), alignof(Type)}

// A list that carries its own length, so that one recorded launch serves batches of different sizes.
template <class Entry> struct Table {
    const uint32_t *header;

    DEVICE uint32_t size() const { return load(header); }
    DEVICE Entry operator[](uint32_t index) const { return load(reinterpret_cast<const Entry *>(header + 4) + index); }
};

struct Rows {
    uint32_t first, count;
};

DEVICE uint32_t lane_index() { return thread_index() % WARP; }
DEVICE uint32_t warp_index() { return thread_index() / WARP; }
DEVICE uint32_t warp_in_grid() { return block_index() * (Kernel::THREADS / WARP) + warp_index(); }
DEVICE uint32_t thread_in_grid() { return block_index() * Kernel::THREADS + thread_index(); }
// In a tensor-core fragment, each quad of lanes shares a row, and each lane of it holds two adjacent columns.
DEVICE uint32_t quad_index() { return lane_index() / 4; }
DEVICE uint32_t lane_in_quad() { return lane_index() % 4; }

DEVICE uint32_t smaller(uint32_t a, uint32_t b) { return a < b ? a : b; }
DEVICE uint32_t divide_up(uint32_t a, uint32_t b) { return (a + b - 1) / b; }
DEVICE float infinity() { return as_float(0x7f800000); }

// Over each aligned group of LANES lanes, in a fixed order.
template <int LANES> DEVICE float sum_over_lanes(float value) {
#pragma unroll
    for (int mask = 1; mask < LANES; mask *= 2) value += shuffle_xor(value, mask);
    return value;
}

DEVICE float largest_in_warp(float value) {
#pragma unroll
    for (int mask = 1; mask < WARP; mask *= 2) value = fmaxf(value, shuffle_xor(value, mask));
    return value;
}

// The values of one 16-byte access to a row of halves.
struct Eight {
    float at[8];
};

DEVICE Eight unpack(Words<4> words) {
    Eight values;
#pragma unroll
    for (int i = 0; i < 4; i++) unpack_halves(words.at[i], values.at[2 * i], values.at[2 * i + 1]);
    return values;
}

DEVICE Eight load_eight(const Half *from) { return unpack(load(reinterpret_cast<const Words<4> *>(from))); }

DEVICE Eight load_eight(const float *read_only) {
    Words<4> low = load_read_only<4>(read_only), high = load_read_only<4>(read_only + 4);
    Eight values;
#pragma unroll
    for (int i = 0; i < 4; i++) values.at[i] = as_float(low.at[i]), values.at[i + 4] = as_float(high.at[i]);
    return values;
}

DEVICE void store_eight(Half *to, Eight values) {
    Words<4> words;
#pragma unroll
    for (int i = 0; i < 4; i++) words.at[i] = pack_halves(values.at[2 * i], values.at[2 * i + 1]);
    store(reinterpret_cast<Words<4> *>(to), words);
}

// The bits of an e4m3. Rows of them start on 16 bytes too.
enum class Fp8 : uint8_t {};
// Activations in e4m3 count in this unit, as in src/device/cuda/fp8.rs. A fixed one keeps a row apart from its batch.
constexpr float FP8_UNIT = 0.25f;

#if KERNEL_PATH >= 90
DEVICE void store_eight(Fp8 *to, Eight values) {
    uint32_t pairs[4];
#pragma unroll
    for (int i = 0; i < 4; i++) pairs[i] = pack_fp8(values.at[2 * i] / FP8_UNIT, values.at[2 * i + 1] / FP8_UNIT);
    store(reinterpret_cast<Words<2> *>(to), Words<2>{{low_halves(pairs[0], pairs[1]), low_halves(pairs[2], pairs[3])}});
}
#endif

// A row that is written in f16 and, if FP8, for the next product in e4m3 too.
template <bool FP8> struct RowOut {
    Half *halves;
    Fp8 *bytes;

    DEVICE RowOut operator+(uint64_t offset) const { return {halves + offset, FP8 ? bytes + offset : nullptr}; }
};

template <bool FP8> DEVICE void store_eight(RowOut<FP8> to, Eight values) {
    store_eight(to.halves, values);
#if KERNEL_PATH >= 90
    if (FP8) store_eight(to.bytes, values);
#endif
}

template <int N> DEVICE Words<N> load_or_zeros(const Half *read_only, bool present) {
    return present ? load_read_only<N>(read_only) : Words<N>{};
}

// sums (16×8) += a (16×16) · b (16×8), in the fragments of mma.m16n8k16.
DEVICE void mma(float (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) {
#if KERNEL_PATH >= 80
    mma_16x8x16(sums, a, b0, b1);
#else
    mma_16x8x8(sums, a.at[0], a.at[1], b0);
    mma_16x8x8(sums, a.at[2], a.at[3], b1);
#endif
}

// Adds the dot products, over 32 values, of 16 rows with 8. A dot product does not care about the order of its
// terms, so each lane passes the 8 consecutive values at 8·lane_in_quad() just as it loaded them: of rows
// quad_index() and quad_index() + 8 of the first matrix, and of row quad_index() of the second.
DEVICE void mma_rows(float (&sums)[4], Words<4> upper, Words<4> lower, Words<4> other) {
    mma(sums, {{upper.at[0], lower.at[0], upper.at[1], lower.at[1]}}, other.at[0], other.at[1]);
    mma(sums, {{upper.at[2], lower.at[2], upper.at[3], lower.at[3]}}, other.at[2], other.at[3]);
}
