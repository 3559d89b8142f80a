// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

/** What a note is about. More may be added. */
public enum NoteKind {
    /** How the result came about, or how to get a better one. */
    ADVICE,
    /** Input that was left out. */
    SKIPPED,
    /** Text that was cut at a limit on its length. */
    CUT,
    /** Why the CPU was taken although there is a GPU. */
    DEVICE,
    /** A reason to doubt the result. */
    WARNING,
    /** One that a later library has added. */
    UNKNOWN,
}
