package bli;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.IntFunction;

/** Copies results out of native memory. */
final class Results {
    private Results() { }

    static long[] longs(ByteBuffer view) {
        long[] values = new long[view.capacity() / Long.BYTES];
        view.order(ByteOrder.nativeOrder()).asLongBuffer().get(values);
        return values;
    }

    static float[] floats(ByteBuffer view) {
        float[] values = new float[view.capacity() / Float.BYTES];
        view.order(ByteOrder.nativeOrder()).asFloatBuffer().get(values);
        return values;
    }

    static double[] doubles(ByteBuffer view) {
        double[] values = new double[view.capacity() / Double.BYTES];
        view.order(ByteOrder.nativeOrder()).asDoubleBuffer().get(values);
        return values;
    }

    static int[] ints(ByteBuffer view) {
        int[] values = new int[view.capacity() / Integer.BYTES];
        view.order(ByteOrder.nativeOrder()).asIntBuffer().get(values);
        return values;
    }

    static Batch structs(ByteBuffer view, ByteBuffer offsets) {
        return new Batch(ints(view), longs(offsets));
    }

    static List<String> strings(ByteBuffer view, ByteBuffer offsets) {
        byte[] utf8 = new byte[view.capacity()];
        view.get(utf8);
        Batch text = new Batch(utf8, longs(offsets));
        return list(text.count(), i -> new String(utf8, text.start(i), text.length(i), StandardCharsets.UTF_8));
    }

    static List<String> notes(ByteBuffer view, ByteBuffer offsets) {
        return strings(view, offsets).stream().map(OptionNames::putIn).toList();
    }

    static Stage stage(int code) {
        return constant(Stage.values(), code - 1);
    }

    static String string(ByteBuffer view) {
        return StandardCharsets.UTF_8.decode(view).toString();
    }

    static List<ItemStatus> statuses(byte[] codes) {
        return list(codes.length, i -> ItemStatus.of(codes[i]));
    }

    static <T> List<T> list(int size, IntFunction<T> item) {
        List<T> items = new ArrayList<>(size);
        for (int i = 0; i < size; i++) {
            items.add(item.apply(i));
        }
        return Collections.unmodifiableList(items);
    }

    /** The constant with this C value, or the last, which stands for those of a later library. */
    static <T> T constant(T[] constants, int code) {
        return constants[code >= 0 && code < constants.length ? code : constants.length - 1];
    }
}
