package bli

// #include <bli.h>
import "C"

import "strings"

// Float returns a pointer to value, for the options in which 0 differs from the default.
func Float(value float32) *float32 { return &value }

// Count is Float for whole numbers.
func Count(value uint32) *uint32 { return &value }

// inOwnTerms names the options in a message of the library as this package does.
var inOwnTerms = strings.NewReplacer(optionNames...).Replace

func (o *Options) words() C.bli_words {
	if o == nil {
		return C.BLI_WORDS_RAW
	}
	return C.bli_words(o.Words)
}
