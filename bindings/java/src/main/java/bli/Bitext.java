package bli;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/**
 * Sentence pairs, the number of lines that {@link FileOptions#withKeepGoing} read as blank, and a note on each kind of
 * line, row or unit that was left out.
 */
public record Bitext(List<String> sources, List<String> targets, long malformed, List<String> notes)
        implements Serializable {
    public Bitext(List<String> sources, List<String> targets, long malformed) {
        this(sources, targets, malformed, List.of());
    }

    public static Bitext load(Path path) {
        return load(path, FileOptions.DEFAULT);
    }

    /** Reads lines, CSV, gettext PO, TMX or XLIFF. */
    public static Bitext load(Path path, FileOptions options) {
        return Call.run(options, call -> take(Native.loadBitext(Text.bytes(path), call)));
    }

    static Bitext take(long text) {
        try {
            Corpus sources = Corpus.copy(text, Side.SOURCE);
            List<String> targets = Corpus.copy(text, Side.TARGET).lines();
            return new Bitext(sources.lines(), targets, sources.malformed(), sources.notes());
        } finally {
            Native.freeText(text);
        }
    }
}
