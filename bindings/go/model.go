package bli

// #include <bli.h>
import "C"

import "context"

// Model is a multilingual encoder on a device, with its threads.
type Model struct {
	handle      *handle[*C.bli_model]
	description Description
}

// NoModel is the nil model. It aligns and makes lexicons with [AlignerFastAlign], makes lexicons from links, and mines
// ready-made vectors.
var NoModel *Model

// Description holds the facts of a model.
type Description struct {
	Dimension int // The length of a sentence's vector.
	Layers    int
	Device    string
}

// Open opens a folder, or a model by its name on the Hugging Face hub. The empty name is sentence-transformers/LaBSE.
// A model that is not in the hub's cache is downloaded.
func Open(ctx context.Context, name string, options *ModelOptions) (*Model, error) {
	free := func(model *C.bli_model) { C.bli_model_free(model) }
	var dimension, layers C.size_t
	var device *C.char
	opened, err := create(ctx, nil, options, free, func(c *call, out **C.bli_model) C.bli_status {
		status := C.bli_model_open(chars(name), length(name), c.modelOptions, c.control, out, c.failure)
		if status == C.BLI_OK {
			C.bli_model_describe(*out, &dimension, &layers, &device)
		}
		return status
	})
	if err != nil {
		return nil, err
	}
	return &Model{opened, Description{int(dimension), int(layers), C.GoString(device)}}, nil
}

// Describe returns the facts of the model. Those of NoModel are zero.
func (m *Model) Describe() Description {
	if m == nil {
		return Description{}
	}
	return m.description
}

// Close frees the model and joins its threads, or leaves that to the last call in flight. Later calls return
// [ErrClosed]. Like every Close of this package, it may be repeated and always returns nil.
func (m *Model) Close() error {
	if m == nil {
		return nil
	}
	return m.handle.close()
}

// Vectors is a row-major matrix with a row for each sentence.
type Vectors struct {
	Values    []float32
	Dimension int
}

// Len returns the number of rows.
func (v Vectors) Len() int {
	if v.Dimension <= 0 {
		return 0
	}
	return len(v.Values) / v.Dimension
}

// Row returns one sentence's vector, without copying it.
func (v Vectors) Row(index int) []float32 {
	end := (index + 1) * v.Dimension
	return v.Values[end-v.Dimension : end : end]
}

// Embed returns a unit-length vector and a status for each sentence. The vector of one that is not done is zero.
func (m *Model) Embed(ctx context.Context, sentences []string) (Vectors, []ItemStatus, error) {
	return m.EmbedSide(ctx, sentences, SideSource)
}

// EmbedSide is Embed for either language. Only the encoders of mBART and NLLB tell them apart.
func (m *Model) EmbedSide(ctx context.Context, sentences []string, side Side) (Vectors, []ItemStatus, error) {
	text, dimension := packText(sentences), m.Describe().Dimension
	values, statuses := make([]float32, len(sentences)*dimension), make([]ItemStatus, len(sentences))
	err := m.invoke(ctx, nil, func(c *call) C.bli_status {
		return C.bli_model_embed_side(c.model, text.items, text.offsets, text.count, C.bli_side(side), c.control,
			first[C.float](values), C.size_t(len(values)), first[C.bli_item_status](statuses), c.failure)
	})
	if err != nil {
		return Vectors{}, nil, err
	}
	return Vectors{values, dimension}, statuses, nil
}
