package bli

// #include <bli.h>
import "C"

import (
	"context"
	"runtime"
	"strings"
)

// call holds the arguments that the long C functions share, and all that must outlive such a function.
type call struct {
	model        *C.bli_model
	options      *C.bli_options
	modelOptions *C.bli_model_options
	fileOptions  *C.bli_file_options
	control      *C.bli_call_options
	failure      **C.bli_error
	reporter     *reporter
	pinner       runtime.Pinner
	cleanups     []func()
	err          error
}

// settings are options of any kind. A nil pointer leaves C's defaults.
type settings interface{ apply(*call) }

// borrow returns a handle's pointer, valid for the call. If the handle is closed, the call fails before it starts.
func borrow[P any](c *call, h *handle[P]) (pointer P) {
	if err := h.acquire(); err != nil {
		c.err = err
		return pointer
	}
	c.cleanups = append(c.cleanups, h.release)
	return h.pointer
}

// label returns a C string, valid for the call. If the text holds NUL, the call fails before it starts.
func (c *call) label(text string) *C.char {
	if text == "" {
		return nil
	}
	if strings.Contains(text, "\x00") {
		c.err = &Error{Status: ErrArgument, Message: "an option's text holds NUL"}
	}
	terminated := first[C.char](append([]byte(text), 0))
	c.pinner.Pin(terminated)
	return terminated
}

func (c *call) cancelWith(ctx context.Context) {
	if ctx.Done() == nil {
		return
	}
	var flag *C.bli_cancel
	if status := C.bli_cancel_new(&flag); status != C.BLI_OK {
		c.err = &Error{Status: Status(status), Message: "cannot make a cancel flag"}
		return
	}
	c.control.cancel = flag
	set := make(chan struct{})
	stop := context.AfterFunc(ctx, func() {
		C.bli_cancel_set(flag)
		close(set)
	})
	c.cleanups = append(c.cleanups, func() {
		if !stop() {
			<-set
		}
		C.bli_cancel_free(flag)
	})
}

func (c *call) finish() {
	c.pinner.Unpin()
	for _, cleanup := range c.cleanups {
		cleanup()
	}
}

// invoke makes one long C call. The function must wrap what it creates in a handle, or free it, before it returns:
// invoke may go on to panic for the progress function.
func (m *Model) invoke(ctx context.Context, options settings, function func(*call) C.bli_status) error {
	if err := ctx.Err(); err != nil {
		return cancelled(err)
	}
	c := &call{control: &C.bli_call_options{struct_size: C.sizeof_bli_call_options}}
	defer c.finish()
	if m != nil {
		c.model = borrow(c, m.handle)
	}
	if options != nil {
		options.apply(c)
	}
	c.cancelWith(ctx)
	c.reportTo(ctx)
	deliverReport := c.askForReport(ctx)
	if c.err != nil {
		return c.err
	}
	err := check(func(failure **C.bli_error) C.bli_status {
		c.failure = failure
		return function(c)
	})
	deliverReport()
	if c.reporter != nil && c.reporter.unwind != nil {
		c.reporter.unwind()
	}
	if failed, ok := err.(*Error); ok && failed.Status == ErrCancelled && ctx.Err() != nil {
		return cancelled(ctx.Err())
	}
	return err
}

// create is invoke for a C function that makes a handle.
func create[P any](
	ctx context.Context, m *Model, options settings, free func(P), function func(c *call, out *P) C.bli_status,
) (created *handle[P], err error) {
	err = m.invoke(ctx, options, func(c *call) C.bli_status {
		var out P
		status := function(c, &out)
		if status == C.BLI_OK {
			created = newHandle(out, free)
		}
		return status
	})
	return created, err
}

// construct runs a short C function that makes a handle.
func construct[P any](free func(P), function func(out *P, failure **C.bli_error) C.bli_status) (*handle[P], error) {
	var out P
	if err := check(func(failure **C.bli_error) C.bli_status { return function(&out, failure) }); err != nil {
		return nil, err
	}
	return newHandle(out, free), nil
}

// derive runs a short C function that makes a handle from another.
func derive[Q, P any](
	parent *handle[Q], free func(P), function func(parent Q, out *P, failure **C.bli_error) C.bli_status,
) (*handle[P], error) {
	if err := parent.acquire(); err != nil {
		return nil, err
	}
	defer parent.release()
	return construct(free, func(out *P, failure **C.bli_error) C.bli_status {
		return function(parent.pointer, out, failure)
	})
}
