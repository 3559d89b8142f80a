package bli

// #include <bli.h>
import "C"

import (
	"errors"
	"fmt"
)

// ErrClosed is returned for a value that is used after its Close.
var ErrClosed = errors.New("bli: use after Close")

// Status is the kind of an [Error]. Test for one with [errors.Is].
type Status int32

const (
	ErrArgument    Status = C.BLI_ERROR_ARGUMENT // Arguments that do not fit, or an option that cannot be honoured.
	ErrInput       Status = C.BLI_ERROR_INPUT    // Malformed text or a malformed data file.
	ErrLimit       Status = C.BLI_ERROR_LIMIT    // Input past a stated limit.
	ErrIO          Status = C.BLI_ERROR_IO       // A file or a download failed.
	ErrModel       Status = C.BLI_ERROR_MODEL    // A missing, damaged or unsupported checkpoint.
	ErrDevice      Status = C.BLI_ERROR_DEVICE   // A missing or failing GPU.
	ErrOutOfMemory Status = C.BLI_ERROR_OUT_OF_MEMORY
	ErrNotFinite   Status = C.BLI_ERROR_NOT_FINITE // The model computed an infinity or a NaN.
	ErrCancelled   Status = C.BLI_ERROR_CANCELLED  // The error also matches the context's.
	ErrInternal    Status = C.BLI_ERROR_INTERNAL   // A bug in libbli.
)

func (s Status) Error() string { return fmt.Sprintf("bli: status %d", int32(s)) }

// Error says why a call failed.
type Error struct {
	Status  Status
	Message string
	cause   error
}

func (e *Error) Error() string { return "bli: " + e.Message }

// Is reports whether target is the error's status.
func (e *Error) Is(target error) bool { return target == e.Status }

// Unwrap returns the context's error if the call was cancelled.
func (e *Error) Unwrap() error { return e.cause }

func cancelled(cause error) error {
	return &Error{Status: ErrCancelled, Message: cause.Error(), cause: cause}
}

// check runs a C function that takes a bli_error.
func check(function func(failure **C.bli_error) C.bli_status) error {
	var failure *C.bli_error
	status := function(&failure)
	if status == C.BLI_OK {
		return nil
	}
	defer C.bli_error_free(failure)
	return &Error{Status: Status(status), Message: inOwnTerms(C.GoString(C.bli_error_message(failure)))}
}

// sameLengths guards the C functions that read several batches with one count.
func sameLengths(count int, others ...int) error {
	for _, other := range others {
		if other != count {
			return &Error{Status: ErrArgument, Message: fmt.Sprintf("lengths differ: %d and %d", count, other)}
		}
	}
	return nil
}

// ItemStatus is the outcome for one item of a batch.
type ItemStatus uint8

const (
	ItemOK      ItemStatus = C.BLI_ITEM_OK
	ItemEmpty   ItemStatus = C.BLI_ITEM_EMPTY    // Done, but the text or a side of the pair is blank.
	ItemCut     ItemStatus = C.BLI_ITEM_CUT      // Done, but only the start of the text was used.
	ItemInvalid ItemStatus = C.BLI_ITEM_INVALID  // Not done: invalid UTF-8, or spans that do not fit the text.
	ItemTooLong ItemStatus = C.BLI_ITEM_TOO_LONG // Not done: over 16 MiB, or in alignment over 4,096 words or subwords.
)

// Err returns nil if the item was done, and otherwise the reason.
func (s ItemStatus) Err() error {
	switch s {
	case ItemOK, ItemEmpty, ItemCut:
		return nil
	case ItemInvalid:
		return &Error{Status: ErrInput, Message: "invalid UTF-8, or spans that do not fit the text"}
	case ItemTooLong:
		return &Error{Status: ErrLimit, Message: "the text is too long"}
	}
	return &Error{Status: ErrInput, Message: fmt.Sprintf("item status %d", s)}
}
