import bli.Corpus;
import bli.Lexicon;
import bli.Model;
import bli.Options;
import java.io.PrintWriter;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;

/** Prints the lexicon of two text files. */
public final class Induce {
    private Induce() { }

    public static void main(String[] args) {
        if (args.length < 2) {
            System.err.println("usage: Induce SOURCE TARGET [MODEL [THRESHOLD]]");
            System.exit(2);
        }
        List<String> sources = Corpus.load(Path.of(args[0])).lines();
        List<String> targets = Corpus.load(Path.of(args[1])).lines();
        Options options = args.length > 3 ? Options.DEFAULT.withThreshold(Float.parseFloat(args[3])) : Options.DEFAULT;

        try (Model model = Model.open(args.length > 2 ? args[2] : "");
                Lexicon lexicon = model.induce(sources, targets, options);
                PrintWriter out = new PrintWriter(System.out, false, StandardCharsets.UTF_8)) {
            for (Lexicon.Entry entry : lexicon.entries()) {
                // "%.4f" would round ties away from the command's digits.
                BigDecimal score = new BigDecimal(entry.score()).setScale(4, RoundingMode.HALF_EVEN);
                out.print(entry.source() + "\t" + entry.target() + "\t" + score + "\t" + entry.count() + "\n");
            }
        }
    }
}
