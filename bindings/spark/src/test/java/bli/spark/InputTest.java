package bli.spark;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;

import bli.Corpus;
import bli.FileOptions;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.commons.compress.compressors.CompressorException;
import org.apache.commons.compress.compressors.CompressorStreamFactory;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Encoders;
import org.junit.jupiter.api.Test;

class InputTest extends Fixture {
    private static List<String> inRanges(Path file, int rangeBytes) throws IOException {
        JavaSparkContext context = JavaSparkContext.fromSparkContext(SPARK.sparkContext());
        FileStatus status = FileSystem.getLocal(context.hadoopConfiguration())
                .getFileStatus(new org.apache.hadoop.fs.Path(file.toUri()));
        return Input.text(context, List.of(status), rangeBytes, FileOptions.DEFAULT).collect();
    }

    private static List<String> lines(Path path, String column) throws IOException {
        return Input.lines(SPARK, path.toString(), column, FileOptions.DEFAULT).collect();
    }

    private static byte[] compressed(String format, String... streams) throws IOException, CompressorException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (String stream : streams) {
            try (OutputStream out = new CompressorStreamFactory().createCompressorOutputStream(format, bytes)) {
                out.write(stream.getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    @Test
    void textIsReadAsTheLibraryReadsItWhereverRangesEnd() throws IOException {
        for (String text : List.of("\uFEFFone\r\r\n\n\uFEFFt\rwo\u2028\u0085\0\n😀 ü\r\nlast\r", "PAR1\n",
                "\uFEFFde-1\tone\n\u00A0\n2\ttwo\tmore\n", "de-1\tone\nde 2\ttwo\n", "de-1\tone\nde\t2\tx\n")) {
            Path file = file("a text.txt", text.getBytes(UTF_8));
            assertEquals(Corpus.load(file).lines(), inRanges(file, 1), text);
            assertEquals(Corpus.load(file).lines(), lines(file, "text"), text);
        }
        for (int withIds : List.of(31, 32)) {
            Path file = file("ids.txt", ("1\ta\n".repeat(withIds) + "no id\n2\tb\n").getBytes(UTF_8));
            assertEquals(Corpus.load(file).lines(), inRanges(file, 50));
        }
    }

    @Test
    void compressionIsFoundByContent() throws Exception {
        for (String format : List.of("gz", "xz", "zstd")) {
            byte[] bytes = compressed(format, "\uFEFF1\tone\r\n2\tt", "wo\n");
            assertEquals(List.of("one", "two"), inRanges(file("packed", bytes), 20), format);
            assertRefused("short", () -> inRanges(file("short", Arrays.copyOf(bytes, bytes.length - 5)), 999));
        }
    }

    @Test
    void badTextIsNamedByFileAndLine() throws Exception {
        byte[] latin = ("good\n".repeat(40) + "T\374r\n").getBytes(ISO_8859_1);
        assertRefused("a.txt:41: invalid UTF-8 at byte 2", () -> inRanges(file("a.txt", latin), 64));
        assertEquals(List.of("one", "two"), inRanges(file("b.txt", "one\ntwo\n".getBytes(UTF_16)), 8));
        byte[] unmarked = "one\ntwo\n".getBytes(UTF_16LE);
        assertRefused("b.txt:1: this looks like UTF-16", () -> inRanges(file("b.txt", unmarked), 8));
        assertRefused("c.txt:1: lines end in CR", () -> inRanges(file("c.txt", "one\rtwo\r".getBytes(UTF_8)), 64));
        byte[] endless = ("one\n" + "a".repeat((16 << 20) + 1)).getBytes(UTF_8);
        assertRefused("d.txt:2: the line is longer", () -> lines(file("d.txt", endless), "text"));
        assertRefused("no such file", () -> lines(folder.resolve("missing"), "text"));
        assertRefused("is empty", () -> lines(file("e.txt", new byte[0]), "text"));
    }

    @Test
    void filesAreReadInTheOrderOfTheirPaths() throws IOException {
        file("corpus/b/1.txt", "three, in the largest file\n".getBytes(UTF_8));
        file("corpus/a.txt", "one\ntwo".getBytes(UTF_8));
        file("corpus/_notes", "hidden".getBytes(UTF_8));
        assertEquals(List.of("one", "two", "three, in the largest file"), lines(folder.resolve("corpus"), "text"));
        assertEquals(List.of("one", "two"), lines(folder.resolve("corpus/*.txt"), "text"));
    }

    @Test
    void parquetKeepsItsOrderAndIsChecked() throws Exception {
        List<String> many = IntStream.range(0, 500).mapToObj(i -> "line " + i).toList();
        Path table = Files.createDirectory(folder.resolve("table"));
        SPARK.createDataset(Arrays.asList("z", null), Encoders.STRING()).toDF("a.b").write().parquet(table + "/1");
        SPARK.createDataset(many, Encoders.STRING()).toDF("a.b").write().parquet(table + "/2");
        List<String> lines = lines(table, "a.b");
        assertEquals(List.of("z", ""), lines.subList(0, 2));
        assertEquals(many, lines.subList(2, lines.size()));
        assertRefused("--column: [a.b]", () -> lines(table, "text"));

        SPARK.createDataset(List.of(new byte[] {'a'}, new byte[] {-1}), Encoders.BINARY())
                .select(col("value").cast("string")).coalesce(1).write().parquet(folder + "/bad");
        assertRefused("row 2: invalid UTF-8", () -> lines(folder.resolve("bad"), "value"));
    }
}
