package bli;

import java.io.Serializable;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;

/**
 * Immutable options: each {@code with} method returns a changed copy. They can be serialized unless they hold a
 * handle, a cancellation or a listener that cannot.
 *
 * @param <T> the subclass
 */
public abstract sealed class Settings<T extends Settings<T>> implements Serializable
        permits Options, ModelOptions, FileOptions {
    static final String PROGRESS = "progress";
    static final String FRACTION = "fraction";
    static final String CANCELLATION = "cancellation";
    private static final String REPORT = "report";
    private static final long serialVersionUID = 1;

    /** By the name of the C field, so the serial form outlives additions. */
    private final TreeMap<String, Object> values;

    Settings(TreeMap<String, Object> values) {
        this.values = values;
    }

    abstract T create(TreeMap<String, Object> changed);

    /** Reports to this listener. What it throws cancels the call and reaches the caller. */
    public final T withProgress(Progress progress) {
        return with(PROGRESS, progress);
    }

    /** Likewise reports an estimate of the whole call, from 0 to 1, for a single progress bar. It never falls. */
    public final T withFraction(DoubleConsumer listener) {
        return with(FRACTION, listener);
    }

    /** Hands each call's report to this listener when the call ends, even if it fails. */
    public final T withReport(Consumer<Report> listener) {
        return with(REPORT, listener);
    }

    @SuppressWarnings("unchecked")
    final Consumer<Report> reportListener() {
        return (Consumer<Report>) get(REPORT);
    }

    /** Lets any thread cancel the call. */
    public final T withCancellation(Cancellation cancellation) {
        return with(CANCELLATION, cancellation);
    }

    /**
     * Such as "de": the languages to translate between, those of the two sides for the encoders of mBART and NLLB, or
     * those to take from a file or name in one.
     */
    public final T withLanguages(String source, String target) {
        return withLabel("source_language", source).withLabel("target_language", target);
    }

    final T withLabel(String name, String label) {
        if (label.indexOf('\0') >= 0) {
            throw new IllegalArgumentException(name + " holds NUL");
        }
        return with(name, label);
    }

    final T with(String name, Object value) {
        TreeMap<String, Object> changed = new TreeMap<>(values);
        changed.put(name, Objects.requireNonNull(value, name));
        return create(changed);
    }

    final T withCount(String name, long count) {
        if (count < 0) {
            throw new IllegalArgumentException(name + " is negative: " + count);
        }
        return with(name, count);
    }

    final Object get(String name) {
        return values.get(name);
    }

    @Override
    public final boolean equals(Object other) {
        return other instanceof Settings<?> that && getClass() == that.getClass() && values.equals(that.values);
    }

    @Override
    public final int hashCode() {
        return values.hashCode();
    }

    @Override
    public final String toString() {
        return getClass().getSimpleName() + values;
    }
}
