// A stand-in for libcuda, with the calls that src/device/cuda makes. It runs its own kernels whatever module it is
// given. A stream does nothing until it is waited for, so a missing wait shows.

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <mutex>
#include <set>

#include "machine.h"

using namespace emulator;

namespace {

enum Status { SUCCESS = 0, OUT_OF_MEMORY = 2, NO_DEVICE = 100, UNSUPPORTED_PTX = 222, NOT_FOUND = 500, FAILED = 719 };

using Work = std::vector<std::function<void()>>;

struct Module {
    std::vector<uint64_t> globals;
};

struct KernelNode {
    Kernel *kernel;
    unsigned grid[3], block[3], shared_bytes;
    void **arguments, **extra;
};

struct alignas(64) Parameters {
    unsigned char bytes[512];
};

std::mutex one_at_a_time;
std::map<const char *, size_t> pinned;
int context_users;
thread_local int bound_contexts;
thread_local size_t graph_launches, waits_beside_work;
thread_local std::set<Work *> streams_with_launches;
thread_local std::string last_fault;

int capability() { return setting("BLI_EMULATOR_CAPABILITY", 90); }

template <class Call> Status guarded(Call call) {
    std::lock_guard<std::mutex> lock(one_at_a_time);
    try {
        return call();
    } catch (const Fault &fault) {
        last_fault = "emulator: " + fault.message;
        return FAILED;
    }
}

template <class Call> Status in_context(Call call) {
    return guarded([&] {
        require(bound_contexts > 0 && context_users > 0, "a call is made without a context");
        return call();
    });
}

bool is_pinned(const void *start, size_t bytes) {
    auto after = pinned.upper_bound(static_cast<const char *>(start));
    if (after == pinned.begin()) return false;
    auto [base, size] = *std::prev(after);
    return static_cast<const char *>(start) + bytes <= base + size;
}

// Copies between the host and the card when the stream gets there.
Status copy_later(Work *stream, const void *host, size_t bytes, std::function<void()> copy) {
    return in_context([&] {
        stream->push_back([=, was_pinned = is_pinned(host, bytes)] {
            require(!was_pinned || is_pinned(host, bytes), "pinned memory is used after it was freed");
            copy();
        });
        return SUCCESS;
    });
}

std::function<void()> launch_of(const KernelNode &node) {
    const Kernel &kernel = *node.kernel;
    require(node.grid[0] > 0 && node.grid[0] < 1u << 31, "a grid's size is out of range");
    require(node.grid[1] * node.grid[2] * node.block[1] * node.block[2] == 1, "only one dimension is emulated");
    require(node.block[0] == kernel.threads && !node.extra, "a launch does not fit its kernel");
    require(node.shared_bytes <= kernel.shared_limit, "a launch asks for more shared memory than it has opted in to");
    Parameters parameters;
    require(kernel.parameter_bytes <= sizeof parameters, "a kernel has too many parameters");
    std::memcpy(parameters.bytes, node.arguments[0], kernel.parameter_bytes);
    return [=, &kernel] { run_grid(kernel, node.grid[0], node.shared_bytes, parameters.bytes); };
}

template <class T> Status create(T **handle, T value = {}) {
    return in_context([&] { return *handle = new T(value), SUCCESS; });
}

template <class T> Status destroy(T *handle) {
    return in_context([&] { return delete handle, SUCCESS; });
}

} // namespace

