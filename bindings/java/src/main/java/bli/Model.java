package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/**
 * A multilingual encoder on a device, and the stages that run on it. Failures are {@link BliException}s. Interrupting
 * the calling thread cancels a call, and leaves the thread interrupted and the model usable.
 */
public final class Model extends Handle {
    /** The length of a sentence's vector, the number of layers, and the device in words. */
    public record Description(int dimension, int layers, String device) implements Serializable { }

    private Model(long address) {
        super(address, Native::freeModel);
    }

    /** The version of libbli. */
    public static String libraryVersion() {
        return Native.version();
    }

    /** Opens LaBSE, which is downloaded if it is not in the cache. */
    public static Model open() {
        return open("");
    }

    public static Model open(String name) {
        return open(name, ModelOptions.DEFAULT);
    }

    /** Opens a folder, or a model by its name on the Hugging Face hub. The empty name is LaBSE. */
    public static Model open(String name, ModelOptions options) {
        return Call.run(options, call -> new Model(Native.openModel(Text.bytes(name), call)));
    }

    /** No encoder: enough for fast_align, {@link #lexiconFromLinks}, {@link #mineVectors} and {@link #mineParts}. */
    public static Model none() {
        return new Model(0);
    }

    public Description describe() {
        return read(model -> {
            if (model == 0) {
                throw new BliException(Status.ARGUMENT, "this needs an encoder, which Model.none() lacks");
            }
            long[] sizes = new long[2];
            String device = Results.string(Native.describe(model, sizes)[0]);
            return new Description((int) sizes[0], (int) sizes[1], device);
        });
    }

    /** Does what the command of that name does, with this encoder. See {@link Jobs#run}. */
    public Report run(Request request, List<Path> inputs, Path output, Options options) {
        return read(model -> Jobs.run(model, request, inputs, output, options));
    }

    public Lexicon runForLexicon(Request request, List<Path> inputs, Options options) {
        return read(model -> Jobs.runForLexicon(model, request, inputs, options));
    }

    public Embeddings embed(List<String> sentences) {
        return embed(sentences, Options.DEFAULT);
    }

    /** One vector for each sentence. Of the options, only the side and the listeners apply. */
    public Embeddings embed(List<String> sentences, Options options) {
        Batch text = Text.batch(sentences);
        int dimension = describe().dimension();
        float[] vectors = new float[Batch.arrayLength((long) text.count() * dimension)];
        byte[] statuses = new byte[text.count()];
        return call(options, (model, call) -> {
            Native.embed(model, text, call, vectors, statuses);
            return new Embeddings(vectors, dimension, Results.statuses(statuses));
        });
    }

    public List<Pair> mine(List<String> sources, List<String> targets) {
        return mine(sources, targets, Options.DEFAULT);
    }

    /** The sentences of two corpora that translate each other, best first. Of repeated ones a pair names the first. */
    public List<Pair> mine(List<String> sources, List<String> targets, Options options) {
        return call(options,
                (model, call) -> takePairs(Native.mine(model, Text.batch(sources), Text.batch(targets), call)));
    }

    /** The same from row-major sentence vectors of any origin. Remove repeated sentences first. */
    public List<Pair> mineVectors(float[] sources, float[] targets, int dimension, Options options) {
        if (dimension <= 0 || sources.length % dimension != 0 || targets.length % dimension != 0) {
            throw new IllegalArgumentException("the vectors are not whole rows of " + dimension + " values");
        }
        return call(options, (model, call) -> takePairs(Native.mineVectors(model, sources, targets, dimension, call)));
    }

    private static List<Pair> takePairs(long pairs) {
        try {
            ByteBuffer[] views = Native.pairs(pairs);
            long[] sources = Results.longs(views[0]);
            long[] targets = Results.longs(views[1]);
            float[] scores = Results.floats(views[2]);
            return Results.list(scores.length,
                    i -> new Pair(Math.toIntExact(sources[i]), Math.toIntExact(targets[i]), scores[i]));
        } finally {
            Native.freePairs(pairs);
        }
    }

