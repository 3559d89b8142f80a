package bli

// #include <bli.h>
import "C"

import "context"

// Tagged is a translation with its source's tags.
type Tagged struct {
	Status ItemStatus
	Text   string
	// Confidences go from 0 to 1, with one for each element and lone code of the source.
	Confidences []float32
}

func freeTagged(tagged *C.bli_tagged) { C.bli_tagged_free(tagged) }

// ProjectTags puts the inline tags of each HTML, XML or XLIFF source into its plain translation.
func (m *Model) ProjectTags(ctx context.Context, sources, targets []string, options *Options) ([]Tagged, error) {
	if err := sameLengths(len(sources), len(targets)); err != nil {
		return nil, err
	}
	source, target, statuses := packText(sources), packText(targets), make([]ItemStatus, len(sources))
	tagged, err := create(ctx, m, options, freeTagged, func(c *call, out **C.bli_tagged) C.bli_status {
		return C.bli_model_project(c.model, source.items, source.offsets, target.items, target.offsets, source.count,
			c.options, c.control, out, first[C.bli_item_status](statuses), c.failure)
	})
	if err != nil {
		return nil, err
	}
	defer tagged.close()
	var count C.size_t
	var texts cBatch[C.char]
	var values cBatch[C.float]
	C.bli_tagged_get(tagged.pointer, &count, texts.items.out(), texts.offsets.out(), values.items.out(), values.offsets.out())
	confidences := unpackLists(values.batch(count), func(value C.float) float32 { return float32(value) })
	results := make([]Tagged, count)
	for i, text := range copyTexts(&texts, count) {
		results[i] = Tagged{statuses[i], text, confidences[i]}
	}
	return results, nil
}
