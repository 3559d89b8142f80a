// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

/** A part of the work, and the unit in which its progress is counted. More may be added. */
public enum Stage {
    /** Downloading a model: bytes of one file. */
    DOWNLOAD,
    /** Loading a model: layers. */
    LOAD,
    /** Embedding: sentences. */
    EMBED,
    /** The nearest-neighbour search: pairs compared. */
    SEARCH,
    /** Word alignment: sentence pairs. */
    ALIGN,
    /** Counting words and links: sentence pairs, each twice. */
    COUNT,
    /** Training an aligner, a filter or word vectors: steps. */
    TRAIN,
    /** Ranking translations: words embedded. */
    RANK,
    /** Translating: sentences. */
    TRANSLATE,
    /** Mapping word vectors: iterations. */
    MAP,
    /** Approximate search: vectors added to the index, or looked up in it. */
    INDEX,
    /** Reading input files: lines. */
    READ,
    /** Writing output files. It has no unit. */
    WRITE,
    /** One that a later library has added. */
    UNKNOWN,
}
