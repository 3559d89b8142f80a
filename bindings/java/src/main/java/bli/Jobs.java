package bli;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;

/**
 * Requests from files to files, as the command runs them. One that needs an encoder opens {@link Options#withModel} for
 * the call; {@link Model#run} uses an open one.
 */
public final class Jobs {
    private Jobs() { }

    /** The output may be null for an evaluation, and where the source's and the target's output are set. */
    public static Report run(Request request, List<Path> inputs, Path output, Options options) {
        return run(0, request, inputs, output, options);
    }

    /** The same for a request that makes a lexicon, which is returned with its examples instead of written. */
    public static Lexicon runForLexicon(Request request, List<Path> inputs, Options options) {
        return runForLexicon(0, request, inputs, options);
    }

    static Report run(long model, Request request, List<Path> inputs, Path output, Options options) {
        AtomicReference<Report> made = new AtomicReference<>();
        Consumer<Report> keep = made::set;
        Consumer<Report> callers = options.reportListener();
        Call.run(options.withReport(callers == null ? keep : keep.andThen(callers)), call -> {
            Native.run(model, code(request), paths(inputs), output == null ? new byte[0] : Text.bytes(output), call);
            return null;
        });
        return made.get();
    }

    static Lexicon runForLexicon(long model, Request request, List<Path> inputs, Options options) {
        return Call.run(options, call -> new Lexicon(Native.runForLexicon(model, code(request), paths(inputs), call)));
    }

    private static int code(Request request) {
        return request.ordinal() + 1;
    }

    private static Batch paths(List<Path> paths) {
        return Text.batch(paths.stream().map(path -> path.toFile().getPath() + '\0').toList());
    }
}
