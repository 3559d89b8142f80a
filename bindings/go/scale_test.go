package bli_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"libbli/bli"
)

func TestAWorkDirIsReused(t *testing.T) {
	model, options := open(t), &bli.Options{KeepShare: 0.5, WorkDir: t.TempDir()}
	induce := func() ([]bli.Entry, map[string]time.Time) {
		lexicon := must(model.Induce(ctx, exampleLines("de.txt"), exampleLines("en.txt"), options))
		defer lexicon.Close()
		written := map[string]time.Time{}
		for _, piece := range must(filepath.Glob(filepath.Join(options.WorkDir, "*.piece"))) {
			written[piece] = must(os.Stat(piece)).ModTime()
		}
		return must(lexicon.Entries()), written
	}
	entries, written := induce()
	equal(t, len(entries) > 0 && len(written) > 0, true)
	again, kept := induce()
	equal(t, again, entries)
	equal(t, kept, written)
}

func TestTheMemoryLimitAndTheIndexReachTheLibrary(t *testing.T) {
	model := open(t)
	equal(t, len(must(model.Mine(ctx, sentences, sentences, &bli.Options{KeepShare: 1, MemoryLimit: 1 << 32}))), 3)
	for _, bad := range []*bli.Options{{MemoryLimit: 1}, {Index: "no such index"}} {
		is(t, errorOf(model.Mine(ctx, sentences, sentences, bad)), bli.ErrArgument)
	}
	err := errorOf(model.Mine(ctx, sentences, sentences, &bli.Options{IndexParameters: "\xff"}))
	equal(t, strings.Contains(err.Error(), "index_parameters"), true)
}

func TestNotesSayWhyALexiconHasOnlyLinkedWords(t *testing.T) {
	options := &bli.Options{KeepShare: 0.5, MaxVocabulary: 100}
	lexicon := must(open(t).Induce(ctx, exampleLines("de.txt"), exampleLines("en.txt"), options))
	defer lexicon.Close()
	equal(t, len(lexicon.Notes()), 1)
	equal(t, strings.Contains(lexicon.Notes()[0], "only linked words"), true)
}
