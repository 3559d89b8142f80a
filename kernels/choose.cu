// The next tokens of each hypothesis from its row of logits, so that only they go back to the host.
//
// A block owns a row. One pass gives the normaliser and each thread's greatest logit, and the best tokens then lie with
// a few threads, whose shares a second pass reads again. A draw takes more passes, with the row in the second-level
// cache: the nucleus is found without sorting, by bisecting the value of its least logit.

#include "lists.cuh"

struct Constraint {
    Rows banned;
    uint64_t seed;
};

struct Choose : Kernel {
    static constexpr int THREADS = 256;
    static constexpr int RESIDENT_BLOCKS = 2;
    static constexpr int WARPS = THREADS / WARP;
    // In shared memory: a Choice for each warp, a score and an index for each thread, and two words.
    static constexpr int SCORES_AT = 8 * WARPS, HOPEFUL_AT = SCORES_AT + 4 * THREADS;
    static constexpr int COUNT_AT = HOPEFUL_AT + 4 * THREADS, FLOOR_AT = COUNT_AT + 4, SHARED_BYTES = FLOOR_AT + 4;
    static constexpr int ROWS = 1;
    // The leading bits of an f32 that tell any two f16 apart.
    static constexpr int RANK_BITS = 19;

    struct alignas(8) Choice {
        float score;
        uint32_t token;

        DEVICE bool beats(Choice other) const { return score > other.score || (score == other.score && token < other.token); }
    };

    Table<Constraint> constraints;
    Table<uint32_t> banned;
    Half *logits;
    Choice *out;
    uint32_t pitch, vocabulary, choices, top_k;
    // Zero to take the best tokens, and not draw one.
    float temperature, top_p;

    // Of the logits that one thread reads: the greatest, the eight among which it lies, and the sum of exp(logit − peak).
    struct Share {
        float peak;
        uint32_t first;
        float mass;
    };

    DEVICE void run() const {
        if (block_index() >= constraints.size()) return;
        Constraint constraint = constraints[block_index()];
        Share own = survey();
        float peak = over_block({own.peak, 0}, [](Choice a, Choice b) { return b.beats(a) ? b : a; }).score;
        float normaliser = peak + logf(sum_over_block(own.mass * fast_exp2((own.peak - peak) * LOG2_E)));
        for (uint32_t i = thread_index(); i < constraint.banned.count; i += THREADS) {
            store(row() + banned[constraint.banned.first + i], Half(0xfc00));
        }
        sync_block();
        Choice chosen = temperature > 0 ? draw(constraint.seed) : best(own);
        if (thread_index() < choices) store(places() + thread_index(), Choice{chosen.score - normaliser, chosen.token});
    }

    DEVICE Share survey() const {
        // Below every f16, and finite, so that −∞ adds nothing.
        Share own = {-1e9f, vocabulary, 0};
#pragma unroll 4
        for (uint32_t first = 8 * thread_index(); first < vocabulary; first += 8 * THREADS) {
            Eight values = eight_at(first);
            float peak = fmaxf(own.peak, largest(values)), mass = own.mass * fast_exp2((own.peak - peak) * LOG2_E);
#pragma unroll
            for (int i = 0; i < 8; i++) mass += fast_exp2((values.at[i] - peak) * LOG2_E);
            own = {peak, peak > own.peak ? first : own.first, mass};
        }
        return own;
    }

    // Thread i gets the i-th best token. Until then, the row's output holds them as keys.
    DEVICE Choice best(Share own) const {
        uint64_t *keys = reinterpret_cast<uint64_t *>(places());
        if (thread_index() < choices) store(keys + thread_index(), uint64_t(0));
        uint32_t base = shared_base();
        float floor = least_score_of_the_best(own);
        if (own.peak >= floor) shared<uint32_t>(base + HOPEFUL_AT + 4 * atomic_add_shared(base + COUNT_AT, 1)) = thread_index();
        sync_block();
        uint32_t hopeful = shared<uint32_t>(base + COUNT_AT);
        for (uint32_t i = thread_index(); i < hopeful * divide_up(vocabulary, 8 * THREADS); i += THREADS) {
            uint32_t first = 8 * (i / hopeful * THREADS + shared<uint32_t>(base + HOPEFUL_AT + 4 * (i % hopeful)));
            if (first >= vocabulary) continue;
            Eight values = eight_at(first);
#pragma unroll
            for (int place = 0; place < 8; place++) {
                float logit = values.at[place];
                if (logit >= floor && logit > -infinity()) insert_key(keys, choices, key_of(logit, first + place));
            }
        }
        sync_block();
        uint64_t key = thread_index() < choices ? load_fresh(keys + thread_index()) : 0;
        return key ? Choice{score_of(key >> 32), index_of(key)} : Choice{-infinity(), vocabulary};
    }

