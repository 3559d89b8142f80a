package bli

// #include <bli.h>
import "C"

import "context"

// Languages are tags such as "de". One that is not known is empty.
type Languages struct{ Source, Target string }

// Corpus is monolingual text.
type Corpus struct {
	Lines     []string
	Malformed int      // The lines that KeepGoing read as blank.
	Notes     []string // What was left out of the file, a line for each reason.
}

// Bitext holds sentence pairs.
type Bitext struct {
	Sources, Targets []string
	Malformed        int      // The lines that KeepGoing read as blank.
	Notes            []string // What was left out of the file, a line for each reason.
	Languages        Languages
}

// LoadCorpus reads a file with a sentence or paragraph on each line.
func LoadCorpus(path string, options *FileOptions) (Corpus, error) {
	return takeCorpus(readFile(options, freeText, func(c *call, out **C.bli_text) C.bli_status {
		return C.bli_text_load(chars(path), length(path), c.fileOptions, out, c.failure)
	}))
}

// LoadBitext reads sentence pairs: lines, CSV, gettext PO, TMX or XLIFF.
func LoadBitext(path string, options *FileOptions) (Bitext, error) {
	return takeBitext(readFile(options, freeText, func(c *call, out **C.bli_text) C.bli_status {
		return C.bli_text_load_pairs(chars(path), length(path), c.fileOptions, out, c.failure)
	}))
}

// readFile is create for a C function that cannot be cancelled.
func readFile[P any](options *FileOptions, free func(P), function func(*call, *P) C.bli_status) (*handle[P], error) {
	return create(context.Background(), nil, options, free, function)
}

func freeText(text *C.bli_text) { C.bli_text_free(text) }

func copySide(text *C.bli_text, side C.bli_side) Corpus {
	var count, malformed C.size_t
	var received cBatch[C.char]
	C.bli_text_get(text, side, &count, received.items.out(), received.offsets.out(), &malformed)
	lines := copyTexts(&received, count)
	C.bli_text_notes(text, &count, received.items.out(), received.offsets.out())
	return Corpus{lines, int(malformed), copyNotes(&received, count)}
}

// copyNotes returns nil where there are none.
func copyNotes(received *cBatch[C.char], count C.size_t) []string {
	var notes []string
	for _, note := range copyTexts(received, count) {
		notes = append(notes, inOwnTerms(note))
	}
	return notes
}

func copyTexts(received *cBatch[C.char], count C.size_t) []string {
	batch, texts := received.batch(count), make([]string, count)
	for i := range texts {
		texts[i] = textAt(batch, C.size_t(i))
	}
	return texts
}

func takeCorpus(text *handle[*C.bli_text], err error) (Corpus, error) {
	if err != nil {
		return Corpus{}, err
	}
	defer text.close()
	return copySide(text.pointer, C.BLI_SOURCE), nil
}

func takeBitext(text *handle[*C.bli_text], err error) (Bitext, error) {
	if err != nil {
		return Bitext{}, err
	}
	defer text.close()
	sources := copySide(text.pointer, C.BLI_SOURCE)
	var source, target *C.char
	C.bli_text_languages(text.pointer, &source, &target)
	languages := Languages{C.GoString(source), C.GoString(target)}
	return Bitext{sources.Lines, copySide(text.pointer, C.BLI_TARGET).Lines, sources.Malformed, sources.Notes, languages}, nil
}
