// The product on Hopper. One thread feeds a ring of stages, 128 bytes deep, through the tensor copy engine. Two
// warpgroups own alternate tiles and take turns at the tensor cores, so one's epilogue runs under the other's product.
// With a depth of only 768, an exposed epilogue would cost a large part of the time.

#pragma once

template <int TILE_ROWS, int TILE_COLUMNS, int STAGES> struct WarpgroupProduct {
    static constexpr int ROWS = TILE_ROWS, COLUMNS = TILE_COLUMNS, DEPTH = 64;
    static constexpr int WARPS_PER_GROUP = 4, SUMMING_WARPS = 2 * WARPS_PER_GROUP;
    static constexpr int THREADS = (SUMMING_WARPS + WARPS_PER_GROUP) * WARP, RESIDENT_BLOCKS = 1;
    static constexpr int M = ROWS / 64, N = COLUMNS / 8, ROW_STEP = 64;
    static constexpr int ROW_BYTES = 2 * DEPTH, STAGE_BYTES = (ROWS + COLUMNS) * ROW_BYTES;
    // The 128-byte swizzle repeats every eight rows, and is anchored to addresses.
    static constexpr int SWIZZLE_BYTES = 8 * ROW_BYTES, BARRIER_BYTES = 256;
    static constexpr int OWN_BYTES = SWIZZLE_BYTES + STAGES * STAGE_BYTES + BARRIER_BYTES;
    // A block starts with 168 registers a thread. A large tile needs those that the feeding warpgroup can spare.
    static constexpr bool MOVES_REGISTERS = M * N * 4 > 128;
    static_assert(ROWS % 64 == 0 && COLUMNS % 32 == 0 && ROW_BYTES == 128 && 8 * (2 * STAGES + 2) <= BARRIER_BYTES);

    static DEVICE uint32_t ring() { return (shared_base() + SWIZZLE_BYTES - 1) / SWIZZLE_BYTES * SWIZZLE_BYTES; }
    static DEVICE uint32_t barrier(uint32_t index) { return ring() + STAGES * STAGE_BYTES + 8 * index; }
    static DEVICE uint32_t turn(uint32_t group) { return barrier(2 * STAGES + group); }

    // A place in the ring, with the parity of its lap.
    struct Slot {
        uint32_t stage, parity;

        DEVICE uint32_t address() const { return ring() + stage * STAGE_BYTES; }
        DEVICE uint32_t filled() const { return barrier(stage); }
        DEVICE uint32_t drained() const { return barrier(STAGES + stage); }
        DEVICE Slot next() const { return stage + 1 == STAGES ? Slot{0, parity ^ 1} : Slot{stage + 1, parity}; }
        DEVICE Slot after(uint32_t steps) const {
            return {(stage + steps) % STAGES, (parity + (stage + steps) / STAGES) % 2};
        }
    };

    // The address, a leading offset that swizzled rows do not use, the offset between groups of eight rows, and mode 1.
    static DEVICE uint64_t descriptor(uint32_t address) {
        return (address & 0x3ffff) >> 4 | 1 << 16 | uint64_t(SWIZZLE_BYTES >> 4) << 32 | uint64_t(1) << 62;
    }

    static DEVICE void feed(const Operands &operands) {
        TileOrder<ROWS, COLUMNS> order(operands);
        Slot slot = {0, 0};
        for (uint32_t tile = block_index(); tile < order.count(); tile += block_count()) {
            Corner corner = order.corner(tile);
#pragma unroll 1
            for (uint32_t column = 0; column < operands.depth; column += DEPTH, slot = slot.next()) {
                // Waits for the lap before, which on the first lap counts as complete.
                barrier_wait(slot.drained(), slot.parity ^ 1);
                barrier_arrive_expecting(slot.filled(), STAGE_BYTES);
                copy_box(slot.address(), &operands.a_map, column, corner.row, slot.filled());
                copy_box(slot.address() + ROWS * ROW_BYTES, &operands.b_map, column, corner.column, slot.filled());
            }
        }
    }

    template <class Sum> static DEVICE void pin(Sum (&sums)[M][N][4]) {
#pragma unroll
        for (int i = 0; i < M * N * 4; i++) pin_register(sums[i / (4 * N)][i / 4 % N][i % 4]);
    }

    static DEVICE void arrive_as_warp(uint32_t barrier) {
        if (lane_index() == 0) barrier_arrive(barrier);
    }

    template <class Element> static DEVICE void start_step(Slot slot, typename Element::Sum (&sums)[M][N][4]) {
        barrier_wait(slot.filled(), slot.parity);
        sync_warp();
        uint64_t a = descriptor(slot.address()), b = descriptor(slot.address() + ROWS * ROW_BYTES);
        pin(sums);
        wgmma_fence();
#pragma unroll
        for (int bytes = 0; bytes < ROW_BYTES; bytes += 32) {
#pragma unroll
            for (int m = 0; m < M; m++) {
                Element::multiply(sums[m], a + (64 * m * ROW_BYTES + bytes) / 16, b + bytes / 16);
            }
        }
        wgmma_commit();
    }

    template <class Epilogue> static DEVICE void sum_tiles(const Operands &operands, uint32_t warp, Epilogue epilogue) {
        using Element = typename Epilogue::Element;
        TileOrder<ROWS, COLUMNS> order(operands);
        uint32_t group = warp / WARPS_PER_GROUP, steps = divide_up(operands.depth, DEPTH), turn_parity = group ^ 1;
        Slot slot = Slot{0, 0}.after(group * steps);
        for (uint32_t tile = block_index() + group * block_count(); tile < order.count(); tile += 2 * block_count()) {
            typename Element::Sum sums[M][N][4];
            start_sums<Element>(sums);
            // Turns also keep a group from waiting on a slot two laps early, which a parity could not tell apart.
            barrier_wait(turn(group), turn_parity);
            turn_parity ^= 1;
            start_step<Element>(slot, sums);
#pragma unroll 1
            for (uint32_t step = 1; step < steps; step++, slot = slot.next()) {
                start_step<Element>(slot.next(), sums);
                wgmma_wait<1>();
                arrive_as_warp(slot.drained());
            }
            arrive_as_warp(turn(group ^ 1));
            sync_warp();
            wgmma_wait<0>();
            pin(sums);
            arrive_as_warp(slot.drained());
            slot = slot.after(1 + steps);
            Corner corner = order.corner(tile);
            epilogue.take(sums, corner.row + 16 * (warp % WARPS_PER_GROUP), corner.column);
        }
        epilogue.finish();
    }

    template <class Epilogue>
    static DEVICE void run(const Operands &operands, const typename Epilogue::Parameters &parameters) {
        if (thread_index() == 0) {
            for (uint32_t stage = 0; stage < STAGES; stage++) {
                barrier_init(Slot{stage, 0}.filled(), 1);
                barrier_init(Slot{stage, 0}.drained(), WARPS_PER_GROUP);
            }
            for (uint32_t group = 0; group < 2; group++) barrier_init(turn(group), WARPS_PER_GROUP);
            publish_barriers();
        }
        sync_block();
        // The shuffle tells the compiler that all lanes agree, so descriptors stay in uniform registers.
        uint32_t warp = from_lane(warp_index(), 0);
        if (warp >= SUMMING_WARPS) {
            if constexpr (MOVES_REGISTERS) shrink_registers<24>();
            if (thread_index() == SUMMING_WARPS * WARP) feed(operands);
        } else {
            if constexpr (MOVES_REGISTERS) grow_registers<240>();
            uint32_t scratch = barrier(0) + BARRIER_BYTES + warp * Epilogue::SCRATCH_BYTES;
            sum_tiles(operands, warp, Epilogue(parameters, scratch));
        }
    }
};
