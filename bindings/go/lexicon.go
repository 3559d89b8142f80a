package bli

// #include <bli.h>
import "C"

import (
	"context"
	"slices"
)

// Lexicon holds word translations. An induced one has frequent sources first, and each source's best target first.
type Lexicon struct {
	handle        *handle[*C.bli_lexicon]
	sources       batch[C.char] // The arrays belong to the handle.
	targets       batch[C.char]
	scores        []C.float
	counts        []C.uint64_t
	sentencePairs int
	notes         []string
	languages     Languages
}

// Entry is one translation.
type Entry struct {
	Source, Target string
	Score          float32
	Count          uint64 // How often the words were linked.
}

func freeLexicon(lexicon *C.bli_lexicon) { C.bli_lexicon_free(lexicon) }

func wrapLexicon(h *handle[*C.bli_lexicon], err error) (*Lexicon, error) {
	if err != nil {
		return nil, err
	}
	var count, sentencePairs C.size_t
	var scores cArray[C.float]
	var counts cArray[C.uint64_t]
	C.bli_lexicon_entries(h.pointer, &count, scores.out(), counts.out(), &sentencePairs)
	words := func(side C.bli_side) batch[C.char] {
		var text cBatch[C.char]
		C.bli_lexicon_words(h.pointer, side, text.items.out(), text.offsets.out())
		return text.batch(count)
	}
	sources, targets := words(C.BLI_SOURCE), words(C.BLI_TARGET)
	var source, target *C.char
	C.bli_lexicon_languages(h.pointer, &source, &target)
	return &Lexicon{
		h, sources, targets, scores.slice(count), counts.slice(count), int(sentencePairs), notesOf(h),
		Languages{C.GoString(source), C.GoString(target)},
	}, nil
}

func notesOf(h *handle[*C.bli_lexicon]) []string {
	var count C.size_t
	var text cBatch[C.char]
	C.bli_lexicon_notes(h.pointer, &count, text.items.out(), text.offsets.out())
	return copyNotes(&text, count)
}

// Induce is the whole job: a lexicon from two monolingual corpora of raw sentences, by the options' Method.
// It works with NoModel if that is [MethodGenerate] and the aligner is [AlignerFastAlign].
func (m *Model) Induce(ctx context.Context, sources, targets []string, options *Options) (*Lexicon, error) {
	source, target := packText(sources), packText(targets)
	return wrapLexicon(create(ctx, m, options, freeLexicon, func(c *call, out **C.bli_lexicon) C.bli_status {
		return C.bli_model_induce(c.model, source.items, source.offsets, source.count,
			target.items, target.offsets, target.count, c.options, c.control, out, c.failure)
	}))
}

// LexiconFromPairs makes a lexicon from sentence pairs. Pairs too long to align are left out.
func (m *Model) LexiconFromPairs(ctx context.Context, sources, targets []string, options *Options) (*Lexicon, error) {
	if err := sameLengths(len(sources), len(targets)); err != nil {
		return nil, err
	}
	source, target := packText(sources), packText(targets)
	return wrapLexicon(create(ctx, m, options, freeLexicon, func(c *call, out **C.bli_lexicon) C.bli_status {
		return C.bli_model_lexicon(c.model, source.items, source.offsets, target.items, target.offsets, source.count,
			options.words(), c.options, c.control, out, c.failure)
	}))
}

// LexiconFromLinks makes a lexicon from sentence pairs and any aligner's links, in which a score of 0 counts as 1.
// It works with NoModel; with a model, the words' vectors improve the ranking.
func (m *Model) LexiconFromLinks(
	ctx context.Context, sources, targets []string, links [][]Link, options *Options,
) (*Lexicon, error) {
	if err := sameLengths(len(sources), len(targets), len(links)); err != nil {
		return nil, err
	}
	source, target, linked := packText(sources), packText(targets), packLists(links, Link.toC)
	return wrapLexicon(create(ctx, m, options, freeLexicon, func(c *call, out **C.bli_lexicon) C.bli_status {
		return C.bli_model_lexicon_from_links(c.model, source.items, source.offsets, target.items, target.offsets,
			linked.items, linked.offsets, source.count, options.words(), c.options, c.control, out, c.failure)
	}))
}

// NewLexicon makes a lexicon of given words, such as a seed. Their scores are 1 and their counts 0.
func NewLexicon(sources, targets []string) (*Lexicon, error) {
	if err := sameLengths(len(sources), len(targets)); err != nil {
		return nil, err
	}
	source, target := packText(sources), packText(targets)
	return wrapLexicon(construct(freeLexicon, func(out **C.bli_lexicon, failure **C.bli_error) C.bli_status {
		return C.bli_lexicon_new(source.items, source.offsets, target.items, target.offsets, source.count, out, failure)
	}))
}

// LoadLexicon reads a file that Save or `bli induce` wrote, or one with a source and a target on each line.
func LoadLexicon(path string) (*Lexicon, error) {
	return LoadLexiconWith(path, nil)
}

// LoadLexiconWith is LoadLexicon with options.
func LoadLexiconWith(path string, options *FileOptions) (*Lexicon, error) {
	return wrapLexicon(readFile(options, freeLexicon, func(c *call, out **C.bli_lexicon) C.bli_status {
		return C.bli_lexicon_load_with(chars(path), length(path), c.fileOptions, out, c.failure)
	}))
}

// Save writes the file that `bli induce -o` would, in the format of its extension. An existing file is replaced only
// by a finished one.
func (l *Lexicon) Save(path string) error { return l.SaveWith(path, nil) }

// SaveWith is Save with options, whose languages replace the lexicon's own.
func (l *Lexicon) SaveWith(path string, options *FileOptions) error {
	if err := l.handle.acquire(); err != nil {
		return err
	}
	defer l.handle.release()
	return (*Model)(nil).invoke(context.Background(), options, func(c *call) C.bli_status {
		return C.bli_lexicon_save_with(l.handle.pointer, chars(path), length(path), c.fileOptions, c.failure)
	})
}

// Generated returns the sentence pairs that were generated to make this lexicon. There are none if it was only mined.
func (l *Lexicon) Generated() (Bitext, error) {
	take := func(lexicon *C.bli_lexicon, out **C.bli_text, failure **C.bli_error) C.bli_status {
		return C.bli_lexicon_generated(lexicon, out, failure)
	}
	return takeBitext(derive(l.handle, freeText, take))
}

// Len returns the number of entries.
func (l *Lexicon) Len() int { return len(l.scores) }

// SentencePairs returns the number of sentence pairs behind the entries.
func (l *Lexicon) SentencePairs() int { return l.sentencePairs }

// Languages returns those that the options or the input files named.
func (l *Lexicon) Languages() Languages { return l.languages }

// Notes returns what a user should know of how the lexicon was made, a line each.
func (l *Lexicon) Notes() []string { return slices.Clone(l.notes) }

func (l *Lexicon) entry(i C.size_t) Entry {
	return Entry{textAt(l.sources, i), textAt(l.targets, i), float32(l.scores[i]), uint64(l.counts[i])}
}

// Entries returns a copy of all entries.
func (l *Lexicon) Entries() ([]Entry, error) {
	if err := l.handle.acquire(); err != nil {
		return nil, err
	}
	defer l.handle.release()
	entries := make([]Entry, l.Len())
	for i := range entries {
		entries[i] = l.entry(C.size_t(i))
	}
	return entries, nil
}

// Close frees the lexicon.
func (l *Lexicon) Close() error { return l.handle.close() }
