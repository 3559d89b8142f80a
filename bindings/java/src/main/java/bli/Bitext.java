package bli;

import java.io.Serializable;
import java.nio.file.Path;
import java.util.List;

/** Sentence pairs, and the number of lines that {@link FileOptions#withKeepGoing} read as blank. */
public record Bitext(List<String> sources, List<String> targets, long malformed) implements Serializable {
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
            return new Bitext(sources.lines(), Corpus.copy(text, Side.TARGET).lines(), sources.malformed());
        } finally {
            Native.freeText(text);
        }
    }
}
