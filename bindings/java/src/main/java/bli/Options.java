// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

import java.nio.file.Path;
import java.util.TreeMap;

/**
 * The options of all jobs. A call on text in memory uses those of the stages that it runs. A request on files refuses
 * any that it would ignore.
 */
public final class Options extends Settings<Options> {
    public static final Options DEFAULT = new Options(new TreeMap<>());
    private static final long serialVersionUID = 1;

    /** How a pair's cosine is set against the mean cosine of both sentences' neighbours. */
    public enum Margin {
        /** The cosine over the mean cosine of both sentences' neighbours. */
        RATIO,
        /** The cosine minus that mean. */
        DISTANCE,
        /** The cosine itself. */
        ABSOLUTE,
    }

    /** Which best matches become pairs. */
    public enum Retrieval {
        /** The best pairs of both directions, each sentence used once. */
        MAX,
        /** Sentences that are each other's best. */
        INTERSECT,
        /** The best target of each source. */
        FORWARD,
        /** The best source of each target. */
        BACKWARD,
    }

    /** How words are linked. */
    public enum Aligner {
        /** The default: context, or the method of a trained aligner. */
        DEFAULT,
        /** Words that are each other's best match (SimAlign). */
        ARGMAX,
        /** Argmax, then a second round for the words left over (SimAlign). */
        ITERMAX,
        /** Words whose row and column softmaxes both pass a threshold (awesome-align). */
        SOFTMAX,
        /** Softmaxes over three layers, with neighbouring links supporting each other. The most accurate. */
        CONTEXT,
        /** The one-to-one links of the greatest total similarity (SimAlign). */
        MATCH,
        /** Argmax, grown by a small network that is trained on the corpus. */
        MLP,
        /** A statistical model that is trained on the corpus and needs no encoder. */
        FAST_ALIGN,
    }

    /** What alignment compares. */
    public enum Level {
        /** Subwords are linked, and two words are linked if any of their subwords are. */
        SUBWORD,
        /** Each word's subword states are averaged first. */
        WORD,
    }

    /** How fast_align combines its two directions, by the names of atools. */
    public enum Symmetrization {
        /** grow-diag, then links of either direction whose words are both unlinked. */
        GROW_DIAG_FINAL_AND,
        /** grow-diag, then links of either direction with an unlinked word. */
        GROW_DIAG_FINAL,
        /** The intersection, grown by links of either direction that touch it and have an unlinked word. */
        GROW_DIAG,
        /** Links found in both directions. */
        INTERSECT,
        /** Links found in either direction. */
        UNION,
        /** At most one link for each target word. */
        FORWARD,
        /** At most one link for each source word. */
        REVERSE,
    }

    /** A set of defaults for the other options. */
    public enum Preset {
        /** Whatever measures best. Results may improve from release to release. */
        BEST,
        /** The recipe of Shi, Zettlemoyer and Wang 2021, or for word vectors that of Marie and Fujita 2019. */
        PAPER,
    }

    /** How two monolingual corpora become a lexicon. */
    public enum Method {
        /** Find the sentences that translate each other. */
        MINE,
        /** Translate the sentences, for corpora that share no translations. */
        GENERATE,
        /** Do both. */
        BOTH,
        /** Train word vectors for each language and map them onto each other. It needs no model. */
        MAP,
        /** From those, learn to translate the corpora, and train joint vectors on the translations. */
        JOINT,
        /** The same as joint, with SENTID's vectors in place of BIVEC's. */
        JOINT_SENTID,
    }

    /** The format of a lexicon file. */
    public enum LexiconFormat {
        /** The default: by the output's extension, or else tsv. */
        AUTO,
        /** Source, target, score and count, between tabs. */
        TSV,
        /** Source and target in lower case. */
        MUSE,
        /** For spreadsheets. */
        CSV,
        /** JSON Lines, with features and example sentences. */
        JSONL,
        /** TBX-Basic, for terminology tools. */
        TBX,
        /** A page on which to search, check and export the entries. */
        HTML,
        /** A lexical table of p(target | source), which Marian takes as a shortlist. */
        MARIAN,
        /** The same of p(source | target). */
        MARIAN_REVERSE,
    }

    /** The format of a file of scored sentence pairs. */
    public enum PairFormat {
        /** The default: by the output's extension, or else tsv. */
        AUTO,
        /** Score, source and target, between tabs. */
        TSV,
        /** For spreadsheets. */
        CSV,
        /** A translation memory. */
        TMX,
    }

