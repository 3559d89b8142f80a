// The emulated card: its memory, the threads of the block that is running, and its kernels.
//
// It is built to find faults, and says nothing about speed. Memory starts as NaNs and every access is checked. Each
// warp runs as far ahead as it can, and asynchronous work happens as late as the program allows.

#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <deque>
#include <map>
#include <string>
#include <vector>

namespace emulator {

constexpr int LANES = 32;
constexpr unsigned char POISON = 0xff;

struct Fault {
    std::string message;
};

// Abandons the stream's work. The driver's caller gets the message.
[[noreturn]] void fault(const std::string &message);

inline void require(bool holds, const char *message) {
    if (!holds) fault(message);
}

uint64_t setting(const char *variable, uint64_t otherwise);

// ---- memory.cpp

// Zero if the card is out of memory. The host cannot dereference an address.
uint64_t allocate(size_t bytes);
void release(uint64_t address);
size_t free_bytes();
unsigned char *global_bytes(uint64_t address, size_t bytes, size_t alignment);

// Not a multiple of 1024, which no kernel may count on.
constexpr uint32_t SHARED_BASE = 1024 + 128;
void reset_shared(size_t bytes);
unsigned char *shared_bytes(uint32_t address, size_t bytes, size_t alignment);

// ---- threads.cpp

struct Kernel {
    void (*run)(const void *parameters);
    // Its `Shape` from kernels/common.cuh.
    uint32_t threads, shared_bytes, rows, columns, parameter_bytes, parameter_alignment;
    uint32_t resident_blocks, path;
    uint32_t shared_limit = 48 * 1024;
};

std::map<std::string, Kernel> &kernels();
void run_grid(const Kernel &kernel, uint32_t blocks, uint32_t shared_bytes, const void *parameters);

struct Copy {
    uint32_t to;
    // Zero asks for zeros.
    uint64_t from;
};

enum class Element { F16, E4m3, Int8 };

struct Wgmma {
    Element element;
    // Floats, or integers for Int8.
    void *sums;
    int columns;
    uint64_t a, b;
};

// Asynchronous instructions, which are committed in groups and take effect when a wait demands it.
template <class Instruction> struct Groups {
    std::vector<Instruction> open;
    std::deque<std::vector<Instruction>> committed;

    void commit() { committed.push_back(std::move(open)), open.clear(); }
};

struct Thread {
    uint32_t index;
    Groups<Copy> copies;
    Groups<Wgmma> products;
    bool fenced;
};

extern Thread *current;
extern uint32_t current_block, grid_blocks;

using Waiters = std::vector<Thread *>;
void wait_among(Waiters &waiters);
void wake(Waiters &waiters);
// Lets all other threads that can run go first.
void give_way();
void sync_block();

// Waits for the whole warp. The last lane gets every lane's operands and does the work, and the others get null.
void *const *meet_warp(const char *instruction, void *operands);

// ---- warp.cpp

float half_to_float(uint16_t bits);
uint16_t float_to_half(float value);
float e4m3_to_float(uint8_t bits);
uint8_t float_to_e4m3(float value);
// Stands for a card that computes wrongly: the first term of a product that counts.
int first_term(Element element);
uint32_t shuffle(uint32_t value, uint32_t from_lane);
uint32_t vote(bool yes);
void load_matrices(uint32_t row, uint32_t *out);
void mma(int depth, float *sums, const uint32_t *a, const uint32_t *b);
void mma_int8(int rows, uint32_t *sums, const uint32_t *a, const uint32_t *b);
void copy_async(uint32_t to, uint64_t from);
void wait_for_copies(size_t pending);

// ---- hopper.cpp

// What this driver keeps in a tensor map: two dimensions of halves, under the 128-byte swizzle.
struct TensorMap {
    uint64_t address, columns, rows, row_bytes, box_columns, box_rows;
};

void reset_barriers();
void barrier_init(uint32_t barrier, uint32_t arrivals);
void publish_barriers();
void barrier_arrive(uint32_t barrier, uint32_t expected_bytes);
void barrier_wait(uint32_t barrier, uint32_t parity);
void copy_box(uint32_t to, const void *map, uint32_t column, uint32_t row, uint32_t barrier);
// False if none is in flight.
bool land_oldest_box();
void wgmma(Wgmma product);
void wgmma_wait(size_t pending);

} // namespace emulator
