// Sifts a tile of scores, and hands on the few that reach the floor of their row or their column.

#pragma once

#include "lists.cuh"
#include "product.cuh"

// The lists of one launch.
struct Listing {
    // Of the rows, then of the columns.
    Lists sides[2];
    // What the other side's lists call row zero and column zero.
    uint32_t first_row, first_column;
};

// Candidates wait in a queue of the warp's own until all 32 lanes have one, so that they share the latency. The whole
// warp then calls `search.keep(is_present, side, owner, key)`, where `owner` is a row of that side. Unless
// Search::BY_SIDE, a score comes once and as its row's, whichever floors it reaches.
template <class Product, class Search> struct Selection {
    static constexpr int M = Product::M, N = Product::N;
    // A lane's scores in one strip of eight columns.
    static constexpr int STRIP = 4 * M;
    static constexpr int KEYS_AT = 8 * N * 4, OWNERS_AT = KEYS_AT + 2 * WARP * 8;
    static constexpr int SCRATCH_BYTES = OWNERS_AT + 2 * WARP * 4;
    static_assert(N <= 32 && 2 * STRIP <= 32 && 8 * N % WARP == 0);

    using Parameters = Search;

    const Search &search;
    uint32_t scratch, queued = 0;

    DEVICE Selection(const Search &search, uint32_t scratch) : search(search), scratch(scratch) {}
    DEVICE void finish() { hand_on(queued); }

    static DEVICE uint32_t row_offset(uint32_t r) { return r / 2 * Product::ROW_STEP + r % 2 * 8 + quad_index(); }
    DEVICE Words<2> column_floors(uint32_t n) const { return shared<Words<2>>(scratch + 32 * n + 8 * lane_in_quad()); }

    DEVICE void take(const float (&sums)[M][N][4], uint32_t row, uint32_t column) {
        float row_floors[2 * M], own_columns[8 * N / WARP];
#pragma unroll
        for (int r = 0; r < 2 * M; r++) row_floors[r] = search.sides[0].floor(row + row_offset(r));
#pragma unroll
        for (int i = 0; i < 8 * N / WARP; i++) own_columns[i] = search.sides[1].floor(column + i * WARP + lane_index());
#pragma unroll
        for (int i = 0; i < 8 * N / WARP; i++) shared<float>(scratch + 4 * (i * WARP + lane_index())) = own_columns[i];
        sync_warp();

        uint32_t strips = 0;
#pragma unroll
        for (int n = 0; n < N; n++) {
            Words<2> floors = column_floors(n);
            bool passes = false;
#pragma unroll
            for (int i = 0; i < STRIP; i++) {
                passes |= sums[i / 4][n][i % 4] >= fminf(row_floors[i / 2], as_float(floors.at[i % 2]));
            }
            if (passes) strips |= 1u << n;
        }

        for (; lanes_where(strips != 0); strips &= strips - 1) {
            // Registers cannot be indexed, so the lane's next strip is selected. A lane without one gets NaNs.
            uint32_t strip = lowest_one(strips);
            float scores[STRIP];
#pragma unroll
            for (int i = 0; i < STRIP; i++) {
                scores[i] = as_float(~0u);
#pragma unroll
                for (uint32_t n = 0; n < N; n++) scores[i] = select(n == strip, sums[i / 4][n][i % 4], scores[i]);
            }
            queue_strip(scores, row_floors, strips ? strip : 0, row, column);
        }
        sync_warp();
    }

    static DEVICE float select(bool first, float a, float b) { return first ? a : b; }

    DEVICE void queue_strip(const float (&scores)[STRIP], const float (&row_floors)[2 * M], uint32_t strip,
                            uint32_t first_row, uint32_t first_column) {
        Words<2> floors = column_floors(strip);
        // Bit 2i + side says that score i is a candidate for that side.
        uint32_t candidates = 0;
#pragma unroll
        for (int i = 0; i < STRIP; i++) {
            if (scores[i] >= row_floors[i / 2]) candidates |= 1u << 2 * i;
            if (scores[i] >= as_float(floors.at[i % 2])) candidates |= (Search::BY_SIDE ? 2u : 1u) << 2 * i;
        }
        for (; lanes_where(candidates != 0); candidates &= candidates - 1) {
            uint32_t bit = lowest_one(candidates), side = bit % 2, chosen = bit / 2;
            float score = 0;
#pragma unroll
            for (uint32_t i = 0; i < STRIP; i++) score = select(i == chosen, scores[i], score);
            uint32_t row = first_row + row_offset(chosen / 2);
            uint32_t column = first_column + 8 * strip + 2 * lane_in_quad() + chosen % 2;
            bool present = candidates != 0 && row < search.sides[0].rows && column < search.sides[1].rows;
            uint32_t offers = lanes_where(present);
            if (present) {
                uint32_t place = queued + count_ones(offers & ((1u << lane_index()) - 1));
                uint32_t other = side ? search.first_row + row : search.first_column + column;
                shared<uint64_t>(scratch + KEYS_AT + 8 * place) = key_of(score, other);
                shared<uint32_t>(scratch + OWNERS_AT + 4 * place) = 2 * (side ? column : row) + side;
            }
            queued += count_ones(offers);
            if (queued >= WARP) hand_on(WARP);
        }
    }

    DEVICE void hand_on(uint32_t count) {
        sync_warp();
        queued -= count;
        bool is_present = lane_index() < count;
        uint32_t place = queued + lane_index(), owner = is_present ? shared<uint32_t>(scratch + OWNERS_AT + 4 * place) : 0;
        search.keep(is_present, owner % 2, owner / 2, is_present ? shared<uint64_t>(scratch + KEYS_AT + 8 * place) : 0);
        sync_warp();
    }
};
