// Halves, e4m3, shuffles, ldmatrix, mma.sync and cp.async, as the PTX manual defines them.

#include <algorithm>
#include <array>
#include <cmath>

#include "machine.h"

namespace emulator {
namespace {

const std::array<float, 1 << 16> VALUES_OF_HALVES = [] {
    std::array<float, 1 << 16> values;
    for (int bits = 0; bits < 1 << 16; bits++) {
        int exponent = bits >> 10 & 31, fraction = bits & 1023;
        float size = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
        if (exponent == 31) size = fraction ? NAN : INFINITY;
        values[bits] = bits >> 15 ? -size : size;
    }
    return values;
}();

// Four bits of exponent with a bias of 7, and three of fraction. There is no infinity.
const std::array<float, 256> VALUES_OF_E4M3 = [] {
    std::array<float, 256> values;
    for (int bits = 0; bits < 256; bits++) {
        int exponent = bits >> 3 & 15, fraction = bits & 7;
        float size = exponent == 0 ? std::ldexp(fraction, -9) : std::ldexp(8 + fraction, exponent - 10);
        values[bits] = (bits & 127) == 127 ? NAN : bits >> 7 ? -size : size;
    }
    return values;
}();

float element(const uint32_t *registers, int index) { return half_to_float(registers[index / 2] >> 16 * (index % 2)); }

// Calls work(every lane's operands) once the warp has met.
template <class Operands, class Work> void as_warp(const char *instruction, Operands &own, Work work) {
    void *const *all = meet_warp(instruction, &own);
    if (all) work([=](int lane) -> Operands & { return *static_cast<Operands *>(all[lane]); });
}

} // namespace

float half_to_float(uint16_t bits) { return VALUES_OF_HALVES[bits]; }

uint16_t float_to_half(float value) {
    if (std::isnan(value)) return 0x7fff;
    uint16_t sign = std::signbit(value) << 15;
    float size = std::fabs(value);
    if (size >= 65520) return sign | 0x7c00;
    // Counts units of the last place, to nearest even. The leading one and any carry land in the exponent.
    int exponent = size < 0x1p-14f ? -14 : std::ilogb(size);
    return sign | (((exponent + 14) << 10) + int(std::nearbyint(std::ldexp(size, 10 - exponent))));
}

float e4m3_to_float(uint8_t bits) { return VALUES_OF_E4M3[bits]; }

// The nearest finite one, and of two the even one.
uint8_t float_to_e4m3(float value) {
    if (std::isnan(value)) return 127;
    auto first = VALUES_OF_E4M3.begin();
    float size = std::fabs(value);
    int above = std::lower_bound(first + 1, first + 126, size) - first;
    float middle = (first[above - 1] + first[above]) / 2;
    return std::signbit(value) << 7 | (size > middle || (size == middle && above % 2 == 0) ? above : above - 1);
}

int first_term(Element element) {
    static const uint64_t faulty = setting("BLI_EMULATOR_FAULTY", 0);
    return faulty == 1 + uint64_t(element) ? (element == Element::F16 ? 1 : 8) : 0;
}

uint32_t shuffle(uint32_t value, uint32_t from_lane) {
    struct {
        uint32_t value, from_lane, result;
    } own = {value, from_lane, 0};
    as_warp("shfl", own, [](auto of) {
        for (int lane = 0; lane < LANES; lane++) of(lane).result = of(of(lane).from_lane % LANES).value;
    });
    return own.result;
}

uint32_t vote(bool yes) {
    uint32_t own = yes;
    as_warp("vote", own, [](auto of) {
        uint32_t votes = 0;
        for (int lane = 0; lane < LANES; lane++) votes |= of(lane) << lane;
        for (int lane = 0; lane < LANES; lane++) of(lane) = votes;
    });
    return own;
}

// Lanes 8i to 8i + 7 name the rows of matrix i. Each row is dealt to four consecutive lanes, in register i.
void load_matrices(uint32_t row, uint32_t *out) {
    struct {
        uint32_t row, *out;
    } own = {row, out};
    as_warp("ldmatrix", own, [](auto of) {
        for (int naming = 0; naming < LANES; naming++) {
            const unsigned char *from = shared_bytes(of(naming).row, 16, 16);
            for (int i = 0; i < 4; i++) std::memcpy(of(naming % 8 * 4 + i).out + naming / 8, from + 4 * i, 4);
        }
    });
}

// m16n8k8 and m16n8k16. `group` and `member` are the manual's groupID and threadID_in_group.
void mma(int depth, float *sums, const uint32_t *a, const uint32_t *b) {
    struct {
        float *sums;
        const uint32_t *a, *b;
    } own = {sums, a, b};
    as_warp("mma", own, [=](auto of) {
        float left[16][16], right[16][8], out[16][8];
        for (int lane = 0; lane < LANES; lane++) {
            int group = lane / 4, member = lane % 4;
            for (int i = 0; i < depth / 2; i++) {
                left[group + i / 2 % 2 * 8][2 * member + i % 2 + i / 4 * 8] = element(of(lane).a, i);
            }
            for (int i = 0; i < depth / 4; i++) right[2 * member + i % 2 + i / 2 * 8][group] = element(of(lane).b, i);
            for (int i = 0; i < 4; i++) out[group + i / 2 * 8][2 * member + i % 2] = of(lane).sums[i];
        }
        for (int k = first_term(Element::F16); k < depth; k++) {
            for (int row = 0; row < 16; row++) {
                for (int column = 0; column < 8; column++) out[row][column] += left[row][k] * right[k][column];
            }
        }
        for (int lane = 0; lane < LANES; lane++) {
            for (int i = 0; i < 4; i++) of(lane).sums[i] = out[lane / 4 + i / 2 * 8][lane % 4 * 2 + i % 2];
        }
    });
}

// m8n8k16 and m16n8k32 on signed bytes. Sums wrap.
void mma_int8(int rows, uint32_t *sums, const uint32_t *a, const uint32_t *b) {
    struct {
        uint32_t *sums;
        const uint32_t *a, *b;
    } own = {sums, a, b};
    as_warp("mma.s8", own, [=](auto of) {
        int8_t left[16][32], right[8][32];
        for (int lane = 0; lane < LANES; lane++) {
            int group = lane / 4, member = lane % 4;
            for (int i = 0; i < (rows == 8 ? 1 : 4); i++) {
                std::memcpy(&left[group + i % 2 * 8][4 * member + i / 2 * 16], of(lane).a + i, 4);
            }
            for (int i = 0; i < rows / 8; i++) std::memcpy(&right[group][4 * member + 16 * i], of(lane).b + i, 4);
        }
        for (int lane = 0; lane < LANES; lane++) {
            for (int i = 0; i < rows / 4; i++) {
                const int8_t *row = left[lane / 4 + i / 2 * 8], *column = right[lane % 4 * 2 + i % 2];
                for (int k = first_term(Element::Int8); k < 2 * rows; k++) of(lane).sums[i] += row[k] * column[k];
            }
        }
    });
}

// The target is undefined from now until the wait.
void copy_async(uint32_t to, uint64_t from) {
    std::memset(shared_bytes(to, 16, 16), POISON, 16);
    current->copies.open.push_back({to, from});
}

void wait_for_copies(size_t pending) {
    for (auto &groups = current->copies.committed; groups.size() > pending; groups.pop_front()) {
        for (Copy copy : groups.front()) {
            unsigned char *to = shared_bytes(copy.to, 16, 16);
            copy.from ? std::memcpy(to, global_bytes(copy.from, 16, 16), 16) : std::memset(to, 0, 16);
        }
    }
}

} // namespace emulator
