package bli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RequestsTest extends Fixture {
    private static final List<Path> MEMORY = List.of(CHECKOUT.resolve("tests/data/memory.tmx"));
    private static final Options ALL_ENTRIES = ARGMAX.withMinScore(0);

    @Test
    void tagsAreCarriedOver() {
        List<Tagged> tagged = model.project(List.of("x <b>H2O</b> y", "a"), List.of("\u00e4 & H2O z", "b"));
        assertEquals(new Tagged(ItemStatus.OK, "\u00e4 &amp; <b>H2O</b> z", List.of(1f)), tagged.get(0));
        assertEquals(new Tagged(ItemStatus.OK, "b", List.of()), tagged.get(1));
    }

    @Test
    void aRequestGoesFromFilesToFiles(@TempDir Path folder) {
        Path output = folder.resolve("memory.tbx");
        List<Double> fractions = new ArrayList<>();
        Report report = model.run(Request.LEXICON, MEMORY, output, ALL_ENTRIES.withFraction(fractions::add));
        assertEquals(1, fractions.get(fractions.size() - 1));
        assertEquals(2, report.counts().get("pairs"));
        assertEquals(NoteKind.SKIPPED, report.notes().get(0).kind());
        assertTrue(report.times().containsKey(Stage.WRITE) && report.device().startsWith("cpu"));
        Report scores = Jobs.run(Request.EVAL_LEXICON, List.of(output, output), null, Options.DEFAULT);
        assertEquals(100, scores.counts().get("p1"));

        Options ignored = Options.DEFAULT.withKeepShare(0.5f);
        String message =
                assertFails(Status.ARGUMENT, () -> Jobs.run(Request.LEXICON, MEMORY, output, ignored)).getMessage();
        assertTrue(message.startsWith("withKeepShare() has no effect"), message);
    }

    @Test
    void anEntryHasExamplesAndFeatures() {
        try (Lexicon whole = model.runForLexicon(Request.LEXICON, MEMORY, ALL_ENTRIES);
                Lexicon lexicon = whole.subset(whole.find("House", Side.TARGET))) {
            Lexicon.Quotation quotation = lexicon.examples(0).get(0).target();
            System.out.println(quotation);
            assertEquals(new Lexicon.Quotation("😀 Größe house!", new Span(9, 14), "first"), quotation);
            assertEquals(lexicon.entries(), whole.lookup("house", Side.TARGET));
            assertEquals(List.of(1L, 1f), List.of(lexicon.features(0).together(), lexicon.features(0).spelling()));
            assertEquals(new Languages("de", "en"), lexicon.languages());
            assertEquals(lexicon.languages(), Bitext.load(MEMORY.get(0)).languages());
            assertFails(Status.ARGUMENT, () -> lexicon.examples(-1));
        }
    }

    @Test
    void vectorsAreMinedWithoutAModelAndAnyCallReports() {
        Embeddings vectors = model.embed(TEXT, Options.DEFAULT.withSide(Side.TARGET));
        List<Report> reports = new ArrayList<>();
        try (Model none = Model.none()) {
            Options options = Options.DEFAULT.withKeepShare(1).withReport(reports::add);
            assertEquals(3, none.mineVectors(vectors.values(), vectors.values(), vectors.dimension(), options).size());
        }
        assertEquals(3, reports.get(0).counts().get("pairs"));
        assertEquals(ModelOptions.Device.CPU, Machine.devices().get(0).device());
        assertTrue(Machine.buildHas("hub"));
        assertFalse(Machine.buildHas("other"));
    }

    @Test
    void linesAreReadFromTheHostsBytes() throws IOException {
        byte[] text = "1\tone\r\n2\ttwo\n3\tthree".getBytes(StandardCharsets.UTF_8);
        LineReader.Source source = (offset, buffer) -> new ByteArrayInputStream(text, (int) offset, 3).read(buffer);
        try (LineReader reader = LineReader.open("text", source, 2, 99, FileOptions.DEFAULT)) {
            assertEquals(List.of("two", "three"), reader.nextLines());
            assertEquals(List.of(), reader.nextLines());
        }
        IOException failure = new IOException("gone");
        LineReader.Source failing = (offset, buffer) -> {
            throw failure;
        };
        try (LineReader reader = LineReader.open("text", failing, 0, 9, FileOptions.DEFAULT)) {
            assertSame(failure, assertThrows(IOException.class, reader::nextLines));
        }
    }
}
