// out = activation(input·weightsᵀ + bias) + residual, as an epilogue of the product.
//
// Within each 32 rows of the weights, the host stores output 8q + 2n + e at row 8n + 2q + e. Lane q of a quad then
// holds eight consecutive outputs, and reads and writes 16 bytes at a time with no detour through shared memory.

#include "product.cuh"

enum class Activation : uint32_t { Identity, Gelu, GeluTanh, Relu, Tanh };

// Not fmaxf, which would hide a NaN.
DEVICE float relu(float x) { return x < 0 ? 0 : x; }

// x·Φ(x) = relu(x) − |x|·Φ(−|x|). The polynomial is a minimax fit of log₂ Φ(−t) on [0, 6], good to 1e-6 in the result.
DEVICE float gelu(float x) {
    float t = fminf(fabsf(x), 6);
    float tail = -4.87614685e-4f;
    tail = fmaf(tail, t, 7.19430111e-3f);
    tail = fmaf(tail, t, -5.21315001e-2f);
    tail = fmaf(tail, t, -0.459620208f);
    tail = fmaf(tail, t, -1.15098226f);
    tail = fmaf(tail, t, -1.00000513f);
    return fmaf(-t, fast_exp2(tail), relu(x));
}

// (1 + tanh x)/2.
DEVICE float shifted_tanh(float x) { return fast_reciprocal(1 + fast_exp2(-2 * LOG2_E * x)); }

template <Activation ACTIVATION, class Out> DEVICE float activate(float x) {
#if KERNEL_PATH >= 90
    // This is off by far less than rounding to e4m3 loses.
    if (sizeof(Out) == 1 && (ACTIVATION == Activation::Gelu || ACTIVATION == Activation::GeluTanh)) {
        return fmaf(0.5f * x, fast_tanh(x * fmaf(0.0356774081f * x, x, 0.797884561f)), 0.5f * x);
    }
#endif
    if (ACTIVATION == Activation::Gelu) return gelu(x);
    if (ACTIVATION == Activation::GeluTanh) return x * shifted_tanh(0.797884561f * x * fmaf(0.044715f * x, x, 1));
    if (ACTIVATION == Activation::Relu) return relu(x);
    if (ACTIVATION == Activation::Tanh) return fmaf(2, shifted_tanh(x), -1);
    return x;
}

