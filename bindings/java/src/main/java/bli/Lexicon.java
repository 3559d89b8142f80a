package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.List;

/** Word translations. An induced one has frequent sources first, and each source's best target first. */
public final class Lexicon extends Handle {
    /** A translation, its score from 0 to 1, and how often it was linked. */
    public record Entry(String source, String target, float score, long count) implements Serializable { }

    /**
     * What an entry's score rests on: how often each word occurs, the links in which neither was linked to another,
     * the pairs in which both occur, and how alike their embeddings and spellings are, or NaN.
     */
    public record Features(long sourceCount, long targetCount, long oneToOne, long together, float cosine,
            float spelling) implements Serializable { }

    /** A sentence, where the entry's word stands in it, and its segment's id in its file or else its number from 1. */
    public record Quotation(String sentence, Span word, String id) implements Serializable { }

    /** An entry in use. The sentences of an entry without links do not translate each other. */
    public record Example(Quotation source, Quotation target) implements Serializable { }

    /** Of bli_features. */
    private static final int FEATURE_BYTES = 4 * Long.BYTES + 2 * Float.BYTES;

    /** Copied at first use. Threads that race make equal lists. */
    private volatile List<Entry> entries;

    Lexicon(long address) {
        super(address, Native::freeLexicon);
    }

    /** A lexicon of given entries, such as a seed. Their scores are 1 and their counts 0. */
    public static Lexicon of(List<String> sources, List<String> targets) {
        Batch words = Text.batch(sources);
        return new Lexicon(Native.newLexicon(words, Text.batch(targets).requireCount(words.count())));
    }

    /** Reads any format that libbli writes, or a file with just a source and a target on each line. */
    public static Lexicon load(Path path) {
        return load(path, FileOptions.DEFAULT);
    }

    public static Lexicon load(Path path, FileOptions options) {
        return Call.run(options, call -> new Lexicon(Native.loadLexicon(Text.bytes(path), call)));
    }

    /** Writes the file that {@code bli induce -o} would, in the format of its extension. */
    public void save(Path path) {
        save(path, FileOptions.DEFAULT);
    }

    /** The same with options, whose languages replace the lexicon's own. */
    public void save(Path path, FileOptions options) {
        Call.run(options, call -> {
            use(address -> Native.saveLexicon(address, Text.bytes(path), call));
            return null;
        });
    }

    /** The list outlives this handle. */
    public List<Entry> entries() {
        return read(this::cachedEntries);
    }

    private List<Entry> cachedEntries(long address) {
        if (entries == null) {
            ByteBuffer[] views = Native.entries(address);
            List<String> sources = Results.strings(views[0], views[1]);
            List<String> targets = Results.strings(views[2], views[3]);
            float[] scores = Results.floats(views[4]);
            long[] counts = Results.longs(views[5]);
            entries = Results.list(scores.length, i -> new Entry(sources.get(i), targets.get(i), scores[i], counts[i]));
        }
        return entries;
    }

    /** A source word's entries, ignoring case and variants of spelling. An unknown word has none. */
    public List<Entry> lookup(String word) {
        return lookup(word, Side.SOURCE);
    }

    /** The same in either direction. */
    public List<Entry> lookup(String word, Side side) {
        return find(word, side).stream().map(entries()::get).toList();
    }

    /** The same as indices into {@link #entries}, which the next three methods take. */
    public List<Integer> find(String word, Side side) {
        long[] found = read(address -> Results.longs(Native.lookup(address, side.ordinal(), Text.bytes(word))[0]));
        return Results.list(found.length, i -> (int) found[i]);
    }

    public Features features(int entry) {
        ByteBuffer fields = ByteBuffer.allocate(FEATURE_BYTES).order(ByteOrder.nativeOrder());
        read(address -> Native.entry(address, entry, fields.array()));
        return new Features(fields.getLong(), fields.getLong(), fields.getLong(), fields.getLong(), fields.getFloat(),
                fields.getFloat());
    }

    /** As many as {@link Options#withExamples} asked for. */
    public List<Example> examples(int entry) {
        return read(address -> Results.list((int) Native.entry(address, entry, new byte[FEATURE_BYTES]),
                i -> new Example(quote(address, entry, i, Side.SOURCE), quote(address, entry, i, Side.TARGET))));
    }

    private static Quotation quote(long address, int entry, int example, Side side) {
        int[] bytes = new int[Batch.SPAN_INTS];
        ByteBuffer[] views = Native.example(address, entry, example, side.ordinal(), bytes);
        String sentence = Results.string(views[0]);
        Span word = new Text(List.of(sentence)).toIndices(new Batch(bytes, new long[] {0, 1}), 0).get(0);
        return new Quotation(sentence, word, Results.string(views[1]));
    }

    /** A lexicon of these entries, with their features and examples. */
    public Lexicon subset(List<Integer> indices) {
        return new Lexicon(read(address -> Native.subset(address, indices.stream().mapToLong(i -> i).toArray())));
    }

    /** Those that the options or the input files named. */
    public Languages languages() {
        return read(address -> {
            ByteBuffer[] views = Native.languages(address);
            return Languages.of(views[0], views[1]);
        });
    }

    /** What a user should know of how the lexicon was made, a line each. */
    public List<String> notes() {
        return read(address -> {
            ByteBuffer[] views = Native.notes(address);
            return Results.notes(views[0], views[1]);
        });
    }

    /** The number of sentence pairs behind the entries. */
    public long sentencePairs() {
        return read(Native::sentencePairs);
    }

    /** The sentence pairs that were generated to make this lexicon. There are none if its method only mined. */
    public Bitext generated() {
        return Bitext.take(read(Native::generated));
    }

    /** The filter that was trained on a seed to make this lexicon. It is an error if none was. */
    public Filter filter() {
        return new Filter(read(Native::filter));
    }
}
