package bli_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"libbli/bli"
)

var (
	memory     = []string{"../../tests/data/memory.tmx"}
	allEntries = &bli.Options{Aligner: bli.AlignerArgmax, MinScore: bli.Float(0)}
)

func TestARequestGoesFromFilesToFiles(t *testing.T) {
	output, fraction := filepath.Join(t.TempDir(), "memory.tbx"), 0.0
	followed := bli.WithProgress(ctx, func(progress bli.Progress) { fraction = progress.Fraction })
	report := must(open(t).Run(followed, bli.RequestLexicon, memory, output, allEntries))
	equal(t, []float64{fraction, report.Counts["pairs"]}, []float64{1, 2})
	equal(t, report.Notes[0].Kind, bli.NoteKindSkipped)
	equal(t, report.Times[0].Stage, bli.StageRead)
	equal(t, must(bli.Run(ctx, bli.RequestEvalLexicon, []string{output, output}, "", nil)).Counts["p1"], 100)

	err := errorOf(bli.Run(ctx, bli.RequestLexicon, memory, output, &bli.Options{KeepShare: 0.5}))
	equal(t, strings.HasPrefix(err.Error(), "bli: KeepShare has no effect"), true)
	is(t, errorOf(bli.Run(ctx, bli.RequestLexicon, memory, output+"\x00", nil)), bli.ErrArgument)
}

func TestVectorsAreMinedWithoutAModelAndAnyCallReports(t *testing.T) {
	vectors, _, err := open(t).EmbedSide(ctx, sentences, bli.SideTarget)
	succeed(err)
	var report bli.Report
	reported := bli.WithReport(ctx, func(made bli.Report) { report = made })
	equal(t, len(must(bli.NoModel.MineVectors(reported, vectors, vectors, &bli.Options{KeepShare: 1}))), 3)
	equal(t, report.Counts["pairs"], 3)
	equal(t, must(bli.Devices())[0].Device, bli.DeviceCPU)
	equal(t, []bool{bli.BuildHas("hub"), bli.BuildHas("other")}, []bool{true, false})
	equal(t, must(bli.LoadBitext(memory[0], nil)).Languages, bli.Languages{Source: "de", Target: "en"})
}

func ExampleLexicon_Examples() {
	options := *allEntries
	options.Model = tinyModel
	whole := must(bli.RunForLexicon(ctx, bli.RequestLexicon, memory, &options))
	defer whole.Close()
	lexicon := must(whole.Subset(must(whole.Find("House", bli.SideTarget))))
	defer lexicon.Close()
	for _, example := range must(lexicon.Examples(0)) {
		target := example.Target
		fmt.Printf("%s: %q in %q\n", target.ID, target.Word.In(target.Sentence), target.Sentence)
	}
	fmt.Println(lexicon.Len(), must(lexicon.Features(0)).Together, lexicon.Languages())
	// Output:
	// first: "house" in "😀 Größe house!"
	// 1 1 {de en}
}

func TestTagsAreCarriedOver(t *testing.T) {
	tagged := must(open(t).ProjectTags(ctx, []string{"x <b>H2O</b> y"}, []string{"a & H2O z"}, nil))
	equal(t, tagged, []bli.Tagged{{Text: "a &amp; <b>H2O</b> z", Confidences: []float32{1}}})
}
