package bli;

import java.io.Serializable;
import java.util.List;

/**
 * The sentences that {@link Model#induce} finds in lines, without blank ones, and a key for each. Of sentences with the
 * same key it keeps the first. Those of them that pass {@link Part#screen} are, in order, that side's rows.
 */
public record Sentences(List<String> texts, List<String> keys) implements Serializable {
    /** The most lines that {@link #hasParagraphs} looks at. */
    public static final int SAMPLE_LINES = 1000;

    /**
     * Whether a corpus is in paragraphs. Only lines 0, s, 2s and so on matter, where s is the number of lines over
     * {@link #SAMPLE_LINES}, rounded up, so passing just those gives the same answer.
     */
    public static boolean hasParagraphs(List<String> lines) {
        return Native.hasParagraphs(Text.batch(lines));
    }

    /** Takes any run of a corpus's lines. {@code paragraphs} is whether either of the two corpora has them. */
    public static Sentences of(List<String> lines, boolean paragraphs) {
        Bitext sides = Bitext.take(Native.sentences(Text.batch(lines), paragraphs));
        return new Sentences(sides.sources(), sides.targets());
    }
}
