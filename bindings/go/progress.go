package bli

// #include <bli.h>
// extern int32_t libbliGoProgress(void *, bli_stage, uint64_t, uint64_t);
import "C"

import (
	"context"
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// Stage is the part of the work that a report counts. More may be added.
type Stage uint32

const (
	StageDownload  Stage = C.BLI_STAGE_DOWNLOAD  // Bytes of one file of a model.
	StageLoad      Stage = C.BLI_STAGE_LOAD      // Parts of a model.
	StageEmbed     Stage = C.BLI_STAGE_EMBED     // Sentences.
	StageSearch    Stage = C.BLI_STAGE_SEARCH    // Sentence pairs compared.
	StageAlign     Stage = C.BLI_STAGE_ALIGN     // Sentence pairs.
	StageCount     Stage = C.BLI_STAGE_COUNT     // Sentence pairs, each twice.
	StageTrain     Stage = C.BLI_STAGE_TRAIN     // Steps of training an aligner or a filter.
	StageRank      Stage = C.BLI_STAGE_RANK      // Words encoded for a lexicon.
	StageTranslate Stage = C.BLI_STAGE_TRANSLATE // Sentences.
	StageMap       Stage = C.BLI_STAGE_MAP       // Iterations of mapping word vectors.
	StageIndex     Stage = C.BLI_STAGE_INDEX     // Vectors added to or looked up in an index.
)

// Progress is one report. Total is 0 where it is not known.
type Progress struct {
	Stage       Stage
	Done, Total uint64
}

type progressKey struct{}

// WithProgress returns a context whose calls report as work advances, and about ten times a second in between. One
// call makes one report at a time, and none after it returns. If report panics, the call stops and then panics with
// the same value.
func WithProgress(ctx context.Context, report func(Progress)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

type reporter struct {
	ctx    context.Context
	report func(Progress)
	unwind func() // Repeats the panic or Goexit of report, once the C function has returned.
}

func (c *call) reportTo(ctx context.Context) {
	report, _ := ctx.Value(progressKey{}).(func(Progress))
	if report == nil {
		return
	}
	c.reporter = &reporter{ctx: ctx, report: report}
	key := cgo.NewHandle(c.reporter)
	c.cleanups = append(c.cleanups, key.Delete)
	c.pinner.Pin(&key)
	c.control.user_data = unsafe.Pointer(&key)
	c.control.progress = C.bli_progress(C.libbliGoProgress)
}

// deliver uses another goroutine because Goexit, as in t.Fatal, cannot be recovered and must not unwind C frames.
func (r *reporter) deliver(progress Progress) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		defer func() {
			if value := recover(); value != nil {
				r.unwind = func() { panic(value) }
			}
		}()
		r.unwind = runtime.Goexit
		r.report(progress)
		r.unwind = nil
	}()
	<-finished
}

//export libbliGoProgress
func libbliGoProgress(key unsafe.Pointer, stage C.bli_stage, done, total C.uint64_t) C.int32_t {
	r := (*cgo.Handle)(key).Value().(*reporter)
	if r.unwind == nil {
		r.deliver(Progress{Stage(stage), uint64(done), uint64(total)})
	}
	if r.unwind != nil || r.ctx.Err() != nil {
		return 1
	}
	return 0
}
