package bli;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;

/**
 * One share of a stage's result: the vectors or neighbours of a block of sentences, or the links or counts of a shard
 * of pairs. It is immutable, and its bytes, which have a version and a checksum, can be sent to another machine.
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

    /** Merges neighbours of one block, or counts of one round. The result is the same in any order and grouping. */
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

    /** The first round of counts of these links. */
    public Part count(Options options) {
        return Call.run(options, call -> new Part(Native.countPart(call.hold(this), 0, call)));
    }

    /** The second round. The merge of all shards' first rounds tells whose co-occurrence to count. */
    public Part count(Part firstRound, Options options) {
        return Call.run(options, call -> new Part(Native.countPart(call.hold(this), call.hold(firstRound), call)));
    }
}
