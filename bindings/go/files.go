package bli

// #include <bli.h>
import "C"

import "context"

// FileOptions say how a file is read or written. Zero means the default. Compression is found by itself.
type FileOptions struct {
	BitextFormat BitextFormat
	KeepGoing    bool   // Read a malformed line as blank, and count it.
	Encoding     string // Such as "windows-1252", for a file that is neither UTF-8 nor marked as UTF-16.

	// Such as "de": the languages to take from a file that has several, or to name in one that is written.
	SourceLanguage, TargetLanguage string

	// Such as "3,4" or "en,de": the source's and the target's column of a file of pairs that has more than two.
	Columns string
}

// BitextFormat is the format of a file of sentence pairs.
type BitextFormat uint32

const (
	BitextAuto  BitextFormat = C.BLI_BITEXT_AUTO  // By the file's extension or first bytes.
	BitextLines BitextFormat = C.BLI_BITEXT_LINES // `source ||| target`, or tab-separated columns.
	BitextCSV   BitextFormat = C.BLI_BITEXT_CSV
	BitextPO    BitextFormat = C.BLI_BITEXT_PO
	BitextXML   BitextFormat = C.BLI_BITEXT_XML // TMX or XLIFF.
)

func (o *FileOptions) apply(c *call) {
	if o == nil {
		return
	}
	c.fileOptions = &C.bli_file_options{
		struct_size:     C.sizeof_bli_file_options,
		bitext_format:   C.bli_bitext_format(o.BitextFormat),
		encoding:        c.label(o.Encoding),
		source_language: c.label(o.SourceLanguage),
		target_language: c.label(o.TargetLanguage),
		columns:         c.label(o.Columns),
	}
	if o.KeepGoing {
		c.fileOptions.keep_going = 1
	}
}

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
	return append([]string(nil), copyTexts(received, count)...)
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
	return Bitext{sources.Lines, copySide(text.pointer, C.BLI_TARGET).Lines, sources.Malformed, sources.Notes}, nil
}
