package bli

// #include <bli.h>
import "C"

import "context"

// Pair gives the indices of two sentences that translate each other.
type Pair struct {
	Source, Target int
	Score          float32
}

// Mine finds the sentences of two corpora that translate each other, best first. Blank sentences are left out, and of
// repeated ones a pair names the first.
func (m *Model) Mine(ctx context.Context, sources, targets []string, options *Options) ([]Pair, error) {
	source, target := packText(sources), packText(targets)
	return m.mine(ctx, options, func(c *call, out **C.bli_pairs) C.bli_status {
		return C.bli_model_mine(c.model, source.items, source.offsets, source.count,
			target.items, target.offsets, target.count, c.options, c.control, out, c.failure)
	})
}

// MineVectors is Mine for sentence vectors of any origin. Remove repeated sentences first.
func (m *Model) MineVectors(ctx context.Context, sources, targets Vectors, options *Options) ([]Pair, error) {
	dimension := sources.Dimension
	if targets.Dimension != dimension ||
		sources.Len()*dimension != len(sources.Values) || targets.Len()*dimension != len(targets.Values) {
		return nil, &Error{Status: ErrArgument, Message: "vectors must be whole rows of one dimension"}
	}
	return m.mine(ctx, options, func(c *call, out **C.bli_pairs) C.bli_status {
		return C.bli_model_mine_vectors(c.model, first[C.float](sources.Values), C.size_t(sources.Len()),
			first[C.float](targets.Values), C.size_t(targets.Len()), C.size_t(dimension),
			c.options, c.control, out, c.failure)
	})
}

func (m *Model) mine(
	ctx context.Context, options *Options, function func(*call, **C.bli_pairs) C.bli_status,
) ([]Pair, error) {
	mined, err := create(ctx, m, options, func(pairs *C.bli_pairs) { C.bli_pairs_free(pairs) }, function)
	if err != nil {
		return nil, err
	}
	defer mined.close()
	var count C.size_t
	var sources, targets cArray[C.size_t]
	var scores cArray[C.float]
	C.bli_pairs_get(mined.pointer, &count, sources.out(), targets.out(), scores.out())
	pairs := make([]Pair, count)
	for i, score := range scores.slice(count) {
		pairs[i] = Pair{int(sources.slice(count)[i]), int(targets.slice(count)[i]), float32(score)}
	}
	return pairs, nil
}

// Score returns the margin and status of each given pair. A pair that is blank on a side, or not done, scores 0.
func (m *Model) Score(
	ctx context.Context, sources, targets []string, options *Options,
) ([]float32, []ItemStatus, error) {
	if err := sameLengths(len(sources), len(targets)); err != nil {
		return nil, nil, err
	}
	source, target := packText(sources), packText(targets)
	scores, statuses := make([]float32, len(sources)), make([]ItemStatus, len(sources))
	err := m.invoke(ctx, options, func(c *call) C.bli_status {
		return C.bli_model_score(c.model, source.items, source.offsets, target.items, target.offsets, source.count,
			c.options, c.control, first[C.float](scores), first[C.bli_item_status](statuses), c.failure)
	})
	if err != nil {
		return nil, nil, err
	}
	return scores, statuses, nil
}
