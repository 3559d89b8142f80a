// Norms of a row that one warp owns. `read(column)` gives the eight values from that column on. It is called once per
// pass: the later calls hit the cache, and so a row may have any width.

#pragma once

#include "common.cuh"

struct Norm {
    // Null to leave the row as it is.
    const float *gain, *bias;
    float epsilon;
    uint32_t width;
};

template <class Read, class Term> DEVICE float sum_over_row(uint32_t width, Read read, Term term) {
    float sum = 0;
#pragma unroll 3
    for (uint32_t column = 8 * lane_index(); column < width; column += 8 * WARP) {
        Eight values = read(column);
#pragma unroll
        for (int i = 0; i < 8; i++) sum += term(values.at[i]);
    }
    return sum_over_lanes<WARP>(sum);
}

template <class Read, class Out> DEVICE void write_scaled(uint32_t width, Read read, float scale, Out out) {
    for (uint32_t column = 8 * lane_index(); column < width; column += 8 * WARP) {
        Eight values = read(column);
#pragma unroll
        for (int i = 0; i < 8; i++) values.at[i] *= scale;
        store_eight(out + column, values);
    }
}

template <class Read, class Out> DEVICE void write_layer_norm(Norm norm, Read read, Out out, bool centred = true) {
    if (!norm.gain) return write_scaled(norm.width, read, 1, out);
    float mean = centred ? sum_over_row(norm.width, read, [](float x) { return x; }) / norm.width : 0;
    float variance = sum_over_row(norm.width, read, [=](float x) { return (x - mean) * (x - mean); }) / norm.width;
    float scale = 1 / sqrtf(variance + norm.epsilon);
    for (uint32_t column = 8 * lane_index(); column < norm.width; column += 8 * WARP) {
        Eight values = read(column), gain = load_eight(norm.gain + column), bias = load_eight(norm.bias + column);
#pragma unroll
        for (int i = 0; i < 8; i++) values.at[i] = (values.at[i] - mean) * scale * gain.at[i] + bias.at[i];
        store_eight(out + column, values);
    }
}

template <class Read> DEVICE float inverse_length(uint32_t width, Read read) {
    float squares = sum_over_row(width, read, [](float x) { return x * x; });
    return squares == 0 ? 0 : 1 / sqrtf(squares);
}
