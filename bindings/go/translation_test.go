package bli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"libbli/bli"
)

const translators = "../../tests/data/translators/"

// These and their translations are from the translator's expected.json. The second reaches the limit.
var originals = []string{
	"The old bridge is closed to lorries.", "A software update drained the batteries of older tablets.",
}

func toGerman() *bli.Options {
	return &bli.Options{SourceLanguage: "en", TargetLanguage: "de", MaxLength: 16}
}

func TestTranslatesEachItem(t *testing.T) {
	translator := must(bli.OpenTranslator(ctx, translators+"t5", nil))
	stages := map[bli.Stage]bool{}
	reporting := bli.WithProgress(ctx, func(p bli.Progress) { stages[p.Stage] = true })
	texts, statuses, err := translator.Translate(reporting, []string{originals[0], "\xff", originals[1]}, toGerman())
	succeed(err)
	equal(t, texts, []string{"policeich", "", "Jenpp sea and sea and sea and sea and sea and sea and sea"})
	equal(t, statuses, []bli.ItemStatus{bli.ItemOK, bli.ItemInvalid, bli.ItemCut})
	equal(t, stages[bli.StageTranslate], true)

	wide, sampled, withNUL := toGerman(), toGerman(), toGerman()
	wide.Beam, sampled.TopP, withNUL.TargetLanguage = 33, 2, "de\x00"
	for _, bad := range []*bli.Options{nil, wide, sampled, withNUL} {
		_, _, err = translator.Translate(ctx, originals, bad)
		is(t, err, bli.ErrArgument)
	}
	translator.Close()
	_, _, err = translator.Translate(ctx, originals, toGerman())
	is(t, err, bli.ErrClosed)
}

func TestInducesFromGeneratedPairs(t *testing.T) {
	options := toGerman()
	options.Translator, options.Aligner = must(bli.OpenTranslator(ctx, translators+"t5", nil)), bli.AlignerFastAlign
	defer options.Translator.Close()
	generated := func(model *bli.Model, method bli.Method) bli.Bitext {
		options.Method = method
		lexicon := must(model.Induce(ctx, originals, []string{"Das Haus ist klein."}, options))
		defer lexicon.Close()
		return must(lexicon.Generated())
	}
	pairs := generated(bli.NoModel, bli.MethodGenerate)
	equal(t, []string{pairs.Sources[0], pairs.Targets[0]}, []string{originals[0], "policeich"})
	equal(t, generated(open(t), bli.MethodBoth), pairs)
	equal(t, len(generated(open(t), bli.MethodMine).Sources), 0)
}

func TestAnEncoderIsToldItsLanguages(t *testing.T) {
	model := must(bli.Open(ctx, translators+"mbart50", &bli.ModelOptions{SourceLanguage: "en", TargetLanguage: "de"}))
	defer model.Close()
	must(model.Mine(ctx, originals, originals, nil))
}

func TestReadsAndWritesFilesWithOptions(t *testing.T) {
	path, terms := filepath.Join(t.TempDir(), "text.txt"), filepath.Join(t.TempDir(), "terms.tbx")
	succeed(os.WriteFile(path, []byte("T\xfcr\tdoor\nHaus\thouse\n"), 0o600))
	is(t, errorOf(bli.LoadCorpus(path, nil)), bli.ErrInput)
	equal(t, must(bli.LoadCorpus(path, &bli.FileOptions{KeepGoing: true})).Malformed, 1)
	options := &bli.FileOptions{Encoding: "windows-1252", SourceLanguage: "de", TargetLanguage: "en"}
	equal(t, must(bli.LoadCorpus(path, options)).Lines, []string{"Tür\tdoor", "Haus\thouse"})
	lexicon := must(bli.LoadLexiconWith(path, options))
	defer lexicon.Close()
	succeed(lexicon.SaveWith(terms, options))
	saved := string(must(os.ReadFile(terms)))
	equal(t, strings.Contains(saved, "Tür") && strings.Contains(saved, `lang="de"`), true)

	succeed(os.WriteFile(path, []byte("Haus,house\n"), 0o600))
	equal(t, must(bli.LoadBitext(path, &bli.FileOptions{BitextFormat: bli.BitextCSV})),
		bli.Bitext{Sources: []string{"Haus"}, Targets: []string{"house"}})

	succeed(os.WriteFile(path, []byte("a\tb\tc\nhouse\t1\tHaus\n"), 0o600))
	picked := must(bli.LoadBitext(path, &bli.FileOptions{Columns: "c,a"}))
	equal(t, picked.Sources, []string{"", "Haus"})
	equal(t, picked.Notes, []string{path + ":1: read as a header"})
}