#pragma GCC visibility push(default)
extern "C" {

// How many graphs the calling thread has launched.
size_t bli_emulator_graph_launches() { return graph_launches; }

// How often it has waited for one stream while it had kernels under way on another.
size_t bli_emulator_waits_beside_work() { return waits_beside_work; }

int cuGetErrorString(int status, const char **text) {
    *text = status == FAILED ? last_fault.c_str() : status == NO_DEVICE ? "no card is present" : "refused";
    return SUCCESS;
}

int cuDriverGetVersion(int *version) { return *version = setting("BLI_EMULATOR_DRIVER_VERSION", 12000), SUCCESS; }
int cuDeviceGetCount(int *count) { return *count = setting("BLI_EMULATOR_CARDS", 1), SUCCESS; }
int cuInit(unsigned) { return setting("BLI_EMULATOR_CARDS", 1) > 0 ? SUCCESS : NO_DEVICE; }
int cuDeviceTotalMem_v2(size_t *bytes, int) { return *bytes = setting("BLI_EMULATOR_MEMORY", 1 << 30), SUCCESS; }
int cuDeviceGet(int *device, int ordinal) { return *device = ordinal, SUCCESS; }
int cuDeviceGetName(char *name, int room, int) { return std::snprintf(name, room, "host emulator (no GPU)"), SUCCESS; }

int cuDeviceGetAttribute(int *value, int attribute, int) {
    enum { MULTIPROCESSORS = 16, L2_BYTES = 38, MAJOR = 75, MINOR = 76 };
    switch (attribute) {
    // Few enough for small inputs to take a persistent grid round its loop, and enough to use both sizes of tile.
    case MULTIPROCESSORS: return *value = 4, SUCCESS;
    // Small enough for a search of a few thousand short rows to take several launches.
    case L2_BYTES: return *value = 256 << 10, SUCCESS;
    case MAJOR: return *value = capability() / 10, SUCCESS;
    case MINOR: return *value = capability() % 10, SUCCESS;
    default: return NOT_FOUND;
    }
}

int cuDevicePrimaryCtxRetain(void **context, int) {
    return guarded([&] { return *context = &context_users, context_users++, SUCCESS; });
}

int cuDevicePrimaryCtxRelease_v2(int) {
    return guarded([] { return context_users--, SUCCESS; });
}

int cuCtxPushCurrent_v2(void *) { return bound_contexts++, SUCCESS; }
int cuCtxPopCurrent_v2(void **context) { return *context = &context_users, bound_contexts--, SUCCESS; }

// ---- Modules

int cuModuleLoadData(Module **module, const void *) {
    return setting("BLI_EMULATOR_REFUSES_KERNELS", 0) ? UNSUPPORTED_PTX : create(module);
}

int cuModuleUnload(Module *module) {
    return in_context([&] {
        for (uint64_t global : module->globals) release(global);
        return delete module, SUCCESS;
    });
}

int cuModuleGetFunction(Kernel **kernel, Module *, const char *name) {
    return in_context([&] {
        if (!kernels().count(name)) return NOT_FOUND;
        *kernel = &kernels().at(name);
        require(int((*kernel)->path) <= capability(), "a kernel needs a newer card");
        return SUCCESS;
    });
}

int cuModuleGetGlobal_v2(uint64_t *address, size_t *bytes, Module *module, const char *symbol) {
    return in_context([&] {
        std::string name = symbol;
        auto found = kernels().find(name.substr(0, name.rfind("_shape")));
        if (found == kernels().end()) return NOT_FOUND;
        const Kernel &kernel = found->second;
        uint32_t shape[] = {kernel.threads, kernel.shared_bytes,    kernel.rows,
                            kernel.columns, kernel.parameter_bytes, kernel.parameter_alignment};
        *address = allocate(*bytes = sizeof shape);
        if (!*address) return OUT_OF_MEMORY;
        module->globals.push_back(*address);
        return std::memcpy(global_bytes(*address, sizeof shape, 4), shape, sizeof shape), SUCCESS;
    });
}

int cuFuncSetAttribute(Kernel *kernel, int attribute, int value) {
    return in_context([&] {
        enum { MAX_DYNAMIC_SHARED_BYTES = 8 };
        int limit = capability() == 90 ? 227 : capability() >= 80 ? 99 : 64;
        require(attribute == MAX_DYNAMIC_SHARED_BYTES && value <= limit * 1024, "the card has less shared memory");
        return kernel->shared_limit = value, SUCCESS;
    });
}

int cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, Kernel *, int, size_t) {
    return in_context([&] { return *blocks = 1, SUCCESS; });
}

// ---- Memory

int cuMemGetInfo_v2(size_t *free, size_t *total) {
    return in_context([&] { return *free = *total = free_bytes(), SUCCESS; });
}

int cuMemAlloc_v2(uint64_t *address, size_t bytes) {
    return in_context([&] {
        require(bytes > 0, "an allocation is empty");
        return (*address = allocate(bytes)) ? SUCCESS : OUT_OF_MEMORY;
    });
}

int cuMemFree_v2(uint64_t address) {
    return in_context([&] { return release(address), SUCCESS; });
}

int cuMemHostAlloc(char **start, size_t bytes, unsigned) {
    return in_context([&] { return pinned[*start = new char[bytes]] = bytes, SUCCESS; });
}

