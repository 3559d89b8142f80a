package bli;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * Reads monolingual text as {@link Corpus#load} does, from a file that only you can reach, such as one in a cluster's
 * storage. One thread may use it at a time.
 */
public final class LineReader extends Handle {
    /** A file's bytes. */
    @FunctionalInterface
    public interface Source {
        /** Reads some from this offset on, and returns their number, or -1 at the end of the file. */
        int read(long offset, byte[] buffer) throws IOException;
    }

    private static final int MOST_BYTES = 1 << 16;

    private final Source source;

    private LineReader(long address, Source source) {
        super(address, Native::freeLineReader);
        this.source = source;
    }

    /**
     * For the lines that start between these two offsets, so that ranges that cover a file give each line once. A file
     * that is compressed or not in UTF-8 has all its lines in the range from 0. The name is for messages.
     */
    public static LineReader open(String name, Source source, long start, long end, FileOptions options) {
        if (start < 0 || end < start) {
            throw new IllegalArgumentException("no range of bytes: " + start + " to " + end);
        }
        return Call.run(options,
                call -> new LineReader(Native.newLineReader(Text.bytes(name), start, end, call), source));
    }

    /** The next lines, about a megabyte of them. At the end there are none. */
    public List<String> nextLines() throws IOException {
        long address = acquire();
        try {
            return Corpus.take(Native.nextLines(address, this)).lines();
        } finally {
            release();
        }
    }

    /** Called by the shim. The source gets a copy, which it cannot use after the library's buffer is gone. */
    int fill(long offset, ByteBuffer buffer) throws IOException {
        byte[] bytes = new byte[Math.min(buffer.capacity(), MOST_BYTES)];
        int count = Math.max(source.read(offset, bytes), 0);
        buffer.put(bytes, 0, count);
        return count;
    }
}
