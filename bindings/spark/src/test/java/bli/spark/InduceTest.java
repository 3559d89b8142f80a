package bli.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import bli.Corpus;
import bli.Lexicon;
import bli.Model;
import bli.ModelOptions;
import bli.Options;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.resource.ResourceInformation;
import org.junit.jupiter.api.Test;
import picocli.CommandLine;

class InduceTest extends Fixture {
    private static final String MODEL = CHECKOUT.resolve("tests/data/models/bert").toString();
    private static final Path GERMAN = CHECKOUT.resolve("examples/de.txt");
    private static final Path ENGLISH = CHECKOUT.resolve("examples/en.txt");

    private final List<String> notes = new ArrayList<>();

    private static Arguments arguments(Path source, Path output, String... flags) {
        Stream<String> always = Stream.of(source, ENGLISH, "-o", output, "--model", MODEL).map(String::valueOf);
        return Arguments.parse(Stream.concat(always, Stream.of(flags)).toArray(String[]::new));
    }

    private List<Lexicon.Entry> induce(Path source, String... flags) throws IOException {
        Path output = Files.createTempDirectory(folder, "run").resolve("lexicon");
        Induce.run(SPARK, arguments(source, output, flags), notes::add);
        return SPARK.read().parquet(output.toString()).sort("rank").collectAsList().stream().map(
                row -> new Lexicon.Entry(row.getString(0), row.getString(1), row.getFloat(2), row.getLong(3))).toList();
    }

    private static List<Lexicon.Entry> onOneMachine(Path source, Options options) {
        try (Model model = Model.open(MODEL);
                Lexicon lexicon = model.induce(Corpus.load(source).lines(), Corpus.load(ENGLISH).lines(), options)) {
            assertNotEquals(List.of(), lexicon.entries());
            return lexicon.entries();
        }
    }

    @Test
    void paragraphsAreFoundInTheSameSampleAndSplit() throws IOException {
        List<String> german = Corpus.load(GERMAN).lines();
        // Of 1,200 lines only the even ones are sampled.
        for (int paragraphLine : List.of(0, 1)) {
            Path source = Files.write(folder.resolve("de.txt"), IntStream.range(0, 1200).mapToObj(line ->
                    german.get(line / 4) + (line % 2 == paragraphLine ? " " + german.get(line / 8) : "")).toList());
            assertEquals(onOneMachine(source, Options.DEFAULT.withKeepShare(0.5f).withMinScore(0)),
                    induce(source, "--keep=0.5", "--min-score=0", "--block-size=200", "--shard-size=9"));
        }
    }

    @Test
    void optionsAndASeedLexiconReachTheStages() throws IOException {
        Options options = Options.DEFAULT.withNeighbours(3).withThreshold(0.5f).withAligner(Options.Aligner.ITERMAX)
                .withTop(2).withMinCount(2).withMinScore(0);
        Path known = Files.write(folder.resolve("a seed.tsv"), onOneMachine(ENGLISH, options).stream().limit(150)
                .map(entry -> entry.source() + "\t" + entry.target()).toList());
        try (Lexicon seed = Lexicon.load(known)) {
            assertEquals(onOneMachine(GERMAN, options.withSeedLexicon(seed)), induce(GERMAN, "-k3", "--threshold=0.5",
                    "--aligner=itermax", "--top=2", "--min-count=2", "--min-score=0", "--seed-lexicon=" + known));
        }
    }

    @Test
    void noPairsAndAnUnknownLanguageGiveAnEmptyLexiconAndNotes() throws IOException {
        assertEquals(List.of(), induce(GERMAN, "--threshold=100"));
        assertTrue(notes.toString().matches(".*found no sentences.*may not know one of.*"), notes.toString());
    }

    @Test
    void mistakesAreRefusedBeforeTheWork() throws Exception {
        assertRefused("exists", () -> Induce.run(SPARK, arguments(GERMAN, folder), notes::add));
        assertRefused("train", () -> induce(GERMAN, "--aligner=mlp"));
        assertRefused("--neighbours is 65", () -> induce(GERMAN, "-k65"));
        assertRefused("no such file", () -> induce(GERMAN, "--seed-lexicon=" + folder.resolve("missing")));
        assertEquals(List.of(), notes);
        assertRefused("only blank lines", () -> induce(file("blank.txt", " \n\n".getBytes(UTF_8))));
        for (String flag : List.of("--keep=0", "--block-size=0", "--top=-1", "--device=tpu")) {
            assertThrows(CommandLine.ParameterException.class, () -> arguments(GERMAN, folder, flag));
        }
    }

    @Test
    void anExecutorTakesTheOneCardThatSparkGivesIt() throws Exception {
        SparkConf conf = new SparkConf(false).set("spark.executor.resource.gpu.amount", "1");
        assertRefused("spark.task.resource.gpu.amount", () -> Engine.of(arguments(GERMAN, folder), conf));
        Engine engine = Engine.of(arguments(GERMAN, folder), conf.set("spark.task.resource.gpu.amount", "0.5"));
        ResourceInformation third = new ResourceInformation("gpu", new String[] {"2"});
        assertEquals(engine.modelOptions().withDevice(ModelOptions.Device.CUDA).withDeviceIndex(2),
                engine.onCard(third));
        Engine onCpu = Engine.of(arguments(GERMAN, folder, "--device=cpu"), conf);
        assertEquals(onCpu.modelOptions(), onCpu.onCard(third));
        assertRefused("number of a card", () -> engine.onCard(new ResourceInformation("gpu", new String[] {"MIG-1"})));
        conf.set("spark.executor.resource.gpu.amount", "2");
        assertRefused("one card", () -> Engine.of(arguments(GERMAN, folder), conf));
    }
}
