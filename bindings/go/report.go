package bli

// #include <bli.h>
import "C"

import (
	"context"
	"time"
)

// Report says what a call did. It is what the command prints when it ends, as data.
type Report struct {
	Summary  string
	Device   string
	Counts   map[string]float64 // Such as "pairs" and "entries", or an evaluation's scores.
	Notes    []Note
	Times    []StageTime
	Duration time.Duration
}

// Note is one line for the user.
type Note struct {
	Kind NoteKind
	Text string
}

// StageTime is the time that one stage took.
type StageTime struct {
	Stage    Stage
	Duration time.Duration
}

type reportKey struct{}

// WithReport returns a context whose calls hand their report to receive when they end, even if they fail.
func WithReport(ctx context.Context, receive func(Report)) context.Context {
	if earlier, _ := ctx.Value(reportKey{}).(func(Report)); earlier != nil {
		return context.WithValue(ctx, reportKey{}, func(report Report) { receive(report); earlier(report) })
	}
	return context.WithValue(ctx, reportKey{}, receive)
}

// askForReport returns what delivers the report, once the C function has returned.
func (c *call) askForReport(ctx context.Context) (deliver func()) {
	receive, _ := ctx.Value(reportKey{}).(func(Report))
	if receive == nil {
		return func() {}
	}
	made := new(*C.bli_report)
	c.pinner.Pin(made)
	c.control.report = made
	return func() {
		if *made != nil {
			defer C.bli_report_free(*made)
			receive(copyReport(*made))
		}
	}
}

func duration(seconds C.double) time.Duration {
	return time.Duration(float64(seconds) * float64(time.Second))
}

func copyReport(made *C.bli_report) Report {
	var summary, device *C.char
	var seconds C.double
	C.bli_report_describe(made, &summary, &device, &seconds)
	report := Report{C.GoString(summary), C.GoString(device), map[string]float64{}, nil, nil, duration(seconds)}

	var count C.size_t
	var texts cBatch[C.char]
	var values cArray[C.double]
	C.bli_report_counts(made, &count, texts.items.out(), texts.offsets.out(), values.out())
	for i, name := range copyTexts(&texts, count) {
		report.Counts[name] = float64(values.slice(count)[i])
	}

	var kinds cArray[C.bli_note_kind]
	C.bli_report_notes(made, &count, texts.items.out(), texts.offsets.out(), kinds.out())
	for i, text := range copyNotes(&texts, count) {
		report.Notes = append(report.Notes, Note{NoteKind(kinds.slice(count)[i]), text})
	}

	var stages cArray[C.bli_stage]
	C.bli_report_times(made, &count, stages.out(), values.out())
	for i, stage := range stages.slice(count) {
		report.Times = append(report.Times, StageTime{Stage(stage), duration(values.slice(count)[i])})
	}
	return report
}
