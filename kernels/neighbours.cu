// The k best scores of every row and every column of a·bᵀ, chosen in the product's epilogue.
//
// Each row and column has a list in global memory and a floor. A score under both its floors is dropped in registers,
// and the few others enter the lists. So the search is exact and repeatable, and launches may overlap.
// A product with a sample of the other side sets the first floors, without which the first tiles would pass whole.

#include "selection.cuh"

// Deals the columns into k groups, and leaves each row's best score in each group in that row's k places.
template <class Product> struct SampleEpilogue {
    using Element = OfHalves;
    static constexpr int SCRATCH_BYTES = 0;
    static constexpr int M = Product::M, N = Product::N;

    struct Parameters {
        Lists lists;
        uint32_t columns;
    };

    const Parameters &sample;

    DEVICE SampleEpilogue(const Parameters &sample, uint32_t) : sample(sample) {}
    DEVICE void finish() {}

    DEVICE void take(const float (&sums)[M][N][4], uint32_t first_row, uint32_t column) {
        const Lists &lists = sample.lists;
        uint32_t group = (column / (8 * N) * 4 + lane_in_quad()) % lists.k;
#pragma unroll
        for (int r = 0; r < 2 * M; r++) {
            float top = -infinity();
#pragma unroll
            for (int i = 0; i < 2 * N; i++) {
                bool present = column + 8 * (i / 2) + 2 * lane_in_quad() + i % 2 < sample.columns;
                top = fmaxf(top, present ? sums[r / 2][i / 2][r % 2 * 2 + i % 2] : top);
            }
            uint32_t row = first_row + r / 2 * Product::ROW_STEP + r % 2 * 8 + quad_index();
            if (row < lists.rows) atomic_max(lists.keys + uint64_t(row) * lists.k + group, key_of(top, 0));
        }
    }
};

// The least of k different scores is a floor. Takes it from what the sample left, and empties the lists again.
struct SetFloors : Kernel {
    static constexpr int ROWS = THREADS;
    // A column's sample is multiplied with the operands exchanged, which need not round in the same way.
    static constexpr float SLACK = 1e-4f;

    Lists lists;

    DEVICE void run() const {
        uint64_t row = thread_in_grid();
        if (row >= lists.rows) return;
        uint32_t least = ~0u;
        for (uint32_t place = 0; place < lists.k; place++) {
            least = smaller(least, load(lists.keys + row * lists.k + place) >> 32);
            store(lists.keys + row * lists.k + place, uint64_t(0));
        }
        store(lists.floors + row, rank_of(least == 0 ? -infinity() : score_of(least) - SLACK));
    }
};

struct ExactScores : Listing {
    static constexpr bool BY_SIDE = true;

    DEVICE void keep(bool is_present, uint32_t side, uint32_t owner, uint64_t key) const {
        if (is_present) sides[side].insert(owner, key);
    }
};

struct SearchEpilogue : Selection<LargeTiles, ExactScores> {
    using Element = OfHalves;
    using Selection::Selection;
};

using Sample = ProductKernel<LargeTiles, SampleEpilogue<LargeTiles>>;
using Search = ProductKernel<LargeTiles, SearchEpilogue>;

EXPORT_KERNEL(sample, Sample)
EXPORT_KERNEL(set_floors, SetFloors)
EXPORT_KERNEL(search, Search)
