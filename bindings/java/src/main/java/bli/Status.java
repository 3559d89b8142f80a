package bli;

/** Why a call failed. The ordinals are the numbers of bli.h. */
public enum Status {
    /** Never in an exception. */
    OK,
    /** An option or argument that cannot be honoured. */
    ARGUMENT,
    /** Text or a data file that is malformed. */
    INPUT,
    /** Input past a stated limit. */
    LIMIT,
    /** A file or a download failed. */
    IO,
    /** A checkpoint that is missing, damaged or unsupported. */
    MODEL,
    /** A missing or failing GPU. */
    DEVICE,
    OUT_OF_MEMORY,
    /** The model computed an infinity or a NaN. */
    NOT_FINITE,
    CANCELLED,
    /** A bug in libbli. */
    INTERNAL,
    UNKNOWN
}
