// Code generated from src/api by tests/generated. DO NOT EDIT.
package bli;

import java.nio.file.Path;
import java.util.TreeMap;

/** Where and how a model runs. The encoders of mBART and NLLB must be told both languages. */
public final class ModelOptions extends Settings<ModelOptions> {
    public static final ModelOptions DEFAULT = new ModelOptions(new TreeMap<>());
    private static final long serialVersionUID = 1;

    /** Where a model runs. */
    public enum Device {
        /** The first GPU that can do the job. Otherwise the CPU, and a note says why. */
        AUTO,
        CPU,
        /** An NVIDIA GPU. */
        CUDA,
    }

    /** A model's arithmetic. */
    public enum Precision {
        /** f16 on a GPU; on the CPU, int8 for models known to keep their quality, otherwise f32. */
        AUTO,
        /** The CPU's exact arithmetic. */
        F32,
        /** The CPU's fast arithmetic. */
        INT8,
        /** A GPU's usual arithmetic. */
        F16,
        /** A Hopper GPU's fast arithmetic, for BERT and XLM-R encoders. */
        FP8,
    }

    /** How token states become a sentence's vector. */
    public enum Pooling {
        /** The mean of the last layer. */
        MEAN,
        /** The first token's state, which MEXMA wants. */
        CLS,
        /** Each dimension's greatest value. */
        MAX,
        /** The last token's state. */
        LAST,
    }

    private ModelOptions(TreeMap<String, Object> values) {
        super(values);
    }

    @Override
    ModelOptions create(TreeMap<String, Object> changed) {
        return new ModelOptions(changed);
    }

    /** The source language, such as de, for files and models that have several, and for the files that are written. */
    public ModelOptions withSourceLanguage(String value) {
        return withLabel("source_language", value);
    }

    /** The target language. */
    public ModelOptions withTargetLanguage(String value) {
        return withLabel("target_language", value);
    }

    /** The folder of a PEFT LoRA adapter for the encoder. It changes word alignment, and nothing else. */
    public ModelOptions withAdapter(Path value) {
        return withLabel("adapter", value.toFile().getPath());
    }

    /** How a sentence's vector is made, for an encoder without modules.json. */
    public ModelOptions withPooling(ModelOptions.Pooling value) {
        return with("pooling", value);
    }

    /** Where models from the hub are kept. Default: the cache that Python's huggingface_hub uses. */
    public ModelOptions withCacheDir(Path value) {
        return withLabel("cache_dir", value.toFile().getPath());
    }

    /** Where a model or a search runs. */
    public ModelOptions withDevice(ModelOptions.Device value) {
        return with("device", value);
    }

    /** Which GPU, counted from 0, if {@code withDevice} is cuda. */
    public ModelOptions withDeviceIndex(int value) {
        return withCount("device_index", value);
    }

    /** The model's arithmetic. */
    public ModelOptions withPrecision(ModelOptions.Precision value) {
        return with("precision", value);
    }

    /** The CPU threads of a model that is opened, or of work without one. Default: one for each core. */
    public ModelOptions withThreads(int value) {
        return withCount("threads", value);
    }
}
