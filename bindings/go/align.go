package bli

// #include <bli.h>
import "C"

import "context"

// Span is the bytes Start to End, exclusive, of one sentence.
type Span struct{ Start, End int }

// In returns the span's part of its sentence.
func (s Span) In(sentence string) string { return sentence[s.Start:s.End] }

func (s Span) toC() C.bli_span { return C.bli_span{start: position(s.Start), end: position(s.End)} }

func spanFromC(span C.bli_span) Span { return Span{int(span.start), int(span.end)} }

// Link says that the source word at one index translates the target word at another.
type Link struct {
	Source, Target int
	Score          float32 // From 0 to 1.
}

func (l Link) toC() C.bli_link {
	return C.bli_link{source: position(l.Source), target: position(l.Target), score: C.float(l.Score)}
}

func linkFromC(link C.bli_link) Link {
	return Link{int(link.source), int(link.target), float32(link.score)}
}

// Alignment holds the words and links of one sentence pair.
type Alignment struct {
	SourceWords, TargetWords []Span
	Links                    []Link      // Sorted. A pair that is not done has none.
	Similarities             [][]float32 // Cosines by source word, then target word, with Options.KeepSimilarities.
	Status                   ItemStatus
}

// Alignments are those of a batch. Pairs is a copy: it outlives Close, and changing it does not affect the methods.
type Alignments struct {
	Pairs  []Alignment
	handle *handle[*C.bli_alignments]
	count  int
}

// AlignPair finds and links the words of two strings. A pair that cannot be done is an error.
func (m *Model) AlignPair(ctx context.Context, source, target string, options *Options) (Alignment, error) {
	alignments, err := m.Align(ctx, []string{source}, []string{target}, options)
	if err != nil {
		return Alignment{}, err
	}
	defer alignments.Close()
	return alignments.Pairs[0], alignments.Pairs[0].Status.Err()
}

// Align finds and links the words of sentence pairs.
func (m *Model) Align(ctx context.Context, sources, targets []string, options *Options) (*Alignments, error) {
	if err := sameLengths(len(sources), len(targets)); err != nil {
		return nil, err
	}
	source, target, statuses := packText(sources), packText(targets), make([]ItemStatus, len(sources))
	return m.align(ctx, options, statuses, func(c *call, out **C.bli_alignments) C.bli_status {
		return C.bli_model_align(c.model, source.items, source.offsets, target.items, target.offsets, source.count,
			options.words(), c.options, c.control, out, first[C.bli_item_status](statuses), c.failure)
	})
}

// AlignWords is Align with the caller's own words, which are in order and do not overlap.
func (m *Model) AlignWords(
	ctx context.Context, sources, targets []string, sourceWords, targetWords [][]Span, options *Options,
) (*Alignments, error) {
	if err := sameLengths(len(sources), len(targets), len(sourceWords), len(targetWords)); err != nil {
		return nil, err
	}
	source, target, statuses := packText(sources), packText(targets), make([]ItemStatus, len(sources))
	sourceSpans, targetSpans := packLists(sourceWords, Span.toC), packLists(targetWords, Span.toC)
	return m.align(ctx, options, statuses, func(c *call, out **C.bli_alignments) C.bli_status {
		return C.bli_model_align_words(c.model, source.items, source.offsets, sourceSpans.items, sourceSpans.offsets,
			target.items, target.offsets, targetSpans.items, targetSpans.offsets, source.count,
			c.options, c.control, out, first[C.bli_item_status](statuses), c.failure)
	})
}

func (m *Model) align(
	ctx context.Context, options *Options, statuses []ItemStatus, function func(*call, **C.bli_alignments) C.bli_status,
) (*Alignments, error) {
	aligned, err := create(ctx, m, options, func(a *C.bli_alignments) { C.bli_alignments_free(a) }, function)
	if err != nil {
		return nil, err
	}
	return &Alignments{copyAlignments(aligned.pointer, statuses), aligned, len(statuses)}, nil
}

func copyAlignments(aligned *C.bli_alignments, statuses []ItemStatus) []Alignment {
	var count C.size_t
	var linked cBatch[C.bli_link]
	C.bli_alignments_links(aligned, &count, linked.items.out(), linked.offsets.out())
	links := unpackLists(linked.batch(count), linkFromC)
	words := func(side C.bli_side) [][]Span {
		var spans cBatch[C.bli_span]
		C.bli_alignments_words(aligned, side, spans.items.out(), spans.offsets.out())
		return unpackLists(spans.batch(count), spanFromC)
	}
	sourceWords, targetWords := words(C.BLI_SOURCE), words(C.BLI_TARGET)
	var values cBatch[C.float]
	C.bli_alignments_similarities(aligned, values.items.out(), values.offsets.out())
	cosines := unpackLists(values.batch(count), func(value C.float) float32 { return float32(value) })

	pairs := make([]Alignment, count)
	for i := range pairs {
		pairs[i] = Alignment{sourceWords[i], targetWords[i], links[i], nil, statuses[i]}
		matrix := Vectors{cosines[i], len(targetWords[i])}
		for row := 0; row < matrix.Len(); row++ {
			pairs[i].Similarities = append(pairs[i].Similarities, matrix.Row(row))
		}
	}
	return pairs
}

// Project carries each pair's list of source spans, such as tags or names, over to its target. Places may end inside
// a compound, nest as the spans did and never cross. A span without words of its own becomes an empty one.
func (a *Alignments) Project(spans [][]Span) ([][]Span, []ItemStatus, error) {
	if err := sameLengths(a.count, len(spans)); err != nil {
		return nil, nil, err
	}
	given, places, statuses := packLists(spans, Span.toC), packLists(spans, Span.toC), make([]ItemStatus, a.count)
	err := a.handle.use(func(aligned *C.bli_alignments, failure **C.bli_error) C.bli_status {
		return C.bli_alignments_project(aligned, given.items, given.offsets, places.items,
			first[C.bli_item_status](statuses), failure)
	})
	if err != nil {
		return nil, nil, err
	}
	return unpackLists(places, spanFromC), statuses, nil
}

// Close frees what Project and TrainedAligner need.
func (a *Alignments) Close() error { return a.handle.close() }
