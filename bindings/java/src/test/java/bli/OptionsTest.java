package bli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.NotSerializableException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.nio.file.Files;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class OptionsTest extends Fixture {
    private static String header() throws IOException {
        return Files.readString(PREFIX.resolve("include/bli.h"));
    }

    private static Object copy(Object value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @Test
    void enumsHaveTheNumbersOfTheHeader() throws IOException {
        String header = header().replace("BLI_OK ", "BLI_ERROR_OK ");
        Map<String, Enum<?>[]> enums = new TreeMap<>(Map.of("ERROR", Status.values(), "ITEM", ItemStatus.values(),
                "STAGE", Stage.values(), "WORDS", Words.values(), "SYMMETRIZE", Options.Symmetrization.values(),
                "BITEXT", FileOptions.BitextFormat.values(), "METHOD", Options.Method.values()));
        Stream.of(Options.Preset.values(), Options.Margin.values(), Options.Retrieval.values(), Options.Level.values(),
                Options.Aligner.values(), ModelOptions.Device.values(), ModelOptions.Precision.values())
                .forEach(all -> enums.put(all[0].getClass().getSimpleName().toUpperCase(Locale.ROOT), all));
        enums.forEach((prefix, all) -> Stream.of(all).filter(c -> !c.name().equals("UNKNOWN")).forEach(c -> {
            String line = "#define BLI_" + prefix + "_" + c + " " + (c.ordinal() + (c instanceof Stage ? 1 : 0));
            assertTrue(header.contains(line + "\n"), line);
        }));
    }

    @Test
    void valuesReachTheLibrary() {
        for (Options bad : List.of(ARGMAX.withNeighbours(65), ARGMAX.withKeepShare(2), ARGMAX.withDistortion(2),
                ARGMAX.withLinkThreshold(2), ARGMAX.withMinScore(2), ARGMAX.withLayers(99, 1))) {
            assertFails(Status.ARGUMENT, () -> model.induce(TEXT, TEXT, bad.withThreshold(0)));
        }
        assertEquals(1, take(model.lexicon(TEXT, TEXT, Words.RAW, ARGMAX.withMinCount(2))).size());
    }

    @Test
    void areImmutableAndSerializableWithoutHandles() throws IOException, ClassNotFoundException {
        Options options = ARGMAX.withThreshold(1.5f).withRandomSeed(-1);
        assertEquals(Options.DEFAULT.withAligner(Options.Aligner.ARGMAX), ARGMAX);
        assertNotEquals(ARGMAX, options);
        for (Object value : List.of(options, ModelOptions.DEFAULT.withThreads(3), model.align("a b", "a b"))) {
            assertEquals(value, copy(value));
        }
        try (Lexicon seed = Lexicon.of(TEXT, TEXT)) {
            assertThrows(NotSerializableException.class, () -> copy(options.withSeedLexicon(seed)));
        }
    }
}
