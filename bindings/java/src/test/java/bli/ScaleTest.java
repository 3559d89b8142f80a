package bli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScaleTest extends Fixture {
    private static final Options KEEP = Options.DEFAULT.withKeepShare(0.5f).withMinScore(0);

    private final List<String> german = Corpus.load(CHECKOUT.resolve("examples/de.txt")).lines();
    private final List<String> english = Corpus.load(CHECKOUT.resolve("examples/en.txt")).lines();

    @TempDir
    Path folder;

    private static Map<String, String> distinct(List<String> lines, boolean paragraphs) {
        Sentences sentences = Sentences.of(lines, paragraphs);
        Map<String, String> first = new LinkedHashMap<>();
        for (int i = 0; i < sentences.keys().size(); i++) {
            first.putIfAbsent(sentences.keys().get(i), sentences.texts().get(i));
        }
        return first;
    }

    private static List<String> rows(Part words, Map<String, String> own, Side side, Map<String, String> other) {
        List<String> sentences = List.copyOf(own.values());
        List<Boolean> inBoth = own.keySet().stream().map(other::containsKey).toList();
        List<Boolean> stays = words.screen(sentences, side, inBoth, KEEP);
        return IntStream.range(0, sentences.size()).filter(stays::get).mapToObj(sentences::get).toList();
    }

    private static Part mergedOverBlocks(
            List<String> sources, List<String> targets, BiFunction<List<String>, Side, Part> stage) {
        List<Part> parts = new ArrayList<>(inRuns(sources, 70, (rows, first) -> stage.apply(rows, Side.SOURCE)));
        parts.addAll(inRuns(targets, 99, (rows, first) -> stage.apply(rows, Side.TARGET)));
        return Part.merge(parts, KEEP);
    }

    private static Part words(List<String> sources, List<String> targets) {
        return mergedOverBlocks(sources, targets, (rows, side) -> Part.words(rows, side, KEEP));
    }

    /** Each part goes through its bytes, as it would to another machine. */
    private static <T> List<Part> inRuns(List<T> items, int size, BiFunction<List<T>, Integer, Part> stage) {
        return IntStream.iterate(0, start -> start < items.size(), start -> start + size).mapToObj(start -> {
            try (Part part = stage.apply(items.subList(start, Math.min(start + size, items.size())), start)) {
                return Part.of(part.bytes());
            }
        }).toList();
    }

    private static List<Pair> mineInBlocks(Model model, List<String> sources, List<String> targets) {
        List<Part> sourceBlocks = inRuns(sources, 70, (rows, first) -> model.embedPart(rows, Side.SOURCE, first, KEEP));
        List<Part> targetBlocks = inRuns(targets, 99, (rows, first) -> model.embedPart(rows, Side.TARGET, first, KEEP));
        Map<Part, List<Part>> found = new LinkedHashMap<>();
        for (Part source : sourceBlocks) {
            for (Part target : targetBlocks) {
                Part.Neighbours neighbours = model.searchParts(source, target, KEEP);
                found.computeIfAbsent(source, block -> new ArrayList<>()).add(neighbours.ofSource());
                found.computeIfAbsent(target, block -> new ArrayList<>()).add(0, neighbours.ofTarget());
            }
        }
        return Model.none().mineParts(found.values().stream().map(parts -> Part.merge(parts, KEEP)).toList(), KEEP);
    }

    private static List<Lexicon.Entry> induceInParts(Model model, List<String> sourceLines, List<String> targetLines) {
        boolean paragraphs = Sentences.hasParagraphs(sourceLines) || Sentences.hasParagraphs(targetLines);
        Map<String, String> allSources = distinct(sourceLines, paragraphs);
        Map<String, String> allTargets = distinct(targetLines, paragraphs);
        Part allWords = words(List.copyOf(allSources.values()), List.copyOf(allTargets.values()));
        List<String> sources = rows(allWords, allSources, Side.SOURCE, allTargets);
        List<String> targets = rows(allWords, allTargets, Side.TARGET, allSources);
        List<Pair> pairs = new ArrayList<>(mineInBlocks(model, sources, targets));
        Collections.reverse(pairs);
        List<Part> links = inRuns(pairs, 17, (shard, first) -> model.alignPart(
                shard.stream().map(pair -> sources.get(pair.source())).toList(),
                shard.stream().map(pair -> targets.get(pair.target())).toList(), Words.RAW, KEEP));
        Part firstRound = Part.merge(links.stream().map(shard -> shard.count(KEEP)).toList(), KEEP);
        Part counts = Part.merge(links.stream().map(shard -> shard.count(firstRound, KEEP)).toList(), KEEP);
        Part words = words(sources, targets);
        Part states = mergedOverBlocks(sources, targets, (rows, side) -> model.statesPart(words, rows, side, KEEP));
        return take(model.induceFromParts(counts, words, states, KEEP));
    }

    @Test
    void blocksAndShardsGiveTheLexiconOfInduce() {
        List<String> untidy = new ArrayList<>(List.of("", " " + german.get(7)));
        untidy.addAll(german);
        List<String> paragraphs =
                IntStream.range(0, 100).mapToObj(i -> String.join(" ", german.subList(3 * i, 3 * i + 3))).toList();
        assertFalse(Sentences.hasParagraphs(untidy));
        assertTrue(Sentences.hasParagraphs(paragraphs));
        for (List<String> sources : List.of(untidy, paragraphs)) {
            List<Lexicon.Entry> whole = take(model.induce(sources, english, KEEP));
            assertNotEquals(List.of(), whole);
            assertEquals(whole, induceInParts(model, sources, english));
        }
    }

    @Test
    void partsRetrieveAndLeaveOutLinesAsInduceDoes() throws IOException {
        List<String> sources = new ArrayList<>(english.subList(290, 300));
        english.subList(0, 200).forEach(line -> sources.add(accented(line)));
        List<String> targets = english.subList(100, 300);
        try (Model bilingual = openBilingual(folder); Lexicon whole = bilingual.induce(sources, targets, KEEP)) {
            assertTrue(whole.entries().stream().anyMatch(entry -> entry.count() == 0));
            assertEquals(List.of("left out as no translations: 10 lines found in both corpora"), whole.notes());
            assertEquals(whole.entries(), induceInParts(bilingual, sources, targets));
            List<Lexicon.Entry> limited = take(bilingual.induce(sources, targets, KEEP.withMaxVocabulary(50)));
            assertTrue(limited.size() < whole.entries().size());
        }
    }

    @Test
    void badPartsFail() {
        Part source = model.embedPart(TEXT, Side.SOURCE, 0, KEEP);
        Part target = model.embedPart(TEXT, Side.TARGET, 0, KEEP);
        Part links = model.alignPart(TEXT, TEXT, Words.RAW, KEEP);
        byte[] flipped = source.bytes();
        flipped[flipped.length / 2] ^= 1;
        for (byte[] bad : List.of(flipped, Arrays.copyOf(source.bytes(), flipped.length - 1), new byte[0])) {
            assertFails(Status.INPUT, () -> model.searchParts(Part.of(bad), target, KEEP));
        }
        try (Part.Neighbours found = model.searchParts(source, target, KEEP)) {
            assertThrows(BliException.class, () -> Part.merge(List.of(found.ofSource(), found.ofTarget()), KEEP));
            assertThrows(BliException.class, () -> model.mineParts(List.of(found.ofSource()), KEEP));
        }
        assertThrows(BliException.class, () -> model.searchParts(links, target, KEEP));
        assertThrows(BliException.class, () -> model.lexiconFromPart(links.count(KEEP), KEEP));
        assertThrows(BliException.class, () -> Part.merge(List.of(), KEEP));
        assertFails(Status.ARGUMENT,
                () -> model.alignPart(TEXT, TEXT, Words.RAW, KEEP.withAligner(Options.Aligner.FAST_ALIGN)));
        assertThrows(IllegalArgumentException.class, () -> model.embedPart(TEXT, Side.SOURCE, -1, KEEP));
        target.close();
        assertThrows(IllegalStateException.class, () -> model.searchParts(source, target, KEEP));
    }

    /** The name and time of each piece in the work dir. */
    private Set<String> pieces() {
        return Stream.of(folder.resolve("work").toFile().listFiles((parent, name) -> name.endsWith(".piece")))
                .map(piece -> piece + " " + piece.lastModified()).collect(Collectors.toSet());
    }

    @Test
    void aWorkDirResumes() {
        Options resumable = KEEP.withWorkDir(folder.resolve("work"));
        Cancellation cancellation = new Cancellation();
        assertFails(Status.CANCELLED, () -> model.induce(german, english,
                resumable.withCancellation(cancellation).withProgress((stage, done, total) -> {
                    if (stage == Stage.ALIGN) {
                        cancellation.cancel();
                    }
                })));
        Set<String> finished = pieces();
        assertNotEquals(Set.of(), finished);
        assertEquals(take(model.induce(german, english, KEEP)), take(model.induce(german, english, resumable)));
        assertTrue(pieces().containsAll(finished) && pieces().size() > finished.size());
    }

    @Test
    void theMemoryLimitAndTheIndexReachTheLibrary() {
        assertEquals(take(model.induce(german, english, KEEP)),
                take(model.induce(german, english, KEEP.withMemoryLimit(1L << 32))));
        assertFails(Status.ARGUMENT, () -> model.induce(german, english, KEEP.withMemoryLimit(1)));
        assertThrows(IllegalArgumentException.class, () -> KEEP.withMemoryLimit(-1));
        assertFails(Status.ARGUMENT, () -> model.mine(TEXT, TEXT, KEEP.withIndex("no such index")));
        Options unpaired = KEEP.withIndexParameters("\uD800");
        String message = assertThrows(BliException.class, () -> model.mine(TEXT, TEXT, unpaired)).getMessage();
        assertTrue(message.contains("index_parameters"), message);
    }
}
