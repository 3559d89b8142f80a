package bli;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;

/** One call's options and progress as the shim sees them. It holds the handles in the options until it ends. */
final class Call {
    /** Read by the shim. */
    final long[] optionValues = new long[Native.OPTION_NAMES.size()];

    /** Read by the shim: strings that end in NUL. A string option's value is its offset here, so 0 is empty. */
    byte[] labels = {0};

    /** Read by the shim. */
    final boolean wantsReport;

    /** Written by the shim. */
    long reportAddress;

    private final List<Handle> held = new ArrayList<>();
    private final Progress progress;
    private final DoubleConsumer fraction;
    private final Cancellation cancellation;
    private final Consumer<Report> reportListener;

    private Call(Settings<?> settings) {
        progress = (Progress) settings.get(Settings.PROGRESS);
        fraction = (DoubleConsumer) settings.get(Settings.FRACTION);
        cancellation = (Cancellation) settings.get(Settings.CANCELLATION);
        reportListener = settings.reportListener();
        wantsReport = reportListener != null;
    }

    static <T> T run(Settings<?> settings, Function<Call, T> action) {
        Call call = new Call(settings);
        try {
            if (call.isCancelled()) {
                throw new BliException(Status.CANCELLED, "cancelled");
            }
            Arrays.setAll(call.optionValues, i -> call.bits(settings.get(Native.OPTION_NAMES.get(i))));
            return action.apply(call);
        } finally {
            call.held.forEach(Handle::release);
            if (call.reportAddress != 0) {
                call.reportListener.accept(Report.take(call.reportAddress));
            }
        }
    }

    /** The handle's address, which stays valid until the call ends. */
    long hold(Handle handle) {
        long address = handle.acquire();
        held.add(handle);
        return address;
    }

    long[] hold(List<Part> parts) {
        return parts.stream().mapToLong(this::hold).toArray();
    }

    private long bits(Object value) {
        if (value instanceof Handle handle) {
            return hold(handle);
        } else if (value instanceof String label) {
            byte[] utf8 = Text.bytes(label);
            int offset = labels.length;
            labels = Arrays.copyOf(labels, offset + utf8.length + 1);
            System.arraycopy(utf8, 0, labels, offset, utf8.length);
            return offset;
        } else if (value instanceof Enum<?> choice) {
            return choice.ordinal();
        } else if (value instanceof Float number) {
            return Float.floatToRawIntBits(number);
        } else if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        return value == null ? 0 : ((Number) value).longValue();
    }

    private boolean isCancelled() {
        return Thread.currentThread().isInterrupted() || cancellation != null && cancellation.isCancelled();
    }

    /** Called by the shim, at least ten times a second. True cancels. */
    boolean tell(int stage, long done, long total, double share) {
        if (progress != null) {
            progress.report(Results.stage(stage), done, total);
        }
        if (fraction != null) {
            fraction.accept(share);
        }
        return isCancelled();
    }
}
