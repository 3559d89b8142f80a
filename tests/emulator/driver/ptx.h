// kernels/ptx.cuh for the host. Taking that header's guard keeps it out.

#define BLI_PTX_CUH

#define DEVICE inline

#define EXPORT_KERNEL(name, Type) const bool name##_is_exported = export_kernel<Type>(#name, SHAPE_OF(Type));

template <class Type> bool export_kernel(std::string name, std::array<uint32_t, 6> shape) {
    auto run = [](const void *parameters) { static_cast<const Type *>(parameters)->run(); };
    emulator::kernels()[name + "_sm" + std::to_string(KERNEL_PATH)] = {
        run, shape[0], shape[1], shape[2], shape[3], shape[4], shape[5], Type::RESIDENT_BLOCKS, KERNEL_PATH};
    return true;
}

template <int N> struct alignas(4 * N) Words { uint32_t at[N]; };
struct alignas(64) TensorMap { uint64_t opaque[16]; };

template <class T> T from_bytes(const void *bytes) {
    T value;
    std::memcpy(&value, bytes, sizeof value);
    return value;
}

inline float as_float(uint32_t bits) { return from_bytes<float>(&bits); }
inline uint32_t as_bits(float value) { return from_bytes<uint32_t>(&value); }
inline int count_ones(uint32_t bits) { return __builtin_popcount(bits); }
inline int lowest_one(uint32_t bits) { return __builtin_ffs(bits) - 1; }
inline uint32_t low_halves(uint32_t first, uint32_t second) { return (first & 0xffff) | second << 16; }
inline uint32_t high_halves(uint32_t first, uint32_t second) { return first >> 16 | (second & 0xffff0000); }
inline float fast_exp2(float x) { return exp2f(x); }
inline float fast_reciprocal(float x) { return 1 / x; }

inline uint32_t pack_halves(float low, float high) {
    return low_halves(emulator::float_to_half(low), emulator::float_to_half(high));
}

inline void unpack_halves(uint32_t word, float &low, float &high) {
    low = emulator::half_to_float(word), high = emulator::half_to_float(word >> 16);
}

inline uint32_t thread_index() { return emulator::current->index; }
inline uint32_t block_index() { return emulator::current_block; }
inline uint32_t block_count() { return emulator::grid_blocks; }
using emulator::sync_block;
inline void sync_warp() { emulator::meet_warp("bar.warp.sync", nullptr); }
inline uint32_t lanes_where(bool vote) { return emulator::vote(vote); }
inline uint32_t from_lane(uint32_t value, uint32_t lane) { return emulator::shuffle(value, lane); }

inline float shuffle_xor(float value, int mask) {
    return as_float(emulator::shuffle(as_bits(value), thread_index() ^ mask));
}

template <class T> void *on_card(const T *at) {
    return emulator::global_bytes(reinterpret_cast<uintptr_t>(at), sizeof(T), alignof(T));
}

template <class T> T load(const T *from) { return from_bytes<T>(on_card(from)); }
template <class T> void store(T *to, T value) { std::memcpy(on_card(to), &value, sizeof value); }
template <class T> T load_fresh(const T *from) { return load(from); }
template <int N> Words<N> load_read_only(const void *from) { return load(static_cast<const Words<N> *>(from)); }

template <class T> T atomic_max(T *at, T value) {
    emulator::give_way();
    T held = load(at);
    store(at, held > value ? held : value);
    return held;
}

inline uint32_t atomic_add(uint32_t *at, uint32_t value) {
    emulator::give_way();
    uint32_t held = load(at);
    store(at, held + value);
    return held;
}

inline uint32_t shared_base() { return emulator::SHARED_BASE; }

template <class T> T &shared(uint32_t address) {
    return *reinterpret_cast<T *>(emulator::shared_bytes(address, sizeof(T), alignof(T)));
}

inline uint32_t atomic_add_shared(uint32_t address, uint32_t value) {
    emulator::give_way();
    return (shared<uint32_t>(address) += value) - value;
}

inline Words<4> load_matrices(uint32_t row) {
    Words<4> out;
    emulator::load_matrices(row, out.at);
    return out;
}

#if KERNEL_PATH < 80

inline void mma_16x8x8(float (&sums)[4], uint32_t a0, uint32_t a1, uint32_t b) {
    uint32_t a[] = {a0, a1};
    emulator::mma(8, sums, a, &b);
}

inline void mma_int8_8x8x16(uint32_t &first, uint32_t &second, uint32_t a, uint32_t b) {
    uint32_t sums[] = {first, second};
    emulator::mma_int8(8, sums, &a, &b);
    first = sums[0], second = sums[1];
}

#else

inline void mma_16x8x16(float (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) {
    uint32_t b[] = {b0, b1};
    emulator::mma(16, sums, a.at, b);
}

inline void mma_int8_16x8x32(uint32_t (&sums)[4], Words<4> a, uint32_t b0, uint32_t b1) {
    uint32_t b[] = {b0, b1};
    emulator::mma_int8(16, sums, a.at, b);
}

inline void copy_async(uint32_t to, const void *from, bool present) {
    emulator::copy_async(to, present ? reinterpret_cast<uintptr_t>(from) : 0);
}

inline void commit_copies() { emulator::current->copies.commit(); }
template <int PENDING> void wait_for_copies() { emulator::wait_for_copies(PENDING); }

#endif
#if KERNEL_PATH >= 90

using emulator::barrier_init, emulator::barrier_wait, emulator::copy_box, emulator::publish_barriers;
inline void barrier_arrive(uint32_t barrier) { emulator::barrier_arrive(barrier, 0); }
inline void barrier_arrive_expecting(uint32_t barrier, uint32_t bytes) { emulator::barrier_arrive(barrier, bytes); }

// Registers are not counted here.
template <int COUNT> void shrink_registers() { emulator::meet_warp("setmaxnreg.dec", nullptr); }
template <int COUNT> void grow_registers() { emulator::meet_warp("setmaxnreg.inc", nullptr); }
template <class Sum> void pin_register(Sum &) {}

inline void wgmma_fence() { emulator::meet_warp("wgmma.fence", nullptr), emulator::current->fenced = true; }
inline void wgmma_commit() { emulator::meet_warp("wgmma.commit_group", nullptr), emulator::current->products.commit(); }
template <int PENDING> void wgmma_wait() { emulator::wgmma_wait(PENDING); }

template <int N> void wgmma_f16(float (&sums)[N][4], uint64_t a, uint64_t b) {
    emulator::wgmma({emulator::Element::F16, sums[0], 8 * N, a, b});
}

template <int N> void wgmma_fp8(float (&sums)[N][4], uint64_t a, uint64_t b) {
    emulator::wgmma({emulator::Element::E4m3, sums[0], 8 * N, a, b});
}

template <int N> void wgmma_int8(uint32_t (&sums)[N][4], uint64_t a, uint64_t b) {
    emulator::wgmma({emulator::Element::Int8, sums[0], 8 * N, a, b});
}

inline uint32_t pack_fp8(float low, float high) {
    return emulator::float_to_e4m3(low) | emulator::float_to_e4m3(high) << 8;
}

inline float fast_tanh(float x) { return tanhf(x); }

#endif
