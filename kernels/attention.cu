// softmax(Q·Kᵀ/√HEAD)·V over packed sentences, with the running softmax of FlashAttention (Dao et al. 2022).
//
// A warp owns one head of up to 16 queries and walks their keys 32 at a time. Most sentences take one or two such
// steps, too few to pay for staging in shared memory, so every operand goes from global memory straight into
// fragments. The warps of a block have the same head and consecutive tiles, and share a long sentence's keys in L1.

#include "common.cuh"

struct QueryTile {
    Rows queries, keys;
    uint32_t out_row;
};

template <int HEAD, class Out = Half> struct Attention : Kernel {
    static_assert(HEAD == 32 || HEAD == 64);
    static constexpr int RESIDENT_BLOCKS = HEAD == 32 ? 4 : 3;
    static constexpr int KEY_TILES = 4;
    static constexpr int DEPTH_STEPS = HEAD / 32;
    // Column c of output tile n is dimension c·VALUE_TILES + n, so that a lane loads and stores consecutive values.
    static constexpr int VALUE_TILES = HEAD / 8;
    using Values = Words<VALUE_TILES / 2>;

    Table<QueryTile> tiles;
    const Half *queries, *keys, *values;
    Out *out;
    uint32_t pitch, heads;

    DEVICE void run() const {
        uint32_t head = block_index() % heads, index = block_index() / heads * ROWS + warp_index();
        if (index >= tiles.size()) return;
        QueryTile tile = tiles[index];

        Words<4> query[2][DEPTH_STEPS];
#pragma unroll
        for (int half = 0; half < 2; half++) {
            load_row(query[half], queries + head * HEAD, tile.queries, 8 * half + quad_index());
        }

        float sums[VALUE_TILES][4] = {}, peak[2] = {-infinity(), -infinity()}, mass[2] = {};
        for (uint32_t done = 0; done < tile.keys.count; done += 8 * KEY_TILES) {
            Rows step = {tile.keys.first + done, tile.keys.count - done};
            Words<4> key[KEY_TILES][DEPTH_STEPS];
            Values value[KEY_TILES][2];
#pragma unroll
            for (int t = 0; t < KEY_TILES; t++) {
                load_row(key[t], keys + head * HEAD, step, 8 * t + quad_index());
#pragma unroll
                for (int e = 0; e < 2; e++) {
                    uint32_t row = 8 * t + 2 * lane_in_quad() + e, column = head * HEAD + quad_index() * VALUE_TILES;
                    const Half *from = values + uint64_t(step.first + row) * pitch + column;
                    value[t][e] = load_or_zeros<VALUE_TILES / 2>(from, row < step.count);
                }
            }

            float scores[KEY_TILES][4] = {};
#pragma unroll
            for (int d = 0; d < DEPTH_STEPS; d++) {
#pragma unroll
                for (int t = 0; t < KEY_TILES; t++) mma_rows(scores[t], query[0][d], query[1][d], key[t][d]);
            }
            exponentiate(scores, step.count, peak, mass, sums);
            add_values(sums, scores, value);
        }

#pragma unroll
        for (int half = 0; half < 2; half++) {
            float scale = 1 / sum_over_lanes<4>(mass[half]);
            uint32_t row = 8 * half + quad_index();
            if (row >= tile.queries.count) continue;
            Out *to = out + (uint64_t(tile.out_row + row) * heads + head) * HEAD + 2 * lane_in_quad() * VALUE_TILES;
#pragma unroll
            for (int first = 0; first < 2 * VALUE_TILES; first += 8) {
                Eight result;
#pragma unroll
                for (int i = 0; i < 8; i++) {
                    result.at[i] = scale * sums[(first + i) % VALUE_TILES][2 * half + (first + i) / VALUE_TILES];
                }
                store_eight(to + first, result);
            }
        }
    }

    DEVICE void load_row(Words<4> (&to)[DEPTH_STEPS], const Half *matrix, Rows rows, uint32_t row) const {
        const Half *from = matrix + uint64_t(rows.first + row) * pitch + 8 * lane_in_quad();
#pragma unroll
        for (int d = 0; d < DEPTH_STEPS; d++) to[d] = load_or_zeros<4>(from + 32 * d, row < rows.count);
    }

    // Turns scores into weights relative to each row's peak so far, and rescales what was summed under the old peak.
    static DEVICE void exponentiate(float (&scores)[KEY_TILES][4], uint32_t key_count, float (&peak)[2],
                                    float (&mass)[2], float (&sums)[VALUE_TILES][4]) {
        constexpr float SCALE = LOG2_E * (HEAD == 64 ? 0.125f : 0.176776695f);
#pragma unroll
        for (int half = 0; half < 2; half++) {
            float top = peak[half];
#pragma unroll
            for (int i = 0; i < 2 * KEY_TILES; i++) {
                float &score = scores[i / 2][2 * half + i % 2];
                if (8 * (i / 2) + 2 * lane_in_quad() + i % 2 >= key_count) score = -infinity();
                top = fmaxf(top, score);
            }
            top = fmaxf(top, shuffle_xor(top, 1));
            top = fmaxf(top, shuffle_xor(top, 2));
            float decay = fast_exp2((peak[half] - top) * SCALE);
            peak[half] = top;
            mass[half] *= decay;
#pragma unroll
            for (int i = 0; i < 2 * VALUE_TILES; i++) sums[i / 2][2 * half + i % 2] *= decay;
#pragma unroll
            for (int i = 0; i < 2 * KEY_TILES; i++) {
                float &score = scores[i / 2][2 * half + i % 2];
                score = fast_exp2((score - top) * SCALE);
                mass[half] += score;
            }
        }
    }

    static DEVICE void add_values(float (&sums)[VALUE_TILES][4], const float (&weights)[KEY_TILES][4],
                                  const Values (&value)[KEY_TILES][2]) {
#pragma unroll
        for (int t = 0; t < KEY_TILES; t += 2) {
            const float *near = weights[t], *far = weights[t + 1];
            Words<4> a = {{pack_halves(near[0], near[1]), pack_halves(near[2], near[3]), pack_halves(far[0], far[1]),
                           pack_halves(far[2], far[3])}};
#pragma unroll
            for (int word = 0; word < VALUE_TILES / 2; word++) {
                uint32_t v0 = value[t][0].at[word], v1 = value[t][1].at[word];
                uint32_t v8 = value[t + 1][0].at[word], v9 = value[t + 1][1].at[word];
                mma(sums[2 * word], a, low_halves(v0, v1), low_halves(v8, v9));
                mma(sums[2 * word + 1], a, high_halves(v0, v1), high_halves(v8, v9));
            }
        }
    }
};

EXPORT_KERNEL(attention_32, Attention<32>)
EXPORT_KERNEL(attention_64, Attention<64>)
#if KERNEL_PATH >= 90
template <int HEAD> using AttentionToFp8 = Attention<HEAD, Fp8>;
EXPORT_KERNEL(attention_32_fp8, AttentionToFp8<32>)
EXPORT_KERNEL(attention_64_fp8, AttentionToFp8<64>)
#endif
