package bli.spark;

import bli.FileOptions;
import bli.LineReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;

/** The lines that start in a range of a file's bytes. Hadoop fetches the bytes, and libbli reads them. */
final class RangeLines implements Iterator<String>, AutoCloseable {
    private final FileStatus file;
    private final FSDataInputStream bytes;
    private final LineReader reader;
    private Iterator<String> batch = List.<String>of().iterator();

    RangeLines(Path path, Configuration conf, long start, long end, FileOptions options) throws IOException {
        file = path.getFileSystem(conf).getFileStatus(path);
        reader = LineReader.open(path.toString(), this::read, start, end, options);
        bytes = path.getFileSystem(conf).open(path);
    }

    /** It seeks only when it must, since that is slow on remote storage. */
    private int read(long offset, byte[] buffer) throws IOException {
        if (offset >= file.getLen()) {
            return -1;
        }
        if (offset != bytes.getPos()) {
            bytes.seek(offset);
        }
        return bytes.read(buffer);
    }

    @Override
    public boolean hasNext() {
        try {
            if (!batch.hasNext()) {
                batch = reader.nextLines().iterator();
            }
            return batch.hasNext();
        } catch (IOException cause) {
            throw new JobException(file.getPath() + ": " + cause);
        }
    }

    @Override
    public String next() {
        if (!hasNext()) {
            throw new NoSuchElementException();
        }
        return batch.next();
    }

    @Override
    public void close() {
        reader.close();
        try {
            bytes.close();
        } catch (IOException cause) {
            throw new UncheckedIOException(cause);
        }
    }
}
