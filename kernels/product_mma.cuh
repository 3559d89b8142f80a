// The product on mma.sync. Four warps own a quarter of a tile each. Operands pass through a ring of stages in shared
// memory, 64 bytes deep, and the fragments of one half of a stage load while the other half is multiplied.

#pragma once

template <int TILE_ROWS, int TILE_COLUMNS, int STAGES> struct WarpProduct {
    static constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS, DEPTH = 32;
    static constexpr int THREADS = 128, SUMMING_WARPS = 4, RESIDENT_BLOCKS = 2;
    static constexpr int M = ROWS / 2 / 16, N = COLUMNS / 2 / 8, ROW_STEP = 16;
    static constexpr int ROW_BYTES = 2 * DEPTH, STAGE_BYTES = (ROWS + COLUMNS) * ROW_BYTES;
    static constexpr int OWN_BYTES = STAGES * STAGE_BYTES;
    static constexpr int ROWS_PER_COPY = THREADS / 4, COPIES = (ROWS + COLUMNS) / ROWS_PER_COPY;
    static_assert(ROWS % 32 == 0 && COLUMNS % 64 == 0 && STAGES >= 2);

    // A stage holds the rows of a and then those of b. The 16-byte pieces of a row are permuted so that the eight rows
    // of an ldmatrix fall into different banks. The pattern repeats every eight rows.
    static DEVICE uint32_t offset(uint32_t row, uint32_t piece) { return row * ROW_BYTES + (piece ^ row / 2 % 4) * 16; }

    // One thread's share of filling the stages. Turing has no cp.async: there `start` loads into registers, and `land`
    // stores them a step later, when they have arrived.
    struct Copier {
        const Operands &operands;
        // Where this thread's next piece of its first row lies, and how many rows remain from that one on.
        const Half *a, *b;
        int a_rows, b_rows, depth_left;
        uint32_t place;
#if KERNEL_PATH < 80
        Words<4> in_flight[COPIES] = {};
#endif

        DEVICE Copier(const Operands &operands, Corner corner) : operands(operands) {
            uint32_t row = thread_index() / 4, piece = thread_index() % 4;
            a = operands.a.values + uint64_t(corner.row + row) * operands.a.pitch + 8 * piece;
            b = operands.b.values + uint64_t(corner.column + row) * operands.b.pitch + 8 * piece;
            a_rows = operands.a.rows - (corner.row + row), b_rows = operands.b.rows - (corner.column + row);
            depth_left = operands.depth - 8 * piece;
            place = offset(row, piece);
        }

        DEVICE uint32_t target(uint32_t stage, int copy) const {
            return stage + place + copy * ROWS_PER_COPY * ROW_BYTES;
        }

        // Starts the next step's copies, if `wanted`.
        DEVICE void start([[maybe_unused]] uint32_t stage, bool wanted) {
            if (depth_left <= 0) a_rows = b_rows = 0;
            if (wanted) {
#pragma unroll
                for (int copy = 0; copy < COPIES; copy++) {
                    bool in_a = copy * ROWS_PER_COPY < ROWS;
                    int row = copy * ROWS_PER_COPY - (in_a ? 0 : ROWS);
                    const Half *from = in_a ? a + row * operands.a.pitch : b + row * operands.b.pitch;
                    bool present = row < (in_a ? a_rows : b_rows);
#if KERNEL_PATH >= 80
                    copy_async(target(stage, copy), from, present);
#else
                    in_flight[copy] = load_or_zeros<4>(from, present);
#endif
                }
            }
            a += DEPTH, b += DEPTH, depth_left -= DEPTH;
#if KERNEL_PATH >= 80
            commit_copies();
#endif
        }

        // Completes this thread's part of the oldest step, while PENDING later ones stay in flight.
        template <int PENDING> DEVICE void land([[maybe_unused]] uint32_t stage) {
#if KERNEL_PATH >= 80
            wait_for_copies<PENDING>();
#else
            static_assert(PENDING == 0);
#pragma unroll
            for (int copy = 0; copy < COPIES; copy++) shared<Words<4>>(target(stage, copy)) = in_flight[copy];
#endif
        }
    };

    struct Fragments {
        Words<4> a[M], b[N / 2];

        DEVICE void load(uint32_t stage, uint32_t half) {
            uint32_t lane = lane_index(), warp = warp_index();
            uint32_t a_at = stage + offset(warp / 2 * (ROWS / 2) + lane % 16, 2 * half + lane / 16);
            uint32_t b_row = ROWS + warp % 2 * (COLUMNS / 2) + lane / 16 * 8 + lane % 8;
            uint32_t b_at = stage + offset(b_row, 2 * half + lane / 8 % 2);
#pragma unroll
            for (int m = 0; m < M; m++) a[m] = load_matrices(a_at + 16 * m * ROW_BYTES);
#pragma unroll
            for (int n = 0; n < N / 2; n++) b[n] = load_matrices(b_at + 16 * n * ROW_BYTES);
        }

        template <class Element> DEVICE void multiply(typename Element::Sum (&sums)[M][N][4]) const {
#pragma unroll
            for (int m = 0; m < M; m++) {
#pragma unroll
                for (int n = 0; n < N; n++) {
                    Element::multiply(sums[m][n], a[m], b[n / 2].at[n % 2 * 2], b[n / 2].at[n % 2 * 2 + 1]);
                }
            }
        }
    };

    template <class Element>
    static DEVICE void sum_tile(const Operands &operands, Corner corner, typename Element::Sum (&sums)[M][N][4]) {
        uint32_t ring = shared_base(), stage = ring, steps = divide_up(operands.depth, DEPTH);
        Copier copier(operands, corner);
        Fragments first, second;
#pragma unroll
        for (uint32_t step = 0; step < STAGES - 1; step++) copier.start(ring + step * STAGE_BYTES, step < steps);
        copier.template land<STAGES - 2>(ring);
        copier.start(ring + (STAGES - 1) * STAGE_BYTES, STAGES - 1 < steps);
        sync_block();
        first.load(stage, 0);
#pragma unroll 1
        for (uint32_t step = 0; step < steps; step++) {
            uint32_t next = stage + STAGE_BYTES == ring + OWN_BYTES ? ring : stage + STAGE_BYTES;
            second.load(stage, 1);
            first.template multiply<Element>(sums);
            copier.template land<STAGES - 2>(next);
            // Past this, `next` is complete and no warp reads `stage` any more.
            sync_block();
            if (step + 1 < steps) first.load(next, 0);
            copier.start(stage, step + STAGES < steps);
            second.template multiply<Element>(sums);
            stage = next;
        }
    }

    template <class Epilogue>
    static DEVICE void run(const Operands &operands, const typename Epilogue::Parameters &parameters) {
        using Element = typename Epilogue::Element;
        Epilogue epilogue(parameters, shared_base() + OWN_BYTES + warp_index() * Epilogue::SCRATCH_BYTES);
        TileOrder<ROWS, COLUMNS> order(operands);
        for (uint32_t tile = block_index(); tile < order.count(); tile += block_count()) {
            Corner corner = order.corner(tile);
            typename Element::Sum sums[M][N][4];
            start_sums<Element>(sums);
            sum_tile<Element>(operands, corner, sums);
            uint32_t warp = warp_index();
            epilogue.take(sums, corner.row + warp / 2 * (ROWS / 2), corner.column + warp % 2 * (COLUMNS / 2));
        }
        epilogue.finish();
    }
};
