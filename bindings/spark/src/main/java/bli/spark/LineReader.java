package bli.spark;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.SequenceInputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.Text;

/**
 * The lines that start in a range of a file's bytes, as {@code bli induce} reads them. Spark's own reader would also
 * end a line at a lone CR, and replace invalid UTF-8. A compressed file has all its lines in the range from 0.
 */
final class LineReader implements Closeable {
    private static final int MAX_LINE_BYTES = 16 << 20;
    private static final int MAGIC_BYTES = 6;
    /** An empty frame. Without one after it, Spark's zstd takes a file that ends in a broken frame for whole. */
    private static final byte[] ZSTD_END = {0x50, 0x2A, 0x4D, 0x18, 0, 0, 0, 0};
    /** The lines that must all have an id, or be blank, for the file to count as having ids. */
    private static final int SAMPLE_LINES = 32;
    private static final Pattern ID = Pattern.compile("[^\t 0-9]*+[0-9][^\t ]*+\t");
    private static final Pattern BLANK = Pattern.compile("\\p{IsWhite_Space}*+");
    private static final Pattern LONE_CR = Pattern.compile("\r[^ \t\n\f\r]");

    private final Path file;
    private final Configuration conf;
    private final org.apache.hadoop.util.LineReader lines;
    private final Text bytes = new Text();
    private final long end;
    private long position;
    private boolean hasIds;

    private LineReader(Path file, Configuration conf, long start, long end) throws IOException {
        this.file = file;
        this.conf = conf;
        FSDataInputStream raw = file.getFileSystem(conf).open(file);
        try {
            byte[] magic = raw.readNBytes(MAGIC_BYTES);
            raw.seek(0);
            InputStream text = decompressed(raw, magic);
            lines = new org.apache.hadoop.util.LineReader(text, new byte[] {'\n'});
            this.end = text == raw ? end : start == 0 ? Long.MAX_VALUE : 0;
            if (text == raw && start > 0) {
                raw.seek(start - 1);
                position = start - 1 + lines.readLine(bytes, 0);
            }
        } catch (IOException failure) {
            raw.close();
            throw failure;
        }
    }

    static LineReader open(Path file, Configuration conf, long start, long end) {
        try {
            boolean hasIds = hasIds(file, conf);
            LineReader reader = new LineReader(file, conf, start, end);
            reader.hasIds = hasIds;
            return reader;
        } catch (IOException cause) {
            throw unreadable(file, cause);
        }
    }

    private static InputStream decompressed(InputStream raw, byte[] magic) throws IOException {
        if (GzipCompressorInputStream.matches(magic, magic.length)) {
            return new GzipCompressorInputStream(new BufferedInputStream(raw), true);
        } else if (XZCompressorInputStream.matches(magic, magic.length)) {
            return new XZCompressorInputStream(new BufferedInputStream(raw), true);
        } else if (ZstdUtils.matches(magic, magic.length)) {
            return new ZstdCompressorInputStream(new SequenceInputStream(raw, new ByteArrayInputStream(ZSTD_END)));
        }
        return raw;
    }

    private static boolean hasIds(Path file, Configuration conf) throws IOException {
        try (LineReader sample = new LineReader(file, conf, 0, Long.MAX_VALUE)) {
            return IntStream.range(0, SAMPLE_LINES).mapToObj(i -> sample.next())
                    .allMatch(line -> line == null || BLANK.matcher(line).matches() || ID.matcher(line).lookingAt());
        }
    }

    /** The next line without its id, or null. */
    String next() {
        long start = position;
        try {
            if (!advance()) {
                return null;
            }
            String problem = problem(start == 0, position - start > bytes.getLength());
            if (problem != null) {
                throw new JobException(file + ":" + lineAt(start) + ": " + problem);
            }
            return cleaned(decode(start), start == 0);
        } catch (IOException cause) {
            throw unreadable(file, cause);
        }
    }

    private boolean advance() throws IOException {
        // Room for a CR and one byte too many.
        int consumed = position < end ? lines.readLine(bytes, MAX_LINE_BYTES + 2) : 0;
        position += consumed;
        return consumed > 0;
    }

    private String problem(boolean isFirst, boolean hasEnded) {
        int length = bytes.getLength();
        if (length > MAX_LINE_BYTES && length - (bytes.getBytes()[length - 1] == '\r' ? 1 : 0) > MAX_LINE_BYTES) {
            return "the line is longer than " + (MAX_LINE_BYTES >> 20) + " MiB";
        }
        if (!isFirst) {
            return null;
        }
        String raw = new String(bytes.getBytes(), 0, length, StandardCharsets.ISO_8859_1) + (hasEnded ? "\n" : "");
        long zeros = raw.chars().filter(letter -> letter == 0).count();
        if (raw.startsWith("\377\376") || raw.startsWith("\376\377") || zeros > 1 && 3 * zeros > raw.length()) {
            return "this looks like UTF-16; convert the file to UTF-8";
        }
        return !hasEnded && LONE_CR.matcher(raw).find() ? "lines end in CR alone; save the file with LF or CRLF" : null;
    }

    private String decode(long start) throws IOException {
        ByteBuffer utf8 = ByteBuffer.wrap(bytes.getBytes(), 0, bytes.getLength());
        try {
            return StandardCharsets.UTF_8.newDecoder().decode(utf8).toString();
        } catch (CharacterCodingException invalid) {
            throw new JobException(file + ":" + lineAt(start) + ": invalid UTF-8 at byte " + (utf8.position() + 1));
        }
    }

    private String cleaned(String line, boolean isFirst) {
        int length = line.length();
        while (length > 0 && line.charAt(length - 1) == '\r') {
            length--;
        }
        String text = line.substring(isFirst && line.startsWith("\uFEFF") ? 1 : 0, length);
        Matcher id = ID.matcher(text);
        return hasIds && id.lookingAt() ? text.substring(id.end()) : text;
    }

    /** A range does not know how many lines come before it, so a failure counts them. */
    private long lineAt(long start) throws IOException {
        try (LineReader earlier = new LineReader(file, conf, 0, start)) {
            long number = 1;
            while (earlier.position < start && earlier.advance()) {
                number++;
            }
            return number;
        }
    }

    private static JobException unreadable(Path file, IOException cause) {
        return new JobException(file + ": " + cause);
    }

    @Override
    public void close() throws IOException {
        lines.close();
    }
}
