package bli;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/**
 * One share of a stage's result: the words, states, vectors or neighbours of a block of sentences, or the links or
 * counts of a shard of pairs. It is immutable, and its bytes, which have a version and a checksum, can be sent to
 * another machine.
 */
public final class Part extends Handle {
    /** The neighbours that each of two blocks has in the other. Closing it closes both. */
    public record Neighbours(Part ofSource, Part ofTarget) implements AutoCloseable {
        @Override
        public void close() {
            ofSource.close();
            ofTarget.close();
        }
    }

    Part(long address) {
        super(address, Native::freePart);
    }

    /** Copies what {@link #bytes} gave. */
    public static Part of(byte[] bytes) {
        return new Part(Native.newPart(Objects.requireNonNull(bytes, "bytes")));
    }

    /** Counts the words of a block of one side's sentences. */
    public static Part words(List<String> sentences, Side side, Options options) {
        return Call.run(options, call -> new Part(Native.wordsPart(Text.batch(sentences), side.ordinal(), call)));
    }

    /** Merges neighbours of one block, counts of one round, words, or states, in any order and grouping. */
    public static Part merge(List<Part> parts, Options options) {
        return Call.run(options, call -> new Part(Native.mergeParts(call.hold(parts), call)));
    }

    public byte[] bytes() {
        return read(address -> {
            ByteBuffer view = Native.partBytes(address)[0];
            byte[] bytes = new byte[Batch.arrayLength(view.capacity())];
            view.get(bytes);
            return bytes;
        });
    }

    /**
     * Whether each of a side's distinct sentences is a row, or is left out as no translation. This part has the words
     * of all distinct sentences of both sides. {@code inBoth} tells for each if the other side has its key too.
     */
    public List<Boolean> screen(List<String> sentences, Side side, List<Boolean> inBoth, Options options) {
        Batch text = Text.batch(sentences).requireCount(inBoth.size());
        byte[] shared = new byte[text.count()];
        int place = 0;
        for (boolean flag : inBoth) {
            shared[place++] = (byte) (flag ? 1 : 0);
        }
        byte[] stays = new byte[text.count()];
        return Call.run(options, call -> {
            Native.screen(call.hold(this), text, side.ordinal(), shared, call, stays);
            return Results.list(stays.length, i -> stays[i] != 0);
        });
    }

    /** The first round of counts of these links. */
    public Part count(Options options) {
        return Call.run(options, call -> new Part(Native.countPart(call.hold(this), 0, call)));
    }

    /** The second round. The merge of all shards' first rounds tells whose co-occurrence to count. */
    public Part count(Part firstRound, Options options) {
        return Call.run(options, call -> new Part(Native.countPart(call.hold(this), call.hold(firstRound), call)));
    }
}
