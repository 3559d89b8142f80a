package bli;

import java.nio.file.Path;
import java.util.TreeMap;

/** The options of all stages. A call uses those of the stages that it runs. bli.h explains each choice. */
public final class Options extends Settings<Options> {
    public static final Options DEFAULT = new Options(new TreeMap<>());
    private static final long serialVersionUID = 1;

    // An enum's ordinals are its values in bli.h.

    /** The defaults of the other options: whatever measures best, or the recipe of Shi et al. 2021. */
    public enum Preset { BEST, PAPER }

    /** How two monolingual corpora become a lexicon. */
    public enum Method { MINE, GENERATE, BOTH, MAP, JOINT, JOINT_SENTID }

    /** How a pair's cosine is set against the mean cosine of both sentences' neighbours. */
    public enum Margin { RATIO, DISTANCE, ABSOLUTE }

    /** Which best matches become pairs. */
    public enum Retrieval { MAX, INTERSECT, FORWARD, BACKWARD }

    /** How words are linked. */
    public enum Aligner { DEFAULT, ARGMAX, ITERMAX, SOFTMAX, CONTEXT, MATCH, MLP, FAST_ALIGN }

    /** What alignment compares. */
    public enum Level { SUBWORD, WORD }

    /** How FAST_ALIGN combines its two directions. */
    public enum Symmetrization { GROW_DIAG_FINAL_AND, GROW_DIAG_FINAL, GROW_DIAG, INTERSECT, UNION, FORWARD, REVERSE }

    private Options(TreeMap<String, Object> values) {
        super(values);
    }

    @Override
    Options create(TreeMap<String, Object> changed) {
        return new Options(changed);
    }

    public Options withPreset(Preset preset) {
        return with("preset", preset);
    }

    /** Mining: nearest neighbours per sentence, at most 64. The default is 4. */
    public Options withNeighbours(int count) {
        return withCount("neighbours", count);
    }

    public Options withMargin(Margin margin) {
        return with("margin", margin);
    }

    public Options withRetrieval(Retrieval retrieval) {
        return with("retrieval", retrieval);
    }

    /** What a mined pair's score must exceed. By default the cut is where scores rise above chance. */
    public Options withThreshold(float threshold) {
        return with("has_threshold", true).with("threshold", threshold);
    }

    /** Up to 1: keep only this share, the best, of the mined pairs. */
    public Options withKeepShare(float share) {
        return with("keep_share", share);
    }

    /** A FAISS factory string such as "IVF4096,PQ64", for approximate search. libbli must be built with FAISS. */
    public Options withIndex(String factory) {
        return withLabel("index", factory);
    }

    /** Such as "nprobe=16". */
    public Options withIndexParameters(String parameters) {
        return withLabel("index_parameters", parameters);
    }

    public Options withAligner(Aligner aligner) {
        return with("aligner", aligner);
    }

    public Options withLevel(Level level) {
        return with("level", level);
    }

    /** Averages similarities over these layers. Layer 0 is the embedding layer. */
    public Options withLayers(int first, int count) {
        return withCount("first_layer", first).withCount("layer_count", count);
    }

    /** Up to 1: how much ARGMAX, ITERMAX and MATCH prefer words at similar positions. */
    public Options withDistortion(float distortion) {
        return with("distortion", distortion);
    }

    /** Up to 1: what a CONTEXT or SOFTMAX link must exceed. */
    public Options withLinkThreshold(float threshold) {
        return with("link_threshold", threshold);
    }

    public Options withSymmetrization(Symmetrization symmetrization) {
        return with("symmetrization", symmetrization);
    }

    /** Keeps each pair's similarity matrix, with CONTEXT, ARGMAX, ITERMAX or MATCH. */
    public Options withSimilarities(boolean keep) {
        return with("keep_similarities", keep);
    }

    /** Lexicons: the most translations of a word. */
    public Options withTop(int count) {
        return withCount("top", count);
    }

    /** The fewest links of an entry. 1 leaves out what only word retrieval found. */
    public Options withMinCount(int count) {
        return withCount("min_count", count);
    }

    /** From 0 to 1: the least score of an entry. */
    public Options withMinScore(float score) {
        return with("has_min_score", true).with("min_score", score);
    }

    /** The most words on a side of an entry. The default is 1. */
    public Options withMaxWords(int count) {
        return withCount("max_words", count);
    }

    /** The commonest words of each corpus that take part in word retrieval. The default is 100,000. */
    public Options withMaxVocabulary(int count) {
        return withCount("max_vocabulary", count);
    }

    /** The example sentences of each entry, for saving as JSON Lines, TBX or HTML. */
    public Options withExamples(int count) {
        return withCount("examples", count);
    }

    /** Keeps what the lexical tables of Moses and Marian are saved from. */
    public Options withTables(boolean keep) {
        return with("keep_tables", keep);
    }

    /** How {@link Model#induce} goes about it. */
    public Options withMethod(Method method) {
        return with("method", method);
    }

    /** The translator of the methods that generate. They also need {@link #withLanguages}. */
    public Options withTranslator(Translator translator) {
        return with("translator", translator);
    }

    /** Translation: the width of the beam, up to 32; 1 is greedy search. The default is the translator's. */
    public Options withBeam(int width) {
        return withCount("beam", width);
    }

    /** Up to 1: draws each token from the likeliest that hold this share of the probability. */
    public Options withTopP(float share) {
        return with("top_p", share);
    }

    /** The most tokens of a translation. */
    public Options withMaxLength(int tokens) {
        return withCount("max_length", tokens);
    }

    /** The threads of a call on {@link Model#none}. The default is one for each core. */
    public Options withThreads(int count) {
        return withCount("threads", count);
    }

    /** What a call and its model may hold outside Java's heap. The default is a share of the machine's memory. */
    public Options withMemoryLimit(long bytes) {
        if (bytes < 0) {
            throw new IllegalArgumentException("memory_limit is negative: " + bytes);
        }
        return with("memory_limit", bytes);
    }

    /** Keeps finished work in this folder, so that a repeated call resumes. Two calls cannot use it at once. */
    public Options withWorkDir(Path folder) {
        return withLabel("work_dir", folder.toFile().getPath());
    }

    /** Makes training repeat, or differ. */
    public Options withRandomSeed(long seed) {
        return with("random_seed", seed);
    }

    /** Aligns with this, and trains nothing. */
    public Options withTrainedAligner(TrainedAligner aligner) {
        return with("trained_aligner", aligner);
    }

    /** Known translations on which to train a filter for the lexicon. */
    public Options withSeedLexicon(Lexicon seed) {
        return with("seed_lexicon", seed);
    }

    /** A filter trained earlier, in place of a seed lexicon. */
    public Options withFilter(Filter filter) {
        return with("filter", filter);
    }
}