    public List<Score> score(List<String> sources, List<String> targets) {
        return score(sources, targets, Options.DEFAULT);
    }

    /** The margin of each given pair, against all sentences of the other side. */
    public List<Score> score(List<String> sources, List<String> targets, Options options) {
        Sides pairs = new Sides(sources, targets);
        float[] scores = new float[pairs.count()];
        byte[] statuses = new byte[pairs.count()];
        return call(options, (model, call) -> {
            Native.score(model, pairs.sources.batch, pairs.targets.batch, call, scores, statuses);
            return Results.list(scores.length, i -> new Score(ItemStatus.of(statuses[i]), scores[i]));
        });
    }

    public List<Tagged> project(List<String> sources, List<String> targets) {
        return project(sources, targets, Options.DEFAULT);
    }

    /** Puts the inline tags of each HTML, XML or XLIFF source into its plain translation. */
    public List<Tagged> project(List<String> sources, List<String> targets, Options options) {
        Sides pairs = new Sides(sources, targets);
        byte[] statuses = new byte[pairs.count()];
        return call(options, (model, call) -> Tagged.take(
                Native.projectTags(model, pairs.sources.batch, pairs.targets.batch, call, statuses), statuses));
    }

    public Alignment align(String source, String target) {
        return align(source, target, Options.DEFAULT);
    }

    /** Finds and links the words of one pair of raw sentences. It throws if the pair is not done. */
    public Alignment align(String source, String target, Options options) {
        try (Alignments batch = align(List.of(source), List.of(target), Words.RAW, options)) {
            Alignment alignment = batch.toList().get(0);
            if (!alignment.status().isDone()) {
                Status status = alignment.status() == ItemStatus.TOO_LONG ? Status.LIMIT : Status.INPUT;
                throw new BliException(status, "the pair cannot be aligned: " + alignment.status());
            }
            return alignment;
        }
    }

    public Alignments align(List<String> sources, List<String> targets) {
        return align(sources, targets, Words.RAW, Options.DEFAULT);
    }

    /** Finds and links the words of each pair. One that is not done has its status and no links. */
    public Alignments align(List<String> sources, List<String> targets, Words words, Options options) {
        Sides pairs = new Sides(sources, targets);
        byte[] statuses = new byte[pairs.count()];
        return call(options, (model, call) -> pairs.alignments(
                Native.align(model, pairs.sources.batch, pairs.targets.batch, words.ordinal(), call, statuses),
                statuses));
    }

    /** The same with the caller's own words, which are in order and do not overlap. */
    public Alignments alignWords(List<String> sources, List<? extends List<Span>> sourceWords,
            List<String> targets, List<? extends List<Span>> targetWords, Options options) {
        Sides pairs = new Sides(sources, targets);
        byte[] statuses = new byte[pairs.count()];
        return call(options, (model, call) -> pairs.alignments(
                Native.alignWords(model, pairs.sources.batch, pairs.sources.toBytes(sourceWords),
                        pairs.targets.batch, pairs.targets.toBytes(targetWords), call, statuses),
                statuses));
    }

    public Lexicon induce(List<String> sources, List<String> targets) {
        return induce(sources, targets, Options.DEFAULT);
    }

    /** The main job: a lexicon from two monolingual corpora of raw sentences, by the options' method. */
    public Lexicon induce(List<String> sources, List<String> targets, Options options) {
        return call(options,
                (model, call) -> new Lexicon(Native.induce(model, Text.batch(sources), Text.batch(targets), call)));
    }

    public Lexicon lexicon(List<String> sources, List<String> targets) {
        return lexicon(sources, targets, Words.RAW, Options.DEFAULT);
    }