int cuMemFreeHost(char *start) {
    return in_context([&] { return pinned.erase(start), delete[] start, SUCCESS; });
}

int cuMemcpyHtoDAsync_v2(uint64_t to, const void *from, size_t bytes, Work *stream) {
    return copy_later(stream, from, bytes, [=] { std::memcpy(global_bytes(to, bytes, 1), from, bytes); });
}

int cuMemcpyDtoHAsync_v2(void *to, uint64_t from, size_t bytes, Work *stream) {
    return copy_later(stream, to, bytes, [=] { std::memcpy(to, global_bytes(from, bytes, 1), bytes); });
}

int cuMemsetD8Async(uint64_t to, unsigned char value, size_t bytes, Work *stream) {
    auto fill = [=] { std::memset(global_bytes(to, bytes, 1), value, bytes); };
    return in_context([&] { return stream->push_back(fill), SUCCESS; });
}

int cuTensorMapEncodeTiled(void *out, int type, unsigned rank, uint64_t address, const uint64_t *sizes,
                           const uint64_t *strides, const uint32_t *box, const uint32_t *steps, int interleave,
                           int swizzle, int, int fill) {
    return in_context([&] {
        enum { FLOAT16 = 6, SWIZZLE_128_BYTES = 3 };
        require(type == FLOAT16 && rank == 2 && steps[0] == 1 && steps[1] == 1 && interleave == 0 && fill == 0 &&
                    swizzle == SWIZZLE_128_BYTES && 2 * box[0] == 128,
                "this kind of tensor map is not emulated");
        require(reinterpret_cast<uintptr_t>(out) % 64 == 0 && address % 16 == 0 && strides[0] % 16 == 0,
                "a tensor map, its address or its stride is misaligned");
        require(sizes[0] > 0 && sizes[1] > 0 && strides[0] >= 2 * sizes[0] && box[1] > 0 && box[1] <= 256,
                "a tensor map's sizes are out of range");
        TensorMap map = {address, sizes[0], sizes[1], strides[0], box[0], box[1]};
        return std::memcpy(out, &map, sizeof map), SUCCESS;
    });
}

// ---- Streams and graphs

int cuStreamCreate(Work **stream, unsigned) { return create(stream); }
int cuStreamDestroy_v2(Work *stream) { return destroy(stream); }

int cuStreamSynchronize(Work *stream) {
    return in_context([&] {
        streams_with_launches.erase(stream);
        waits_beside_work += !streams_with_launches.empty();
        if (!streams_with_launches.empty() && setting("BLI_EMULATOR_TELLS_OVERLAP", 0)) std::fputs("overlap\n", stderr);
        Work due;
        due.swap(*stream);
        for (auto &step : due) step();
        return SUCCESS;
    });
}

int cuLaunchKernel(Kernel *kernel, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned x, unsigned y,
                   unsigned z, unsigned shared_bytes, Work *stream, void **arguments, void **extra) {
    KernelNode node = {kernel, {grid_x, grid_y, grid_z}, {x, y, z}, shared_bytes, arguments, extra};
    streams_with_launches.insert(stream);
    return in_context([&] { return stream->push_back(launch_of(node)), SUCCESS; });
}

int cuGraphCreate(Work **graph, unsigned) { return create(graph); }
int cuGraphDestroy(Work *graph) { return destroy(graph); }
int cuGraphInstantiateWithFlags(Work **runnable, Work *graph, unsigned long long) { return create(runnable, *graph); }
int cuGraphExecDestroy(Work *runnable) { return destroy(runnable); }

// A node's handle is its number, from one.
int cuGraphAddKernelNode_v2(size_t *added, Work *graph, const size_t *after, size_t count, const KernelNode *node) {
    return in_context([&] {
        require(graph->empty() ? count == 0 : count == 1 && after[0] == graph->size(), "a graph is not a chain");
        graph->push_back(launch_of(*node));
        return *added = graph->size(), SUCCESS;
    });
}

int cuGraphLaunch(Work *runnable, Work *stream) {
    graph_launches++;
    streams_with_launches.insert(stream);
    return in_context([&] { return stream->insert(stream->end(), runnable->begin(), runnable->end()), SUCCESS; });
}
}
#pragma GCC visibility pop
