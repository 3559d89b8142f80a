package bli;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;

/** The JNI shim. Each ByteBuffer is a view of a handle's memory, to be copied while the handle is held. */
final class Native {
    static {
        NativeLibrary.load();
    }

    /** The C fields that {@link Call#optionValues} fills, in order. */
    static final List<String> OPTION_NAMES =
            IntStream.iterate(0, i -> i + 1).mapToObj(Native::optionName).takeWhile(Objects::nonNull).toList();

    private Native() { }

    private static native String optionName(int index);
    static native String version();
    static native boolean buildHas(byte[] name);
    static native long listDevices(long[] count);
    static native ByteBuffer[] device(long devices, int item, int[] kindAndIndex, long[] memory);
    static native void freeDevices(long devices);

    static native void run(long model, int request, Batch inputs, byte[] output, Call call);
    static native long runForLexicon(long model, int request, Batch inputs, Call call);
    static native ByteBuffer[] report(long report, double[] seconds);
    static native void freeReport(long report);

    static native long newLineReader(byte[] name, long start, long end, Call call);
    static native long nextLines(long address, LineReader reader) throws IOException;
    static native void freeLineReader(long reader);

    static native long openModel(byte[] name, Call call);
    static native ByteBuffer[] describe(long model, long[] dimensionAndLayers);
    static native void embed(long model, Batch sentences, Call call, float[] vectors, byte[] statuses);
    static native void score(long model, Batch sources, Batch targets, Call call, float[] scores, byte[] statuses);
    static native void freeModel(long model);

    static native long projectTags(long model, Batch sources, Batch targets, Call call, byte[] statuses);
    static native ByteBuffer[] tagged(long tagged);
    static native void freeTagged(long tagged);

    static native long mine(long model, Batch sources, Batch targets, Call call);
    static native long mineVectors(long model, float[] sources, float[] targets, int dimension, Call call);
    static native ByteBuffer[] pairs(long pairs);
    static native void freePairs(long pairs);

    static native long align(long model, Batch sources, Batch targets, int words, Call call, byte[] statuses);
    static native long alignWords(
            long model, Batch sources, Batch sourceWords, Batch targets, Batch targetWords, Call call, byte[] statuses);
    static native ByteBuffer[] alignments(long alignments);
    static native void project(long alignments, Batch spans, int[] places, byte[] statuses);
    static native void freeAlignments(long alignments);

    static native long induce(long model, Batch sources, Batch targets, Call call);
    static native long lexicon(long model, Batch sources, Batch targets, int words, Call call);
    static native long lexiconFromLinks(long model, Batch sources, Batch targets, Batch links, int words, Call call);
    static native long newLexicon(Batch sources, Batch targets);
    static native long loadLexicon(byte[] path, Call call);
    static native void saveLexicon(long lexicon, byte[] path, Call call);
    static native ByteBuffer[] entries(long lexicon);
    static native ByteBuffer[] notes(long lexicon);
    static native long sentencePairs(long lexicon);
    static native ByteBuffer[] lookup(long lexicon, int side, byte[] word);
    static native ByteBuffer[] languages(long lexicon);
    static native long entry(long lexicon, int entry, byte[] features);
    static native ByteBuffer[] example(long lexicon, int entry, int example, int side, int[] word);
    static native long subset(long lexicon, long[] entries);
    static native void freeLexicon(long lexicon);

    static native long openTranslator(byte[] name, Call call);
    static native long translate(long translator, Batch sentences, Call call, byte[] statuses);
    static native void freeTranslator(long translator);

    static native long loadCorpus(byte[] path, Call call);
    static native long loadBitext(byte[] path, Call call);
    static native long generated(long lexicon);
    static native ByteBuffer[] side(long text, int side, long[] malformed);
    static native void freeText(long text);

    static native boolean hasParagraphs(Batch lines);
    static native long sentences(Batch lines, boolean hasParagraphs);

    static native long newPart(byte[] bytes);
    static native ByteBuffer[] partBytes(long part);
    static native long wordsPart(Batch sentences, int side, Call call);
    static native void screen(long words, Batch sentences, int side, byte[] inBoth, Call call, byte[] stays);
    static native long statesPart(long model, long words, Batch rows, int side, Call call);
    static native long embedPart(long model, Batch sentences, int side, int firstRow, Call call);
    static native long[] searchParts(long model, long source, long target, Call call);
    static native long mergeParts(long[] parts, Call call);
    static native long mineParts(long model, long[] parts, Call call);
    static native long alignPart(long model, Batch sources, Batch targets, int words, Call call);
    static native long countPart(long links, long firstRound, Call call);
    static native long lexiconFromPart(long model, long counts, Call call);
    static native long induceFromParts(long model, long counts, long words, long states, Call call);
    static native void freePart(long part);

    static native long trainedAligner(long alignments);
    static native long loadTrainedAligner(byte[] path);
    static native void saveTrainedAligner(long aligner, byte[] path);
    static native void freeTrainedAligner(long aligner);

    static native long filter(long lexicon);
    static native long loadFilter(byte[] path);
    static native void saveFilter(long filter, byte[] path);
    static native void freeFilter(long filter);
}
