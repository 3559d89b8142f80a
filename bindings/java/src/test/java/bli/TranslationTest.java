package bli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TranslationTest extends Fixture {
    private static final String TRANSLATORS = CHECKOUT + "/tests/data/translators/";
    /** These and their translations are from the translator's expected.json. The second reaches the limit. */
    private static final List<String> ENGLISH = List.of("The old bridge is closed to lorries.",
            "A software update drained the batteries of older tablets.");
    private static final Options TO_GERMAN = Options.DEFAULT.withLanguages("en", "de").withMaxLength(16);

    private static Bitext generated(Model encoder, Options options) {
        try (Lexicon lexicon = encoder.induce(ENGLISH, List.of("Das Haus ist klein."), options)) {
            return lexicon.generated();
        }
    }

    @Test
    void translatesEachItem() {
        Translator translator = Translator.open(TRANSLATORS + "t5");
        try (translator) {
            Set<Stage> stages = EnumSet.noneOf(Stage.class);
            List<Translation> german = translator.translate(List.of(ENGLISH.get(0), "\ud800", ENGLISH.get(1)),
                    TO_GERMAN.withProgress((stage, done, total) -> stages.add(stage)));
            assertEquals(List.of(new Translation(ItemStatus.OK, "policeich"), new Translation(ItemStatus.INVALID, ""),
                    new Translation(ItemStatus.CUT, "Jenpp" + " sea and".repeat(6) + " sea")), german);
            assertTrue(stages.contains(Stage.TRANSLATE));
            for (Options bad : List.of(Options.DEFAULT, TO_GERMAN.withBeam(33), TO_GERMAN.withTopP(2))) {
                assertFails(Status.ARGUMENT, () -> translator.translate(ENGLISH, bad));
            }
        }
        assertThrows(IllegalStateException.class, () -> translator.translate(ENGLISH, TO_GERMAN));
        assertThrows(IllegalArgumentException.class, () -> TO_GERMAN.withLanguages("en", "de\0"));
    }

    @Test
    void inducesFromGeneratedPairs() {
        try (Translator translator = Translator.open(TRANSLATORS + "t5"); Model none = Model.none()) {
            Options options = TO_GERMAN.withTranslator(translator).withAligner(Options.Aligner.FAST_ALIGN);
            Bitext pairs = generated(none, options.withMethod(Options.Method.GENERATE));
            assertEquals(ENGLISH.get(0), pairs.sources().get(0));
            assertEquals("policeich", pairs.targets().get(0));
            assertEquals(pairs, generated(model, options.withMethod(Options.Method.BOTH)));
            assertEquals(List.of(), generated(model, Options.DEFAULT).sources());
        }
    }

    @Test
    void anEncoderIsToldItsLanguages() {
        try (Model encoder = Model.open(TRANSLATORS + "mbart50", ModelOptions.DEFAULT.withLanguages("en", "de"))) {
            assertEquals(ItemStatus.OK, encoder.score(ENGLISH, ENGLISH).get(0).status());
        }
    }

    @Test
    void picksColumnsAndNotesWhatIsLeftOut(@TempDir Path folder) throws IOException {
        Path path = Files.writeString(folder.resolve("wide.txt"), "a\tb\tc\nhouse\t1\tHaus\n");
        Bitext picked = Bitext.load(path, FileOptions.DEFAULT.withColumns("c,a"));
        assertEquals(List.of("", "Haus"), picked.sources());
        assertEquals(List.of(path + ":1: read as a header"), picked.notes());
    }

    @Test
    void readsAndWritesFilesWithOptions(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("text.txt");
        Files.writeString(path, "Tür\tdoor\nHaus\thouse\n", StandardCharsets.ISO_8859_1);
        assertFails(Status.INPUT, () -> Corpus.load(path));
        assertEquals(1, Corpus.load(path, FileOptions.DEFAULT.withKeepGoing(true)).malformed());
        FileOptions options = FileOptions.DEFAULT.withEncoding("windows-1252").withLanguages("de", "en");
        assertEquals(List.of("Tür\tdoor", "Haus\thouse"), Corpus.load(path, options).lines());
        try (Lexicon lexicon = Lexicon.load(path, options)) {
            lexicon.save(folder.resolve("terms.tbx"), options);
        }
        String terms = Files.readString(folder.resolve("terms.tbx"));
        assertTrue(terms.contains("Tür") && terms.contains("lang=\"de\""), terms);

        Files.writeString(path, "Haus,house\n");
        assertEquals(new Bitext(List.of("Haus"), List.of("house"), 0),
                Bitext.load(path, FileOptions.DEFAULT.withBitextFormat(FileOptions.BitextFormat.CSV)));
    }
}
