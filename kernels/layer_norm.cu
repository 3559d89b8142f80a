// The layer norm of each row, in place. A warp owns a row.

#include "row.cuh"

template <bool FP8> struct LayerNorm : Kernel {
    RowOut<FP8> values;
    uint64_t rows;
    Norm norm;

    DEVICE void run() const {
        if (warp_in_grid() >= rows) return;
        RowOut<FP8> row = values + uint64_t(warp_in_grid()) * norm.width;
        write_layer_norm(norm, [=](uint32_t column) { return load_eight(row.halves + column); }, row);
    }
};

EXPORT_KERNEL(layer_norm, LayerNorm<false>)
#if KERNEL_PATH >= 90
EXPORT_KERNEL(layer_norm_fp8, LayerNorm<true>)
#endif
