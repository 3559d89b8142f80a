// The search of neighbours.cu on rows rounded to int8, with the same neighbours.
//
// The rounded product gives an upper bound on each score. A pair whose bound reaches a floor is a doubt: it is logged,
// and a second kernel scores it from the f16 rows. Only those scores enter the lists.

#include "selection.cuh"

// With these, a pair's bound is its integer product times both scales, plus both allowances.
struct alignas(8) RowTerms {
    float scale, allowance;
};

// Centres and rounds each row. A warp owns a row.
//
// With x = x' + μ and y = y' + ν, x·y = x'·y' + (x'·ν + μ·ν/2) + (y'·μ + μ·ν/2). If rounding loses a length e of a row,
// and L is its length plus e, then x'·y' is off by at most e(x)·L(y) + L(x)·e(y). For any r, e·L' ≤ (e²/r + r·L'²)/2,
// which gives each row a part of its own, and is tight where e/L is about r.
struct RoundRows : Kernel {
    static constexpr float USUAL_LOSS = 1.0f / 128;
    // Covers the f32 rounding of the bound and of the exact score.
    static constexpr float ROUNDING = 5e-5f;

    const Half *vectors;
    // This side's, then the other's.
    const float *centres[2];
    int8_t *codes;
    RowTerms *terms;
    uint32_t rows, width;

    DEVICE void run() const {
        if (warp_in_grid() >= rows) return;
        uint64_t first = uint64_t(warp_in_grid()) * width;
        auto centred = [&](uint32_t column) {
            Eight values = load_eight(vectors + first + column), centre = load_eight(centres[0] + column);
#pragma unroll
            for (int i = 0; i < 8; i++) values.at[i] -= centre.at[i];
            return values;
        };
        float peak = 0, squares = 0, offset = 0, lost = 0;
        for (uint32_t column = 8 * lane_index(); column < width; column += 8 * WARP) {
            Eight values = centred(column), own = load_eight(centres[0] + column), other = load_eight(centres[1] + column);
#pragma unroll
            for (int i = 0; i < 8; i++) {
                peak = fmaxf(peak, fabsf(values.at[i]));
                squares += values.at[i] * values.at[i];
                offset += (values.at[i] + own.at[i] / 2) * other.at[i];
            }
        }
        float length = sqrtf(sum_over_lanes<WARP>(squares)), scale = scale_for(largest_in_warp(peak), length);
        for (uint32_t column = 8 * lane_index(); column < width; column += 8 * WARP) {
            Eight values = centred(column);
            Words<2> bytes = {};
#pragma unroll
            for (int i = 0; i < 8; i++) {
                float shifted = values.at[i] / scale + OfInt8::OFFSET;
                float error = values.at[i] - (shifted - OfInt8::OFFSET) * scale;
                bytes.at[i / 4] |= (as_bits(shifted) & 0xff) << i % 4 * 8;
                lost += error * error;
            }
            store(reinterpret_cast<Words<2> *>(codes + first + column), bytes);
        }
        lost = sum_over_lanes<WARP>(lost), length += sqrtf(lost);
        float allowance = sum_over_lanes<WARP>(offset) + (lost / USUAL_LOSS + USUAL_LOSS * length * length) / 2;
        if (lane_index() == 0) store(terms + warp_in_grid(), RowTerms{scale, allowance + ROUNDING});
    }

    // Codes stay within ±127, and a row of them shorter than 2048, so that every product stays within ±2²².
    DEVICE float scale_for(float peak, float length) const {
        float longest = fmaxf(2040 - sqrtf(width) / 2, 1020);
        float scale = fmaxf(fmaxf(peak / 127, length / longest), 1e-18f);
        // Without its two lowest bits, its product with OfInt8::OFFSET is exact.
        return as_float((as_bits(scale) + 3) & ~3u);
    }
};

struct Doubts : Listing {
    static constexpr bool BY_SIDE = false;
    static constexpr int LOADS_AT_ONCE = 3;

    const Half *vectors[2];
    const RowTerms *terms[2];
    // The log: each doubt's bound and column as a key, and its row. Once the count passes the room, it stops.
    uint64_t *keys;
    uint32_t *rows, *count;
    uint32_t room, width;

    DEVICE bool has_overflowed() const { return load_fresh(count) > room; }

    // Each lane brings a doubt, and the warp scores them one by one. Floors may have risen since they were logged.
    DEVICE void settle(bool is_present, uint32_t row, uint64_t key) const {
        uint32_t column = index_of(key) - first_column;
        is_present = is_present && score_of(key >> 32) >= fminf(sides[0].floor(row), sides[1].floor(column));
        float score = 0;
        for (uint32_t waiting = lanes_where(is_present); waiting; waiting &= waiting - 1) {
            uint32_t lane = lowest_one(waiting);
            float exact = dot(from_lane(row, lane), from_lane(column, lane));
            if (lane == lane_index()) score = exact;
        }
#pragma unroll 1
        for (uint32_t side = 0; side < 2 && is_present; side++) {
            uint32_t owner = side ? column : row, other = side ? first_row + row : first_column + column;
            if (score >= sides[side].floor(owner)) sides[side].insert(owner, key_of(score, other));
        }
    }