    /** How two languages' word vectors are trained in one space. */
    public enum JointMethod {
        /** A word predicts its own context and that of the word that it is linked to. */
        BIVEC,
        /** A word predicts which sentence pairs it occurs in. */
        SENTID,
    }

    /** How a word's translations are ranked by word vectors. */
    public enum VectorRetrieval {
        /** The cosine, less what makes either word near to many. */
        CSLS,
        /**
         * CSLS, less a cost for a translation that is much rarer than its source, as misspellings are, and plus a gain
         * for one that is spelled like it.
         */
        FREQUENCY,
        /** The cosine. */
        NEAREST,
    }

    private Options(TreeMap<String, Object> values) {
        super(values);
    }

    @Override
    Options create(TreeMap<String, Object> changed) {
        return new Options(changed);
    }

    /** How two monolingual corpora become a lexicon. */
    public Options withMethod(Options.Method value) {
        return with("method", value);
    }

    /** The defaults of the other options. */
    public Options withPreset(Options.Preset value) {
        return with("preset", value);
    }

    /**
     * The random seed of training and sampling. Training word vectors repeats exactly only on one thread. Default: 0.
     */
    public Options withRandomSeed(long value) {
        return with("random_seed", value);
    }

    /**
     * The language to embed the text as, which matters to the encoders of mBART and NLLB. Default: the source, unless
     * only {@code withTargetLanguage} is given.
     */
    public Options withSide(Side value) {
        return with("side", value);
    }

    /** Take each line of the documents as a sentence. */
    public Options withPresplit(boolean value) {
        return with("presplit", value);
    }

    /** How readily a pair is rejected. From 0 to 1. Default: 0.5. */
    public Options withStrictness(float value) {
        return with("strictness", value).with("has_strictness", true);
    }

    /** The format of the lexicon. Default: by the output's extension, or else tsv. */
    public Options withLexiconFormat(Options.LexiconFormat value) {
        return with("lexicon_format", value);
    }

    /** Also write a page on which to search, check and export the entries. */
    public Options withReportPage(Path value) {
        return withLabel("report_page", value.toFile().getPath());
    }

    /** The format of the scored pairs. Default: by the output's extension, or else tsv. */
    public Options withPairFormat(Options.PairFormat value) {
        return with("pair_format", value);
    }

    /** A file for the source side alone: its sentences, line for line with the target's, or its word vectors. */
    public Options withSourceOutput(Path value) {
        return withLabel("source_output", value.toFile().getPath());
    }

    /** The same for the target side. */
    public Options withTargetOutput(Path value) {
        return withLabel("target_output", value.toFile().getPath());
    }

    /** Append the two one-based line numbers to each pair. Those of a group of sentences are joined by commas. */
    public Options withLineNumbers(boolean value) {
        return with("line_numbers", value);
    }

    /** Append the two ids, where the files have an id and a tab before each sentence, as BUCC's do. */
    public Options withIds(boolean value) {
        return with("ids", value);
    }

    /** Write what is left out to this file: line, reason, source and target. */
    public Options withRejected(Path value) {
        return withLabel("rejected", value.toFile().getPath());
    }

    /** Write each link as i-j-score. */
    public Options withLinkScores(boolean value) {
        return with("link_scores", value);
    }

    /** Draw each pair's links as a grid of its words, under its line. */
    public Options withDrawLinks(boolean value) {
        return with("draw_links", value);
    }

    /** Keep what the lexical tables of Moses and Marian are saved from. */
    public Options withTables(boolean value) {
        return with("keep_tables", value);
    }

    /** Also write the lexical table of p(source | target). */
    public Options withReverseTable(Path value) {
        return withLabel("reverse_table", value.toFile().getPath());
    }

    /**
     * The example sentences to keep for each entry. Default: 3 for JSON Lines, TBX, HTML and a lexicon that a request
     * on files returns; otherwise none.
     */
    public Options withExamples(int value) {
        return withCount("examples", value);
    }

    /** The source language, such as de, for files and models that have several, and for the files that are written. */
    public Options withSourceLanguage(String value) {
        return withLabel("source_language", value);
    }

    /** The target language. */
    public Options withTargetLanguage(String value) {
        return withLabel("target_language", value);
    }

    /** The encoding of files that are neither UTF-8 nor marked as UTF-16, such as windows-1252. */
    public Options withEncoding(String value) {
        return withLabel("encoding", value);
    }

    /** Read a malformed line as blank, and count it. */
    public Options withKeepGoing(boolean value) {
        return with("keep_going", value);
    }

