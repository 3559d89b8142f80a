package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.List;

/** Word translations. An induced one has frequent sources first, and each source's best target first. */
public final class Lexicon extends Handle {
    /** A translation, its score from 0 to 1, and how often it was linked. */
    public record Entry(String source, String target, float score, long count) implements Serializable { }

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

    /** Reads a file that {@code bli induce} wrote, or one with just a source and a target on each line. */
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

    /** The same with options, which name the languages. */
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
        return read(address -> {
            long[] found = Results.longs(Native.lookup(address, Text.bytes(word))[0]);
            return Results.list(found.length, i -> cachedEntries(address).get((int) found[i]));
        });
    }

    /** What a user should know of how the lexicon was made, a line each. */
    public List<String> notes() {
        return read(address -> {
            ByteBuffer[] views = Native.notes(address);
            return Results.strings(views[0], views[1]);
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
