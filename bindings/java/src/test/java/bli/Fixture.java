package bli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;

/** The tiny random model links each word to its own copy, so most tests align a text with itself. */
@Timeout(120)
abstract class Fixture {
    static final Path CHECKOUT = Path.of("../..");
    static final Path PREFIX = Path.of(System.getProperty("bli.prefix"));
    static final List<String> TEXT = List.of("The house is small.", "Water is cold.", "Das ist gut.");
    static final Options ARGMAX = Options.DEFAULT.withAligner(Options.Aligner.ARGMAX);

    final Model model = open();

    static Model open() {
        return Model.open(CHECKOUT.resolve("tests/data/models/bert").toString(), ModelOptions.DEFAULT.withThreads(2));
    }

    /** A made-up language: English with an accent on every vowel. */
    static String accented(String english) {
        return english.replaceAll("[aeiouAEIOU]", "$0\u0301");
    }

    /** The tiny model made to drop accents, so that it reads that language as it reads English. */
    static Model openBilingual(Path folder) throws IOException {
        Path tiny = CHECKOUT.resolve("tests/data/models/bert");
        for (String name : List.of("config.json", "model.safetensors")) {
            Files.copy(tiny.resolve(name), folder.resolve(name));
        }
        Files.writeString(folder.resolve("tokenizer.json"), Files.readString(tiny.resolve("tokenizer.json"))
                .replace("\"strip_accents\": null", "\"strip_accents\": true"));
        return Model.open(folder.toString(), ModelOptions.DEFAULT.withThreads(2));
    }

    @AfterEach
    void closeModel() {
        model.close();
    }

    static List<Alignment> take(Alignments alignments) {
        try (alignments) {
            return alignments.toList();
        }
    }

    static List<Lexicon.Entry> take(Lexicon lexicon) {
        try (lexicon) {
            return lexicon.entries();
        }
    }

    static List<String> words(String text, List<Span> spans) {
        return spans.stream().map(span -> span.of(text)).toList();
    }

    static BliException assertFails(Status status, Executable call) {
        BliException failure = assertThrows(BliException.class, call);
        assertEquals(status, failure.status(), failure.getMessage());
        return failure;
    }
}