    /** The format of a file of sentence pairs. Default: by its extension or first bytes. */
    public Options withBitextFormat(FileOptions.BitextFormat value) {
        return with("bitext_format", value);
    }

    /** The source's and the target's column in a file that has more, by number or name, such as 3,4. */
    public Options withColumns(String value) {
        return withLabel("columns", value);
    }

    /** Whether the text is tokenised, so that words are what lies between spaces. Lexical tables always take it so. */
    public Options withWords(Words value) {
        return with("words", value);
    }

    /** Take the links from this file, which indexes words split at spaces, and open no model. */
    public Options withLinks(Path value) {
        return withLabel("links", value.toFile().getPath());
    }

    /** The gold links count words from one. */
    public Options withOneBased(boolean value) {
        return with("one_based", value);
    }

    /** The links to score count words from one. */
    public Options withOneBasedFound(boolean value) {
        return with("one_based_found", value);
    }

    /** The gold links have the target word first. */
    public Options withReverseGold(boolean value) {
        return with("reverse_gold", value);
    }

    /** Count possible links as sure. */
    public Options withAllSure(boolean value) {
        return with("all_sure", value);
    }

    /** Leave possible links out. */
    public Options withIgnorePossible(boolean value) {
        return with("ignore_possible", value);
    }

    /** Keep at most this many translations of a word. Default: all that score enough; from files of word vectors, 1. */
    public Options withTop(int value) {
        return withCount("top", value);
    }

    /**
     * Leave out entries that score below this. From 0 to 1. Default: 0.2 for a word's best translation, 0.3 for its
     * others; none in a termbase.
     */
    public Options withMinScore(float value) {
        return with("min_score", value).with("has_min_score", true);
    }

    /** Leave out entries with fewer links. 1 keeps only words that were linked in sentence pairs. */
    public Options withMinCount(int value) {
        return withCount("min_count", value);
    }

    /** A filter that was trained earlier, in place of a seed lexicon. */
    public Options withFilter(Filter value) {
        return with("filter", value);
    }

    /** Add terms of up to this many words on a side. From 1 to 8. Default: 1; in a termbase, 4 in the source. */
    public Options withMaxWords(int value) {
        return withCount("max_words", value);
    }

    /** Save the filter that is trained on a seed lexicon. */
    public Options withSaveFilter(Path value) {
        return withLabel("save_filter", value.toFile().getPath());
    }

    /** Use a saved filter in place of a seed lexicon. */
    public Options withLoadFilter(Path value) {
        return withLabel("load_filter", value.toFile().getPath());
    }

    /** Leave out the source terms of this lexicon, termbase or list, in any of their forms. */
    public Options withExclude(Path value) {
        return withLabel("exclude", value.toFile().getPath());
    }

    /** A list of further function words, of either language. No term starts or ends with one. */
    public Options withStopWords(Path value) {
        return withLabel("stop_words", value.toFile().getPath());
    }

    /** Two files of text translate each other line by line, and need no mining. */
    public Options withLineByLine(boolean value) {
        return with("line_by_line", value);
    }

    /** The lexicon or termbase whose translations must be used. */
    public Options withGlossary(Path value) {
        return withLabel("glossary", value.toFile().getPath());
    }

    /**
     * Use only so many of each language's commonest words, in word retrieval or from files of word vectors. Default:
     * 100000 in retrieval; all in a file.
     */
    public Options withMaxVocabulary(int value) {
        return withCount("max_vocabulary", value);
    }

    /** Known translations, to train a filter on or to map word vectors by. */
    public Options withSeedLexicon(Lexicon value) {
        return with("seed_lexicon", value);
    }

    /** A file of known translations, to train a filter on or to map word vectors by. */
    public Options withSeedLexiconFile(Path value) {
        return withLabel("seed_lexicon_file", value.toFile().getPath());
    }

    /** How translations are ranked by word vectors. */
    public Options withVectorRetrieval(Options.VectorRetrieval value) {
        return with("vector_retrieval", value);
    }

    /** Nearest neighbours of each sentence. From 1 to 64. Default: 4. */
    public Options withNeighbours(int value) {
        return withCount("neighbours", value);
    }

    /** How a pair's cosine is set against its neighbours'. */
    public Options withMargin(Options.Margin value) {
        return with("margin", value);
    }

    /**
     * Search approximately, in the index of a FAISS factory string such as PCA128,IVF4096,PQ64x4fs. It needs a build
     * with FAISS.
     */
    public Options withIndex(String value) {
        return withLabel("index", value);
    }

