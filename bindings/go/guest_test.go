package bli_test

import (
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"libbli/bli"
)

func together(goroutines int, work func(index int)) {
	var group sync.WaitGroup
	for index := 0; index < goroutines; index++ {
		group.Add(1)
		go func(index int) {
			defer group.Done()
			work(index)
		}(index)
	}
	group.Wait()
}

func TestSixteenGoroutinesShareAModel(t *testing.T) {
	model := open(t)
	ctx, cancel := context.WithCancel(bli.WithProgress(ctx, func(bli.Progress) {}))
	defer cancel()
	call := func(kind int) any {
		if kind < 3 {
			return embed(model, sentences[kind])
		}
		return must(model.AlignPair(ctx, sentences[kind-3], sentences[0], nil))
	}
	var want [6]any
	for kind := range want {
		want[kind] = call(kind)
	}
	together(16, func(index int) {
		for i := index; i < 10000 && !t.Failed(); i += 16 {
			equal(t, call(i%6), want[i%6])
		}
	})
}

// With no progress function, only the cancel flag can stop the call.
func TestDeadlineCancelsACallInFlight(t *testing.T) {
	model := open(t)
	want := embed(model, sentences...)
	texts := make([]string, 100000)
	for i := range texts {
		texts[i] = fmt.Sprint(i, strings.Repeat(" the house is small", 10))
	}
	ctx, cancel := context.WithTimeout(ctx, 200*time.Millisecond)
	defer cancel()
	_, _, err := model.Embed(ctx, texts)
	is(t, err, context.DeadlineExceeded)
	is(t, err, bli.ErrCancelled)
	is(t, errorOf(bli.Open(ctx, tinyModel, nil)), context.DeadlineExceeded)
	equal(t, embed(model, sentences...), want)
}

func TestPanicAndGoexitInProgressReachTheCaller(t *testing.T) {
	model := open(t)
	for want, report := range map[any]func(bli.Progress){
		"stop": func(bli.Progress) { panic("stop") },
		nil:    func(bli.Progress) { runtime.Goexit() },
	} {
		together(1, func(int) {
			defer func() { equal(t, recover(), want) }()
			model.Induce(bli.WithProgress(ctx, report), sentences, sentences, nil)
			t.Error("the call returned")
		})
	}
	equal(t, embed(model, sentences...).Len(), 3)
}

func TestCloseDuringACall(t *testing.T) {
	model := open(t)
	want := embed(model, sentences...)
	var last bli.Progress
	vectors, _, err := model.Embed(bli.WithProgress(ctx, func(progress bli.Progress) {
		last = progress
		model.Close()
	}), sentences)
	succeed(err)
	equal(t, vectors, want)
	equal(t, last, bli.Progress{Stage: bli.StageEmbed, Done: 3, Total: 3, Fraction: 1})
	is(t, errorOf(model.AlignPair(ctx, "a", "b", nil)), bli.ErrClosed)
}

func TestCloseRacesWithCalls(t *testing.T) {
	for round := 0; round < 30; round++ {
		model := open(t)
		together(8, func(index int) {
			var err error
			for calls := 0; err == nil; calls++ {
				if index < 2 && calls == 3 {
					model.Close()
				}
				_, err = model.AlignPair(ctx, sentences[0], sentences[1], nil)
			}
			is(t, err, bli.ErrClosed)
		})
	}
}

func TestUseAfterClose(t *testing.T) {
	model := open(t)
	alignments := must(model.Align(ctx, sentences, sentences, &bli.Options{Aligner: bli.AlignerFastAlign}))
	aligner, lexicon := must(alignments.TrainedAligner()), must(bli.NewLexicon(nil, nil))
	for repeat := 0; repeat < 2; repeat++ {
		equal(t, []error{alignments.Close(), aligner.Close(), lexicon.Close()}, make([]error, 3))
	}
	equal(t, len(alignments.Pairs[0].SourceWords), 4)
	_, _, projecting := alignments.Project(make([][]bli.Span, 3))
	for _, err := range []error{
		projecting,
		errorOf(alignments.TrainedAligner()),
		aligner.Save(t.TempDir() + "/aligner"),
		errorOf(lexicon.Entries()),
		errorOf(lexicon.Lookup("a")),
		errorOf(model.AlignPair(ctx, "a", "b", &bli.Options{TrainedAligner: aligner})),
		errorOf(model.Induce(ctx, sentences, sentences, &bli.Options{SeedLexicon: lexicon})),
		errorOf(model.Induce(ctx, sentences, sentences, &bli.Options{Filter: &bli.Filter{}})),
	} {
		is(t, err, bli.ErrClosed)
	}
}
