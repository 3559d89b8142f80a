package bli

// #include <bli.h>
// extern int32_t libbliGoProgress(void *, bli_stage, uint64_t, uint64_t, double);
import "C"

import (
	"context"
	"runtime"
	"runtime/cgo"
	"unsafe"
)

// Progress is one report. Total is 0 where it is not known.
type Progress struct {
	Stage       Stage
	Done, Total uint64
	Fraction    float64 // An estimate of the whole call, from 0 to 1. It never falls.
}

type progressKey struct{}

// WithProgress returns a context whose calls report as work advances, and at least ten times a second in between. One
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
	c.control.overall_progress = C.bli_overall_progress(C.libbliGoProgress)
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
func libbliGoProgress(key unsafe.Pointer, stage C.bli_stage, done, total C.uint64_t, fraction C.double) C.int32_t {
	r := (*cgo.Handle)(key).Value().(*reporter)
	if r.unwind == nil {
		r.deliver(Progress{Stage(stage), uint64(done), uint64(total), float64(fraction)})
	}
	if r.unwind != nil || r.ctx.Err() != nil {
		return 1
	}
	return 0
}