    /** The index's search parameters. Default: nprobe=16,efSearch=64. */
    public Options withIndexParameters(String value) {
        return withLabel("index_parameters", value);
    }

    /** Which best matches become pairs. */
    public Options withRetrieval(Options.Retrieval value) {
        return with("retrieval", value);
    }

    /** Keep the mined pairs that score over this. Default: where the scores rise above chance. */
    public Options withThreshold(float value) {
        return with("threshold", value).with("has_threshold", true);
    }

    /** Keep only this share, the best, of all mined pairs or of those over {@code withThreshold}. From 0 to 1. */
    public Options withKeepShare(float value) {
        return with("keep_share", value);
    }

    /**
     * Ready-made vectors of the source: for mining one for each line, as .npy or raw floats; for phrase-based
     * translation mapped word vectors.
     */
    public Options withSourceVectors(Path value) {
        return withLabel("source_vectors", value.toFile().getPath());
    }

    /** The same for the target. */
    public Options withTargetVectors(Path value) {
        return withLabel("target_vectors", value.toFile().getPath());
    }

    /** The values in a vector, which raw floats need. LASER's have 1024. */
    public Options withVectorWidth(int value) {
        return withCount("vector_width", value);
    }

    /** Raw floats have 16 bits, not 32. */
    public Options withFp16(boolean value) {
        return with("fp16", value);
    }

    /** How words are linked. Default: context, or the method of a trained aligner. */
    public Options withAligner(Options.Aligner value) {
        return with("aligner", value);
    }

    /** What alignment compares. */
    public Options withLevel(Options.Level value) {
        return with("level", value);
    }

    /**
     * The encoder layer that alignment compares, or the first of several that it averages. Layer 0 is the embeddings.
     * Default: the model's best.
     */
    public Options withFirstLayer(int value) {
        return withCount("first_layer", value);
    }

    /** The number of layers from {@code withFirstLayer} on. */
    public Options withLayerCount(int value) {
        return withCount("layer_count", value);
    }

    /** How much argmax, itermax and match prefer words at similar positions. From 0 to 1. Default: 0. */
    public Options withDistortion(float value) {
        return with("distortion", value);
    }

    /**
     * The score that a link of the context or softmax aligner must exceed. From 0 to 1. Default: what suits the model.
     */
    public Options withLinkThreshold(float value) {
        return with("link_threshold", value);
    }

    /** How fast-align combines its two directions. */
    public Options withSymmetrization(Options.Symmetrization value) {
        return with("symmetrization", value);
    }

    /** Align with this trained aligner, and train none. */
    public Options withTrainedAligner(TrainedAligner value) {
        return with("trained_aligner", value);
    }

    /** Save what mlp or fast-align learns. */
    public Options withSaveAligner(Path value) {
        return withLabel("save_aligner", value.toFile().getPath());
    }

    /** Align with a saved aligner, and train none. */
    public Options withLoadAligner(Path value) {
        return withLabel("load_aligner", value.toFile().getPath());
    }

    /** An open translation model. */
    public Options withTranslator(Translator value) {
        return with("translator", value);
    }

    /** The beam width of translation. 1 is greedy search. From 1 to 32. Default: the model's. */
    public Options withBeam(int value) {
        return withCount("beam", value);
    }

    /** Sample each token from the likeliest that hold this share of the probability. From 0 to 1. */
    public Options withTopP(float value) {
        return with("top_p", value);
    }

    /** The most tokens in a translation. Default: the model's, or else 16 more than three times the source's. */
    public Options withMaxLength(int value) {
        return withCount("max_length", value);
    }

    /** The mBART, NLLB or T5 model to open: a name on the Hugging Face hub, or a folder. */
    public Options withTranslatorModel(String value) {
        return withLabel("translator_model", value);
    }

    /**
     * What a T5 model reads before each sentence. {source} and {target} stand for the languages, as in <2{target}>.
     * Default: what the model lists for the two languages.
     */
    public Options withPrefix(String value) {
        return withLabel("prefix", value);
    }

    /** Save the generated sentence pairs, as two tab-separated columns. */
    public Options withSaveBitext(Path value) {
        return withLabel("save_bitext", value.toFile().getPath());
    }

    /** The values in a word vector. From 1 to 4096. Default: 100, or 300 from 30 million words on. */
    public Options withDimension(int value) {
        return withCount("dimension", value);
    }

    /** Passes over the text. From 1 to 100000. Default: 5 to 50, more for less text; bivec 5, sentid 100. */
    public Options withEpochs(int value) {
        return withCount("epochs", value);
    }

