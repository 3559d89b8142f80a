// out[t] = layer norm of words[id of t] + positions[position of t]. A warp owns a token.

#include "row.cuh"

struct Token {
    uint32_t id, position;
};

template <bool FP8> struct Embed : Kernel {
    Table<Token> tokens;
    const Half *words, *positions;
    Norm norm;
    RowOut<FP8> out;

    DEVICE void run() const {
        uint32_t index = warp_in_grid();
        if (index >= tokens.size()) return;
        Token token = tokens[index];
        auto read = [&](uint32_t column) {
            Eight word = load_eight(words + uint64_t(token.id) * norm.width + column);
            Eight position = load_eight(positions + uint64_t(token.position) * norm.width + column);
#pragma unroll
            for (int i = 0; i < 8; i++) word.at[i] += position.at[i];
            return word;
        };
        write_layer_norm(norm, read, out + uint64_t(index) * norm.width);
    }
};

EXPORT_KERNEL(embed, Embed<false>)
#if KERNEL_PATH >= 90
EXPORT_KERNEL(embed_fp8, Embed<true>)
#endif
