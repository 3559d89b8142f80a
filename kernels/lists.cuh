// Short lists of the best scores, which many threads fill at once without locks. The outcome does not depend on the
// order of arrival.

#pragma once

#include "common.cuh"

// A score's bits, mapped so that they compare as the scores do. Adding zero makes −0 and +0 one score.
DEVICE uint32_t rank_of(float score) {
    uint32_t bits = as_bits(score + 0.0f);
    return bits >> 31 ? ~bits : bits | 1u << 31;
}

DEVICE float score_of(uint32_t rank) { return as_float(rank >> 31 ? rank ^ 1u << 31 : ~rank); }

// The larger key is the better neighbour: the higher score, then the lower index. Zero is an empty place.
DEVICE uint64_t key_of(float score, uint32_t index) { return uint64_t(rank_of(score)) << 32 | ~index; }
DEVICE uint32_t index_of(uint64_t key) { return ~uint32_t(key); }

// Each place keeps the best key that ever reaches it and passes the other one on. Places only improve and are always
// sorted, so a stale read can only make the walk start early. Returns the last place's key if it got there, or zero.
DEVICE uint64_t insert_key(uint64_t *list, uint32_t k, uint64_t key) {
    uint32_t place = 0;
    for (uint32_t end = k; place < end;) {
        uint32_t middle = (place + end) / 2;
        if (load_fresh(list + middle) > key) {
            place = middle + 1;
        } else {
            end = middle;
        }
    }
    for (; place < k && key != 0; place++) {
        uint64_t held = atomic_max(list + place, key);
        if (place == k - 1) return held > key ? held : key;
        key = held < key ? held : key;
    }
    return 0;
}

struct Lists {
    // k keys per row, best first.
    uint64_t *keys;
    // One rank per row, that its k-th best is known to reach.
    uint32_t *floors;
    uint32_t rows, k;

    DEVICE float floor(uint32_t row) const { return row < rows ? score_of(load_fresh(floors + row)) : infinity(); }

    DEVICE void insert(uint32_t row, uint64_t key) const {
        if (uint64_t last = insert_key(keys + uint64_t(row) * k, k, key)) atomic_max(floors + row, uint32_t(last >> 32));
    }
};
