package bli;

import java.util.TreeMap;

/** Where and how a model runs. */
public final class ModelOptions extends Settings<ModelOptions> {
    public static final ModelOptions DEFAULT = new ModelOptions(new TreeMap<>());
    private static final long serialVersionUID = 1;

    // An enum's ordinals are its values in bli.h.

    /** AUTO is the first GPU if there is one, otherwise the CPU. */
    public enum Device { AUTO, CPU, CUDA }

    /** F32 and INT8 are for the CPU, F16 for a GPU. */
    public enum Precision { AUTO, F32, INT8, F16, FP8 }

    private ModelOptions(TreeMap<String, Object> values) {
        super(values);
    }

    @Override
    ModelOptions create(TreeMap<String, Object> changed) {
        return new ModelOptions(changed);
    }

    public ModelOptions withDevice(Device device) {
        return with("device", device);
    }

    /** Which GPU, with CUDA. */
    public ModelOptions withDeviceIndex(int index) {
        return withCount("device_index", index);
    }

    public ModelOptions withPrecision(Precision precision) {
        return with("precision", precision);
    }

    /** The size of the model's own thread pool. The default is one thread for each core. */
    public ModelOptions withThreads(int count) {
        return withCount("threads", count);
    }
}
