package bli.spark;

import bli.Model;
import bli.ModelOptions;
import bli.Options;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkConf;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.resource.ResourceInformation;
import org.slf4j.LoggerFactory;

/** What a task needs to call libbli: the options, and the one model of its executor. */
record Engine(String modelName, ModelOptions modelOptions, boolean takesCard, Options options) implements Serializable {
    /** By name and options. A model stays open until its executor ends. */
    private static final Map<List<Object>, Model> OPEN = new ConcurrentHashMap<>();

    static Engine of(Arguments arguments, SparkConf conf) {
        boolean takesCard = arguments.device != ModelOptions.Device.CPU;
        int cards = conf.getInt("spark.executor.resource.gpu.amount", 0);
        if (takesCard && cards > 1) {
            throw new JobException("an executor uses one card; set spark.executor.resource.gpu.amount to 1");
        }
        if (takesCard && cards == 1 && conf.getDouble("spark.task.resource.gpu.amount", 0) == 0) {
            throw new JobException("set spark.task.resource.gpu.amount, or tasks are not told which card is theirs");
        }
        boolean hasThreads = arguments.threads != null && arguments.threads > 0;
        int threads = hasThreads ? arguments.threads : conf.getInt("spark.executor.cores", 0);
        return new Engine(Objects.requireNonNullElse(arguments.model, ""),
                arguments.modelOptions().withThreads(threads), takesCard, arguments.options().withThreads(threads));
    }

    /** For tasks only. They share the model and its threads. */
    Model model() {
        return OPEN.computeIfAbsent(List.of(modelName, modelOptions), key -> {
            Model model = Model.open(modelName, onCard(TaskContext.get().resourcesJMap().get("gpu")));
            LoggerFactory.getLogger(Engine.class).info("Opened the model on {}", model.describe().device());
            return model;
        });
    }

    ModelOptions onCard(ResourceInformation cards) {
        if (!takesCard || cards == null || cards.addresses().length == 0) {
            return modelOptions;
        }
        String address = cards.addresses()[0];
        if (!address.matches("[0-9]{1,9}")) {
            throw new JobException("the gpu address " + address + " is not the number of a card");
        }
        return modelOptions.withDevice(ModelOptions.Device.CUDA).withDeviceIndex(Integer.parseInt(address));
    }

    /** The options of a call that stops when Spark kills its task. */
    Options taskOptions() {
        TaskContext task = TaskContext.get();
        return options.withProgress((stage, done, total) -> {
            if (task.isInterrupted()) {
                throw new TaskKilledException();
            }
        });
    }
}
