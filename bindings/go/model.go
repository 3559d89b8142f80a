package bli

// #include <bli.h>
import "C"

import "context"

// Model is a multilingual encoder on a device, with its threads.
type Model struct {
	handle      *handle[*C.bli_model]
	description Description
}

// NoModel is the nil model. It aligns and makes lexicons with [AlignerFastAlign], and makes lexicons from links.
var NoModel *Model

// Description holds the facts of a model.
type Description struct {
	Dimension int // The length of a sentence's vector.
	Layers    int
	Device    string
}

// ModelOptions say where and how a model runs. Zero means the default.
type ModelOptions struct {
	Device      Device
	DeviceIndex uint32 // Which GPU, with DeviceCUDA.
	Precision   Precision
	Threads     uint32 // The size of the model's own thread pool. The default is one thread for each core.

	// Such as "de". The encoders of mBART and NLLB must be told the languages of the two sides.
	SourceLanguage, TargetLanguage string
}

// Device is where a model runs.
type Device uint32

const (
	DeviceAuto Device = C.BLI_DEVICE_AUTO // The first GPU if there is one, otherwise the CPU.
	DeviceCPU  Device = C.BLI_DEVICE_CPU
	DeviceCUDA Device = C.BLI_DEVICE_CUDA
)

// Precision is the arithmetic of a model.
type Precision uint32

const (
	PrecisionAuto Precision = C.BLI_PRECISION_AUTO // f16 on a GPU; on the CPU, int8 where it keeps the quality.
	PrecisionF32  Precision = C.BLI_PRECISION_F32  // CPU only.
	PrecisionInt8 Precision = C.BLI_PRECISION_INT8 // CPU only.
	PrecisionF16  Precision = C.BLI_PRECISION_F16  // GPU only.
	PrecisionFP8  Precision = C.BLI_PRECISION_FP8  // Hopper GPUs only, and BERT and XLM-R encoders only.
)

func (o *ModelOptions) apply(c *call) {
	if o == nil {
		return
	}
	c.modelOptions = &C.bli_model_options{
		struct_size:     C.sizeof_bli_model_options,
		device:          C.bli_device(o.Device),
		device_index:    C.uint32_t(o.DeviceIndex),
		precision:       C.bli_precision(o.Precision),
		threads:         C.uint32_t(o.Threads),
		source_language: c.label(o.SourceLanguage),
		target_language: c.label(o.TargetLanguage),
	}
}

// Open opens a folder, or a model by its name on the Hugging Face hub. The empty name is sentence-transformers/LaBSE.
// Only Open and OpenTranslator may use the network, and only for a name that is not wholly in the hub's cache.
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
	text, dimension := packText(sentences), m.Describe().Dimension
	values, statuses := make([]float32, len(sentences)*dimension), make([]ItemStatus, len(sentences))
	err := m.run(ctx, nil, func(c *call) C.bli_status {
		return C.bli_model_embed(c.model, text.items, text.offsets, text.count, c.control,
			first[C.float](values), C.size_t(len(values)), first[C.bli_item_status](statuses), c.failure)
	})
	if err != nil {
		return Vectors{}, nil, err
	}
	return Vectors{values, dimension}, statuses, nil
}
