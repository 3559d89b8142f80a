package bli

// #include <bli.h>
import "C"

import "fmt"

// Features are what an entry's score rests on.
type Features struct {
	SourceCount, TargetCount uint64  // How often each word occurs.
	OneToOne                 uint64  // The links in which neither word was linked to another.
	Together                 uint64  // The sentence pairs in which both occur.
	Cosine, Spelling         float32 // How alike their embeddings and spellings are, or NaN.
}

// Quotation is one side of an example.
type Quotation struct {
	Sentence string
	Word     Span   // Where the entry's word stands in it.
	ID       string // The segment's id in its file, or else its number from 1.
}

// Example shows an entry in use. The sentences of an entry without links do not translate each other.
type Example struct{ Source, Target Quotation }

// read runs C functions that give no message, while the lexicon is open.
func (l *Lexicon) read(what any, function func(*C.bli_lexicon) C.bli_status) error {
	if err := l.handle.acquire(); err != nil {
		return err
	}
	defer l.handle.release()
	if status := function(l.handle.pointer); status != C.BLI_OK {
		return &Error{Status: Status(status), Message: fmt.Sprintf("cannot look up %#v", what)}
	}
	return nil
}

// lookup hands each index of a word's entries to found.
func (l *Lexicon) lookup(word string, side Side, found func(C.size_t)) error {
	return l.read(word, func(lexicon *C.bli_lexicon) C.bli_status {
		var count C.size_t
		var indices cArray[C.size_t]
		status := C.bli_lexicon_lookup_side(lexicon, C.bli_side(side), chars(word), length(word), &count, indices.out())
		for _, index := range indices.slice(count) {
			found(index)
		}
		return status
	})
}

// Lookup returns a source word's entries, ignoring case and variants of spelling. An unknown word has none.
func (l *Lexicon) Lookup(word string) ([]Entry, error) { return l.LookupSide(word, SideSource) }

// LookupSide is Lookup in either direction.
func (l *Lexicon) LookupSide(word string, side Side) (entries []Entry, err error) {
	err = l.lookup(word, side, func(index C.size_t) { entries = append(entries, l.entry(index)) })
	return entries, err
}

// Find is LookupSide with indices into Entries, which Features, Examples and Subset take.
func (l *Lexicon) Find(word string, side Side) (indices []int, err error) {
	err = l.lookup(word, side, func(index C.size_t) { indices = append(indices, int(index)) })
	return indices, err
}

// Features returns those of one entry.
func (l *Lexicon) Features(entry int) (Features, error) {
	var found C.bli_features
	err := l.read(entry, func(lexicon *C.bli_lexicon) C.bli_status {
		return C.bli_lexicon_entry(lexicon, C.size_t(entry), &found, nil)
	})
	return Features{
		uint64(found.source_count), uint64(found.target_count), uint64(found.one_to_one), uint64(found.together),
		float32(found.cosine), float32(found.spelling),
	}, err
}

// Examples returns those of one entry, as many as the options' Examples asked for.
func (l *Lexicon) Examples(entry int) (examples []Example, err error) {
	err = l.read(entry, func(lexicon *C.bli_lexicon) C.bli_status {
		quote := func(example C.size_t, side C.bli_side) Quotation {
			var sentence, id *C.char
			var sentenceLength, idLength C.size_t
			var word C.bli_span
			C.bli_lexicon_example(lexicon, C.size_t(entry), example, side, &sentence, &sentenceLength, &word, &id, &idLength)
			return Quotation{C.GoStringN(sentence, C.int(sentenceLength)), spanFromC(word), C.GoStringN(id, C.int(idLength))}
		}
		var count C.size_t
		status := C.bli_lexicon_entry(lexicon, C.size_t(entry), nil, &count)
		for example := C.size_t(0); example < count; example++ {
			examples = append(examples, Example{quote(example, C.BLI_SOURCE), quote(example, C.BLI_TARGET)})
		}
		return status
	})
	return examples, err
}

// Subset returns a lexicon of these entries, with their features and examples.
func (l *Lexicon) Subset(entries []int) (*Lexicon, error) {
	choose := func(lexicon *C.bli_lexicon, out **C.bli_lexicon, failure **C.bli_error) C.bli_status {
		return C.bli_lexicon_subset(lexicon, first[C.size_t](entries), C.size_t(len(entries)), out, failure)
	}
	return wrapLexicon(derive(l.handle, freeLexicon, choose))
}