    // Each thread names a logit that is not banned. Enough of those reach the result.
    DEVICE float least_score_of_the_best(Share own) const {
        uint32_t base = shared_base(), better = 0;
        Choice named = {own.first < vocabulary ? largest(eight_at(own.first)) : -infinity(), thread_index()};
        shared<float>(base + SCORES_AT + 4 * thread_index()) = named.score;
        sync_block();
#pragma unroll 8
        for (uint32_t other = 0; other < THREADS; other++) {
            better += Choice{shared<float>(base + SCORES_AT + 4 * other), other}.beats(named);
        }
        if (better == choices - 1) shared<float>(base + FLOOR_AT) = named.score, shared<uint32_t>(base + COUNT_AT) = 0;
        sync_block();
        return shared<float>(base + FLOOR_AT);
    }

    DEVICE Choice draw(uint64_t seed) const {
        float peak = best_by([](float logit, uint32_t) { return logit; }).score, slope = LOG2_E / temperature;
        auto weight = [=](float logit) { return fast_exp2((logit - peak) * slope); };
        uint32_t floor = top_k < vocabulary ? highest_floor(0, top_k, [](float) { return 1.0f; }) : 0;
        if (top_p < 1) floor = highest_floor(floor, top_p * sum_from(floor, weight), weight);
        Choice drawn = best_by([&](float logit, uint32_t token) {
            return coarse_rank(logit) >= floor ? logit / temperature + gumbel(seed, token) : -infinity();
        });
        if (drawn.token < vocabulary) drawn.score = load_eight(row() + drawn.token / 8 * 8).at[drawn.token % 8];
        return drawn;
    }

    static DEVICE float gumbel(uint64_t seed, uint32_t token) {
        uint64_t mixed = (seed ^ token) + 0x9e3779b97f4a7c15;
        mixed = (mixed ^ mixed >> 30) * 0xbf58476d1ce4e5b9;
        mixed = (mixed ^ mixed >> 27) * 0x94d049bb133111eb;
        return -logf(-logf((float(uint32_t((mixed ^ mixed >> 31) >> 41)) + 0.5f) / (1 << 23)));
    }

    // Rises with the logit.
    static DEVICE uint32_t coarse_rank(float logit) { return rank_of(logit) >> (32 - RANK_BITS); }

    template <class Weight> DEVICE float sum_from(uint32_t floor, Weight weight) const {
        return sum_of([=](float logit) { return coarse_rank(logit) >= floor ? weight(logit) : 0; });
    }

    // The highest rank, but at least `lowest`, from which on the weights add up to the goal.
    template <class Weight> DEVICE uint32_t highest_floor(uint32_t lowest, float goal, Weight weight) const {
        uint32_t floor = 0;
        for (uint32_t bit = 1 << (RANK_BITS - 1); bit; bit /= 2) {
            if (sum_from(floor | bit, weight) >= goal) floor |= bit;
        }
        return floor > lowest ? floor : lowest;
    }

    DEVICE Half *row() const { return logits + uint64_t(block_index()) * pitch; }

    DEVICE Choice *places() const { return out + block_index() * choices; }

    // −∞ beyond the vocabulary.
    DEVICE Eight eight_at(uint32_t first) const {
        Eight values = load_eight(row() + first);
#pragma unroll
        for (int i = 0; i < 8; i++) values.at[i] = first + i < vocabulary ? values.at[i] : -infinity();
        return values;
    }

    // Never a NaN.
    static DEVICE float largest(Eight values) {
        float peak = -infinity();
#pragma unroll
        for (int i = 0; i < 8; i++) peak = fmaxf(peak, values.at[i]);
        return peak;
    }

    template <class Visit> DEVICE void for_each(Visit visit) const {
        for (uint32_t first = 8 * thread_index(); first < vocabulary; first += 8 * THREADS) {
            Eight values = load_eight(row() + first);
#pragma unroll
            for (int i = 0; i < 8; i++) {
                if (first + i < vocabulary) visit(values.at[i], first + i);
            }
        }
    }

    // Every thread gets the same result, combined in a fixed order.
    template <class Combine> static DEVICE Choice over_block(Choice own, Combine combine) {
        for (int mask = 1; mask < WARP; mask *= 2) {
            float score = shuffle_xor(own.score, mask);
            own = combine(own, {score, as_bits(shuffle_xor(as_float(own.token), mask))});
        }
        if (lane_index() == 0) shared<Choice>(shared_base() + 8 * warp_index()) = own;
        sync_block();
        own = shared<Choice>(shared_base());
        for (int warp = 1; warp < WARPS; warp++) own = combine(own, shared<Choice>(shared_base() + 8 * warp));
        sync_block();
        return own;
    }

    static DEVICE float sum_over_block(float own) {
        return over_block({own, 0}, [](Choice a, Choice b) { return Choice{a.score + b.score, 0}; }).score;
    }

    template <class Term> DEVICE float sum_of(Term term) const {
        float sum = 0;
        for_each([&](float logit, uint32_t) { sum += term(logit); });
        return sum_over_block(sum);
    }

    // Without any score above −∞, the token is the vocabulary's size.
    template <class Score> DEVICE Choice best_by(Score score) const {
        Choice best = {-infinity(), vocabulary};
        for_each([&](float logit, uint32_t token) {
            float value = score(logit, token);
            if (value > best.score) best = {value, token};
        });
        return over_block(best, [](Choice a, Choice b) { return b.beats(a) ? b : a; });
    }
};

EXPORT_KERNEL(choose, Choose)