    /** A lexicon from sentence pairs. Pairs too long to align are left out. */
    public Lexicon lexicon(List<String> sources, List<String> targets, Words words, Options options) {
        Sides pairs = new Sides(sources, targets);
        return call(options, (model, call) -> new Lexicon(
                Native.lexicon(model, pairs.sources.batch, pairs.targets.batch, words.ordinal(), call)));
    }

    /** A lexicon from sentence pairs and any aligner's links, in which a score of 0 counts as 1. */
    public Lexicon lexiconFromLinks(List<String> sources, List<String> targets, List<? extends List<Link>> links,
            Words words, Options options) {
        Sides pairs = new Sides(sources, targets);
        Batch given = Batch.ofLinks(links).requireCount(pairs.count());
        return call(options, (model, call) -> new Lexicon(Native.lexiconFromLinks(
                model, pairs.sources.batch, pairs.targets.batch, given, words.ordinal(), call)));
    }

    /** The vectors of a block: one or more consecutive rows of one side. {@link Sentences} says what the rows are. */
    public Part embedPart(List<String> sentences, Side side, int firstRow, Options options) {
        if (firstRow < 0) {
            throw new IllegalArgumentException("the first row is negative: " + firstRow);
        }
        return call(options, (model, call) -> new Part(
                Native.embedPart(model, Text.batch(sentences), side.ordinal(), firstRow, call)));
    }

    /** The states in context of the words in a block of rows. {@code words} has those of all rows of both sides. */
    public Part statesPart(Part words, List<String> rows, Side side, Options options) {
        return call(options, (model, call) -> new Part(
                Native.statesPart(model, call.hold(words), Text.batch(rows), side.ordinal(), call)));
    }

    /** Compares two blocks of vectors. */
    public Part.Neighbours searchParts(Part source, Part target, Options options) {
        long[] found = call(options,
                (model, call) -> Native.searchParts(model, call.hold(source), call.hold(target), call));
        return new Part.Neighbours(new Part(found[0]), new Part(found[1]));
    }

    /** Pairs of rows, best first, from the fully merged neighbours of every block of both sides, in any order. */
    public List<Pair> mineParts(List<Part> neighbours, Options options) {
        return call(options, (model, call) -> takePairs(Native.mineParts(model, call.hold(neighbours), call)));
    }

    /** The words and links of a shard of sentence pairs. An aligner that would have to be trained is refused. */
    public Part alignPart(List<String> sources, List<String> targets, Words words, Options options) {
        Sides pairs = new Sides(sources, targets);
        return call(options, (model, call) -> new Part(
                Native.alignPart(model, pairs.sources.batch, pairs.targets.batch, words.ordinal(), call)));
    }

    /** Ranks the merge of all shards' second-round counts. Terms, examples and tables are refused. */
    public Lexicon lexiconFromPart(Part counts, Options options) {
        return call(options, (model, call) -> new Lexicon(Native.lexiconFromPart(model, call.hold(counts), call)));
    }

    /** The same with word retrieval, as {@link #induce} has it. {@code counts} is null if no pairs were mined. */
    public Lexicon induceFromParts(Part counts, Part words, Part states, Options options) {
        return call(options, (model, call) -> new Lexicon(Native.induceFromParts(
                model, counts == null ? 0 : call.hold(counts), call.hold(words), call.hold(states), call)));
    }

    private <T> T call(Options options, Action<T> action) {
        return read(model -> Call.run(options, call -> action.run(model, call)));
    }

    private interface Action<T> {
        T run(long model, Call call);
    }

    /** Two sides that are known to be equally long. */
    private static final class Sides {
        private final Text sources;
        private final Text targets;

        Sides(List<String> sources, List<String> targets) {
            this.sources = new Text(sources);
            this.targets = new Text(targets);
            this.targets.batch.requireCount(count());
        }

        int count() {
            return sources.batch.count();
        }

        Alignments alignments(long address, byte[] statuses) {
            return new Alignments(address, sources, targets, statuses);
        }
    }
}
