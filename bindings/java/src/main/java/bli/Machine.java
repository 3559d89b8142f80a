package bli;

import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;

/** The build's optional parts, and the machine's devices. */
public final class Machine {
    /**
     * The CPU or a GPU, with its memory in bytes. The first two choose it in {@link ModelOptions}. The problem says why
     * it cannot be used, and is empty if it can.
     */
    public record DeviceInfo(ModelOptions.Device device, int deviceIndex, String name, long memory, String problem)
            implements Serializable { }

    private Machine() { }

    /** Whether the library was built with "cuda", "hub" or "faiss". */
    public static boolean buildHas(String feature) {
        return Native.buildHas(Text.bytes(feature));
    }

    /** The CPU, and then each GPU. */
    public static List<DeviceInfo> devices() {
        long[] count = new long[1];
        long list = Native.listDevices(count);
        try {
            return Results.list((int) count[0], item -> describe(list, item));
        } finally {
            Native.freeDevices(list);
        }
    }

    private static DeviceInfo describe(long list, int item) {
        int[] numbers = new int[2];
        long[] memory = new long[1];
        ByteBuffer[] texts = Native.device(list, item, numbers, memory);
        return new DeviceInfo(ModelOptions.Device.values()[numbers[0]], numbers[1], Results.string(texts[0]), memory[0],
                Results.string(texts[1]));
    }
}
