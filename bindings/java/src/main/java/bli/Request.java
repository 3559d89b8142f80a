// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

/** A job from files to files. Each is the command of that name. */
public enum Request {
    /** A lexicon from two monolingual files: source, target, score and count. Inputs: SOURCE TARGET. */
    INDUCE,
    /** A lexicon from sentence pairs of raw text: source, target, score and count. Inputs: BITEXT [TARGET]. */
    LEXICON,
    /** One line of zero-based i-j word links per sentence pair, with words split at spaces. Inputs: BITEXT [TARGET]. */
    ALIGN,
    /**
     * The sentences of two files that translate each other, best first: score, source and target. Inputs: SOURCE
     * TARGET.
     */
    MINE,
    /** How well given pairs translate each other, in input order: score, source and target. Inputs: BITEXT [TARGET]. */
    SCORE,
    /** One unit-length f32 vector per line, as a NumPy .npy file. Inputs: TEXT. */
    EMBED,
    /** One translation per line, by an mBART, NLLB or T5 model. Inputs: TEXT. */
    TRANSLATE,
    /** fastText's skip-gram word vectors with subwords. Inputs: TEXT. */
    VECTORS_TRAIN,
    /** Two languages' word vectors mapped into one space, by VecMap. Inputs: SOURCE TARGET. */
    VECTORS_MAP,
    /** Both languages' word vectors trained in one space, on sentence pairs. Inputs: BITEXT [TARGET]. */
    VECTORS_JOINT,
    /** A lexicon from word vectors that share a space. Inputs: SOURCE TARGET. */
    VECTORS_LEXICON,
    /**
     * A folder with a phrase table and a language model for each direction, from monolingual text. Inputs: SOURCE
     * TARGET.
     */
    SMT_TRAIN,
    /** One phrase-based translation per line, as tokens between spaces. Inputs: SYSTEM TEXT. */
    SMT_TRANSLATE,
    /** Each line's log probability, to base 10, under an ARPA language model. Inputs: LANGUAGE_MODEL TEXT. */
    SMT_SCORE,
    /**
     * Alignment error rate, precision and recall. In gold, i-j is a sure link and ipj a possible one. Inputs: GOLD
     * FOUND.
     */
    EVAL_ALIGN,
    /**
     * Precision, recall and F1 of pairs mined with line numbers. Gold has two tab-separated line numbers. Inputs: GOLD
     * FOUND.
     */
    EVAL_MINE,
    /** P@1, P@5, P@10, F1 and coverage over every source word of the gold lexicon. Inputs: GOLD FOUND. */
    EVAL_LEXICON,
    /** Accuracy and coverage of word vectors on lines of four words: a is to b as c is to d. Inputs: GOLD FOUND. */
    EVAL_ANALOGY,
    /** Corpus BLEU of translations, on the tokens between spaces. Inputs: GOLD FOUND. */
    EVAL_BLEU,
    /** A model in the cache, with every file checked. The output is the path of its folder. Inputs: [NAME]. */
    MODEL_FETCH,
    /** A model as a small folder that needs no network. Inputs: [NAME]. */
    MODEL_EXPORT,
    /**
     * A termbase from memories, bitexts or two monolingual files: best terms first, with their variants. Inputs:
     * BITEXT.
     */
    TERMS,
    /** Lexicons and termbases merged, or in another format. Inputs: LEXICON. */
    CONVERT,
    /**
     * The segments whose translation lacks a glossary's term: line, term, translation, source and target. Inputs:
     * BITEXT [TARGET].
     */
    CHECK,
    /**
     * The sentence pairs of a document and its translation, in order: score, source and target. Inputs: SOURCE TARGET.
     */
    ALIGN_SENTENCES,
    /** The good pairs of a corpus or memory, unchanged and in order. Inputs: BITEXT [TARGET]. */
    FILTER,
    /**
     * From a tagged source and a plain target, the target with the source's tags, a line each. Inputs: BITEXT [TARGET].
     */
    PROJECT,
}