template <class Product, class Input = OfHalves, class Out = Half> struct LinearEpilogue {
    using Element = Input;
    static constexpr int SCRATCH_BYTES = 0;
    static constexpr int M = Product::M, N = Product::N;
    static_assert(N % 4 == 0);
    // How many of a lane's rows of residuals, and of their groups of 32 columns, fit in the registers beside the sums.
    static constexpr int ROWS_AT_ONCE = M * N * 4 > 128 ? 1 : 2 * M;
    static constexpr int GROUPS_AT_ONCE = ROWS_AT_ONCE == 1 && Element::IS_SCALED ? N / 8 : N / 4;
    using Sums = float[M][N][4];

    struct Parameters {
        const float *bias;
        // Null if there is none. An output in e4m3 has none.
        const Half *residual;
        Out *out;
        uint32_t rows, columns;
        Activation activation;
        // Of the sums, for operands in e4m3.
        float scale;
    };

    const Parameters &layer;

    DEVICE LinearEpilogue(const Parameters &layer, uint32_t) : layer(layer) {}
    DEVICE void finish() {}

    DEVICE void take(Sums &sums, uint32_t row, uint32_t column) {
        row += quad_index();
        column += 8 * lane_in_quad();
        add_bias(sums, column);
        switch (layer.activation) {
        case Activation::Identity: break;
        case Activation::Gelu: activate_all<Activation::Gelu>(sums); break;
        case Activation::GeluTanh: activate_all<Activation::GeluTanh>(sums); break;
        case Activation::Relu: activate_all<Activation::Relu>(sums); break;
        case Activation::Tanh: activate_all<Activation::Tanh>(sums); break;
        }
#pragma unroll
        for (int r = 0; r < 2 * M; r += ROWS_AT_ONCE) {
#pragma unroll
            for (int group = 0; group < N / 4; group += GROUPS_AT_ONCE) {
                if (sizeof(Out) == 2 && layer.residual) add_residual(sums, r, group, row, column);
                write(sums, r, group, row, column);
            }
        }
    }

    // Output i of the eight that this lane holds in its r-th row and its group-th 32 columns.
    static DEVICE float &output(Sums &sums, int r, int group, int i) {
        return sums[r / 2][4 * group + i / 2][r % 2 * 2 + i % 2];
    }

    static DEVICE uint32_t row_at(uint32_t first, int r) { return first + r / 2 * Product::ROW_STEP + r % 2 * 8; }

    // Loads past an edge are clamped and not skipped: a branch between them would make each wait for the one before.
    DEVICE uint32_t clamped(uint32_t column) const { return smaller(column, layer.columns - 8); }

    DEVICE void add_bias(Sums &sums, uint32_t column) {
#pragma unroll
        for (int group = 0; group < N / 4; group++) {
            Eight bias = load_eight(layer.bias + clamped(column + 32 * group));
#pragma unroll
            for (int i = 0; i < 2 * M * 8; i++) {
                float &sum = output(sums, i / 8, group, i % 8);
                sum = Element::IS_SCALED ? fmaf(sum, layer.scale, bias.at[i % 8]) : sum + bias.at[i % 8];
            }
        }
    }

    template <Activation ACTIVATION> static DEVICE void activate_all(Sums &sums) {
#pragma unroll
        for (int i = 0; i < M * N * 4; i++) {
            float &sum = sums[i / (4 * N)][i / 4 % N][i % 4];
            sum = activate<ACTIVATION, Out>(sum);
        }
    }

    DEVICE void add_residual(Sums &sums, int first_r, int first_group, uint32_t first_row, uint32_t column) {
#pragma unroll
        for (int r = first_r; r < first_r + ROWS_AT_ONCE; r++) {
            const Half *row = layer.residual + uint64_t(smaller(row_at(first_row, r), layer.rows - 1)) * layer.columns;
#pragma unroll
            for (int group = first_group; group < first_group + GROUPS_AT_ONCE; group++) {
                Eight residual = unpack(load_read_only<4>(row + clamped(column + 32 * group)));
#pragma unroll
                for (int i = 0; i < 8; i++) output(sums, r, group, i) += residual.at[i];
            }
        }
    }

    DEVICE void write(Sums &sums, int first_r, int first_group, uint32_t first_row, uint32_t column) {
#pragma unroll
        for (int r = first_r; r < first_r + ROWS_AT_ONCE; r++) {
            uint32_t row = row_at(first_row, r), end = row < layer.rows ? layer.columns : 0;
            Out *to = layer.out + uint64_t(row) * layer.columns + column;
#pragma unroll
            for (int group = first_group; group < first_group + GROUPS_AT_ONCE; group++) {
                Eight values;
#pragma unroll
                for (int i = 0; i < 8; i++) values.at[i] = output(sums, r, group, i);
                if (column + 32 * group < end) store_eight(to + 32 * group, values);
            }
        }
    }
};

using LinearLarge = ProductKernel<LargeTiles, LinearEpilogue<LargeTiles>>;
using LinearSmall = ProductKernel<SmallTiles, LinearEpilogue<SmallTiles>>;

EXPORT_KERNEL(linear_large, LinearLarge)
EXPORT_KERNEL(linear_small, LinearSmall)

#if KERNEL_PATH >= 90
template <class Product> using FromFp8 = ProductKernel<Product, LinearEpilogue<Product, OfFp8>>;
template <class Product> using WithinFp8 = ProductKernel<Product, LinearEpilogue<Product, OfFp8, Fp8>>;

EXPORT_KERNEL(linear_large_from_fp8, FromFp8<LargeTiles>)
EXPORT_KERNEL(linear_small_from_fp8, FromFp8<SmallTiles>)
EXPORT_KERNEL(linear_large_fp8, WithinFp8<LargeTiles>)
EXPORT_KERNEL(linear_small_fp8, WithinFp8<SmallTiles>)
#endif
