// mbarrier, tensor copies and wgmma, as the PTX manual defines them for K-major operands under the 128-byte swizzle.

#include "machine.h"

namespace emulator {
namespace {

struct Barrier {
    uint32_t arrivals, missing_arrivals;
    int64_t missing_bytes = 0;
    uint32_t phase = 0;
    bool published = false;
    Waiters waiters = {};

    void advance_if_complete() {
        if (missing_arrivals > 0 || missing_bytes != 0) return;
        phase++, missing_arrivals = arrivals;
        wake(waiters);
    }
};

struct Box {
    TensorMap map;
    uint32_t to, column, row, barrier;

    size_t bytes() const { return 2 * map.box_columns * map.box_rows; }
};

std::map<uint32_t, Barrier> barriers;
std::deque<Box> boxes;

Barrier &barrier_at(uint32_t address) {
    require(barriers.count(address), "an mbarrier is used before it is initialised");
    return barriers.at(address);
}

// Bits 7 to 9 of an address flip bits 4 to 6.
uint32_t swizzled(uint32_t address) { return address ^ (address >> 7 & 7) << 4; }

// The 32 bytes of one row of the matrix that a descriptor names.
template <class Sum> void read_row(Element element, uint64_t descriptor, int row, Sum *out, int out_step) {
    require(descriptor >> 62 == 1 && (descriptor >> 49 & 7) == 0, "only the aligned 128-byte swizzle is emulated");
    uint32_t start = (descriptor & 0x3fff) << 4, group_bytes = (descriptor >> 32 & 0x3fff) << 4;
    require(start % 1024 + 32 <= 128, "a descriptor does not start in the first row of a swizzle pattern");
    uint8_t bytes[32];
    for (int piece = 0; piece < 2; piece++) {
        uint32_t address = start + row / 8 * group_bytes + row % 8 * 128 + 16 * piece;
        std::memcpy(bytes + 16 * piece, shared_bytes(swizzled(address), 16, 16), 16);
    }
    if (element == Element::F16) {
        for (int i = 0; i < 16; i++) out[i * out_step] = half_to_float(bytes[2 * i] | bytes[2 * i + 1] << 8);
    } else if (element == Element::E4m3) {
        for (int i = 0; i < 32; i++) out[i * out_step] = e4m3_to_float(bytes[i]);
    } else {
        for (int i = 0; i < 32; i++) out[i * out_step] = int8_t(bytes[i]);
    }
}

// Warp w of a warpgroup holds rows 16w to 16w + 15, and each eight columns lie in its lanes as those of an mma do.
// Sums of e4m3 are true f32 here, where Hopper keeps fewer bits.
template <class Sum> void multiply(Thread *const *lanes, size_t place) {
    auto of = [&](int lane) -> const Wgmma & { return lanes[lane]->products.committed.front().at(place); };
    Wgmma all = of(0);
    for (int lane = 0; lane < LANES; lane++) {
        require(of(lane).a == all.a && of(lane).b == all.b, "the lanes of a wgmma name different matrices");
    }
    int first = first_term(all.element), depth = all.element == Element::F16 ? 16 : 32;
    Sum left[16][32];
    for (int row = 0; row < 16; row++) read_row(all.element, all.a, lanes[0]->index / LANES % 4 * 16 + row, left[row], 1);
    for (int strip = 0; strip < all.columns / 8; strip++) {
        Sum right[32][8];
        for (int column = 0; column < 8; column++) read_row(all.element, all.b, 8 * strip + column, &right[0][column], 8);
        for (int row = 0; row < 16; row++) {
            Sum *sums[4], out[8];
            for (int member = 0; member < 4; member++) {
                sums[member] = static_cast<Sum *>(of(row % 8 * 4 + member).sums) + 4 * strip + row / 8 * 2;
                std::memcpy(out + 2 * member, sums[member], 8);
            }
            for (int k = first; k < depth; k++) {
                for (int column = 0; column < 8; column++) out[column] += left[row][k] * right[k][column];
            }
            for (int member = 0; member < 4; member++) std::memcpy(sums[member], out + 2 * member, 8);
        }
    }
}

} // namespace

void reset_barriers() { barriers.clear(), boxes.clear(); }

void barrier_init(uint32_t barrier, uint32_t arrivals) {
    shared_bytes(barrier, 8, 8);
    barriers[barrier] = {arrivals, arrivals};
}

void publish_barriers() {
    for (auto &[address, barrier] : barriers) barrier.published = true;
}

void barrier_arrive(uint32_t address, uint32_t expected_bytes) {
    Barrier &barrier = barrier_at(address);
    require(barrier.missing_arrivals > 0, "an mbarrier gets more arrivals than its phase has");
    barrier.missing_bytes += expected_bytes, barrier.missing_arrivals--;
    barrier.advance_if_complete();
}

void barrier_wait(uint32_t address, uint32_t parity) {
    Barrier &barrier = barrier_at(address);
    while (barrier.phase % 2 == parity) wait_among(barrier.waiters);
}

// The target is undefined from now until every thread waits.
void copy_box(uint32_t to, const void *map, uint32_t column, uint32_t row, uint32_t barrier) {
    require(reinterpret_cast<uintptr_t>(map) % 64 == 0, "a tensor map is misaligned");
    require(barrier_at(barrier).published, "the copy engine is given an mbarrier that no fence has published");
    Box box = {{}, to, column, row, barrier};
    std::memcpy(&box.map, map, sizeof box.map);
    require(box.bytes() > 0, "a tensor map was never encoded");
    std::memset(shared_bytes(to, box.bytes(), 1024), POISON, box.bytes());
    boxes.push_back(box);
}

bool land_oldest_box() {
    if (boxes.empty()) return false;
    Box box = boxes.front();
    boxes.pop_front();
    for (uint32_t place = 0; place < box.bytes() / 2; place++) {
        uint64_t row = box.row + place / box.map.box_columns, column = box.column + place % box.map.box_columns;
        uint16_t value = 0;
        if (row < box.map.rows && column < box.map.columns) {
            std::memcpy(&value, global_bytes(box.map.address + row * box.map.row_bytes + 2 * column, 2, 2), 2);
        }
        std::memcpy(shared_bytes(swizzled(box.to + 2 * place), 2, 2), &value, 2);
    }
    Barrier &barrier = barrier_at(box.barrier);
    barrier.missing_bytes -= box.bytes();
    barrier.advance_if_complete();
    return true;
}

void wgmma(Wgmma product) {
    require(current->fenced, "a wgmma has no fence between it and other uses of its registers");
    current->products.open.push_back(product);
}

void wgmma_wait(size_t pending) {
    if (pending == 0) current->fenced = false;
    void *const *all = meet_warp("wgmma.wait_group", current);
    if (!all) return;
    Thread *lanes[LANES];
    for (int lane = 0; lane < LANES; lane++) lanes[lane] = static_cast<Thread *>(all[lane]);
    while (current->products.committed.size() > pending) {
        const std::vector<Wgmma> &oldest = current->products.committed.front();
        for (size_t place = 0; place < oldest.size(); place++) {
            oldest[place].element == Element::Int8 ? multiply<int32_t>(lanes, place) : multiply<float>(lanes, place);
        }
        for (Thread *lane : lanes) lane->products.committed.pop_front();
    }
}

} // namespace emulator