    /** The farthest word of a context. From 1 to 100. Default: 5. */
    public Options withWindow(int value) {
        return withCount("window", value);
    }

    /** Negative samples for each true word. From 1 to 100. Default: 5; sentid 1. */
    public Options withNegatives(int value) {
        return withCount("negatives", value);
    }

    /** Rarer words get no vector. Default: 5. */
    public Options withMinWordCount(long value) {
        return withCount("min_word_count", value);
    }

    /**
     * The commonest words, from which self-learning finds the mapping. Default: 20000; from text, only those that occur
     * 20 times.
     */
    public Options withMapVocabulary(int value) {
        return withCount("map_vocabulary", value);
    }

    /** Only start from the seed lexicon, and go on by self-learning. */
    public Options withSelfLearning(boolean value) {
        return with("self_learning", value);
    }

    /** Start from the words that are spelled the same. */
    public Options withIdentical(boolean value) {
        return with("identical", value);
    }

    /** How the joint word vectors are trained. */
    public Options withJointMethod(Options.JointMethod value) {
        return with("joint_method", value);
    }

    /** Rounds of back-translation. Default: 4. */
    public Options withRefinements(int value) {
        return withCount("refinements", value).with("has_refinements", true);
    }

    /** The most sentences that a round translates in each direction. Default: a third, from 50000 to 2000000. */
    public Options withSample(int value) {
        return withCount("sample", value);
    }

    /** Also write step-N.tsv after each round, with each source word's likeliest one-word translation. */
    public Options withSaveSteps(boolean value) {
        return with("save_steps", value);
    }

    /** Translate from the target language. */
    public Options withReverse(boolean value) {
        return with("reverse", value);
    }

    /** A Moses phrase table in place of the system's. */
    public Options withPhraseTable(Path value) {
        return withLabel("phrase_table", value.toFile().getPath());
    }

    /** An ARPA language model in place of the system's. */
    public Options withLanguageModel(Path value) {
        return withLabel("language_model", value.toFile().getPath());
    }

    /** The hypotheses that the phrase-based decoder scores for each number of covered words. Default: 100. */
    public Options withDecoderBeam(int value) {
        return withCount("decoder_beam", value);
    }

    /** The farthest jump between phrases. From 0 to 30. Default: 6. */
    public Options withDistortionLimit(int value) {
        return withCount("distortion_limit", value).with("has_distortion_limit", true);
    }

    /**
     * The most memory that a call and its model hold. The rest goes to scratch files, and what cannot is refused.
     * Default: three quarters of the machine's or cgroup's, and nothing is refused.
     */
    public Options withMemoryLimit(long value) {
        return withCount("memory_limit", value);
    }

    /** Keep finished work in this folder, and resume from what it holds. One call uses it at a time. */
    public Options withWorkDir(Path value) {
        return withLabel("work_dir", value.toFile().getPath());
    }

    /**
     * The encoder to open: a name on the Hugging Face hub, perhaps with @REVISION, or a folder. Default:
     * sentence-transformers/LaBSE.
     */
    public Options withModel(String value) {
        return withLabel("model", value);
    }

    /** The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else. */
    public Options withAdapter(Path value) {
        return withLabel("adapter", value.toFile().getPath());
    }

    /** How a sentence's vector is made, for an encoder without modules.json. */
    public Options withPooling(ModelOptions.Pooling value) {
        return with("pooling", value);
    }

    /** Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses. */
    public Options withCacheDir(Path value) {
        return withLabel("cache_dir", value.toFile().getPath());
    }

    /** Where a model or a search runs. */
    public Options withDevice(ModelOptions.Device value) {
        return with("device", value);
    }

    /** Which GPU, counted from 0, if {@code withDevice} is cuda. */
    public Options withDeviceIndex(int value) {
        return withCount("device_index", value);
    }

    /** The model's arithmetic. */
    public Options withPrecision(ModelOptions.Precision value) {
        return with("precision", value);
    }

    /** The CPU threads of a model that is opened, or of work without one. Default: one for each core. */
    public Options withThreads(int value) {
        return withCount("threads", value);
    }

    /** Keep each pair's similarity matrix, with the context, argmax, itermax or match aligner. */
    public Options withSimilarities(boolean value) {
        return with("keep_similarities", value);
    }

    /** A number for the shard that is aligned as a part. It is needed only where two shards have the same pairs. */
    public Options withShard(long value) {
        return withCount("shard", value);
    }

    /** Sets the first layer and the number of layers. */
    public Options withLayers(int first, int count) {
        return withFirstLayer(first).withLayerCount(count);
    }
}