    DEVICE float dot(uint32_t row, uint32_t column) const {
        const Half *a = vectors[0] + uint64_t(row) * width, *b = vectors[1] + uint64_t(column) * width;
        float sum = 0;
#pragma unroll 1
        for (uint32_t first = 8 * lane_index(); first < width; first += 8 * WARP * LOADS_AT_ONCE) {
#pragma unroll
            for (int step = 0; step < LOADS_AT_ONCE; step++) {
                uint32_t at = first + 8 * WARP * step;
                Eight left = unpack(load_or_zeros<4>(a + at, at < width));
                Eight right = unpack(load_or_zeros<4>(b + at, at < width));
#pragma unroll
                for (int i = 0; i < 8; i++) sum = fmaf(left.at[i], right.at[i], sum);
            }
        }
        return sum_over_lanes<WARP>(sum);
    }
};

struct LoggedDoubts : Doubts {
    // The lanes with a doubt come first.
    DEVICE void keep(bool is_present, uint32_t, uint32_t row, uint64_t key) const {
        uint32_t present = count_ones(lanes_where(is_present)), first = room;
        if (lane_index() == 0 && !has_overflowed()) first = atomic_add(count, present);
        uint32_t place = from_lane(first, 0) + lane_index();
        if (is_present && place < room) store(keys + place, key), store(rows + place, row);
    }
};

struct SettledDoubts : Doubts {
    DEVICE void keep(bool is_present, uint32_t, uint32_t row, uint64_t key) const { settle(is_present, row, key); }
};

template <class Product, class Search> struct BoundsEpilogue : Selection<Product, Search> {
    using Element = OfInt8;
    using Sifting = Selection<Product, Search>;
    static constexpr int M = Product::M, N = Product::N;
    static constexpr int TERMS_AT = Sifting::SCRATCH_BYTES, SCRATCH_BYTES = TERMS_AT + 8 * N * sizeof(RowTerms);

    DEVICE BoundsEpilogue(const Search &doubts, uint32_t scratch) : Sifting(doubts, scratch) {}

    DEVICE RowTerms terms_of(uint32_t side, uint32_t row) const {
        Words<2> words = load_read_only<2>(this->search.terms[side] + smaller(row, this->search.sides[side].rows - 1));
        return {as_float(words.at[0]), as_float(words.at[1])};
    }

    DEVICE void take(const uint32_t (&sums)[M][N][4], uint32_t row, uint32_t column) {
        uint32_t columns_at = this->scratch + TERMS_AT;
        RowTerms of_rows[2 * M];
#pragma unroll
        for (int r = 0; r < 2 * M; r++) of_rows[r] = terms_of(0, row + Sifting::row_offset(r));
#pragma unroll
        for (int i = 0; i < 8 * N / WARP; i++) {
            uint32_t place = i * WARP + lane_index();
            shared<RowTerms>(columns_at + sizeof(RowTerms) * place) = terms_of(1, column + place);
        }
        sync_warp();
        float bounds[M][N][4];
#pragma unroll
        for (int n = 0; n < N; n++) {
            Words<4> two = shared<Words<4>>(columns_at + sizeof(RowTerms) * (8 * n + 2 * lane_in_quad()));
#pragma unroll
            for (int i = 0; i < 4 * M; i++) {
                RowTerms own = of_rows[i / 2], other = {as_float(two.at[i % 2 * 2]), as_float(two.at[i % 2 * 2 + 1])};
                float scaled = fmaf(as_float(sums[i / 4][n][i % 4]), own.scale, -OfInt8::OFFSET * own.scale);
                bounds[i / 4][n][i % 4] = fmaf(scaled, other.scale, other.allowance) + own.allowance;
            }
        }
        Sifting::take(bounds, row, column);
    }
};

// Settles the logged doubts. The grid is persistent, and goes through the log in order.
struct Rescore : Kernel {
    static constexpr int RESIDENT_BLOCKS = 8;

    Doubts doubts;

    DEVICE void run() const {
        uint32_t logged = doubts.has_overflowed() ? 0 : load(doubts.count);
        for (uint32_t first = warp_in_grid() * WARP; first < logged; first += block_count() * THREADS) {
            uint32_t place = smaller(first + lane_index(), logged - 1);
            doubts.settle(first + lane_index() < logged, load(doubts.rows + place), load(doubts.keys + place));
        }
    }
};

using SearchInt8 = ProductKernel<LargeTiles, BoundsEpilogue<LargeTiles, LoggedDoubts>>;

// If the log has overflowed, does the launch again and settles each doubt at once. Only small tiles leave the registers
// for that.
struct SearchAgain : ProductKernel<SmallTiles, BoundsEpilogue<SmallTiles, SettledDoubts>> {
    DEVICE void run() const {
        if (parameters.has_overflowed()) ProductKernel::run();
    }
};

EXPORT_KERNEL(round_rows, RoundRows)
EXPORT_KERNEL(search_int8, SearchInt8)
EXPORT_KERNEL(rescore, Rescore)
EXPORT_KERNEL(search_again, SearchAgain)
