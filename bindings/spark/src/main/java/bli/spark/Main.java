package bli.spark;

import bli.BliException;
import org.apache.spark.SparkConf;
import org.apache.spark.sql.SparkSession;
import picocli.CommandLine;

/** What spark-submit starts. */
public final class Main {
    private static final String NAME = "bli-spark";

    private Main() { }

    public static void main(String[] words) throws Exception {
        int status = run(words);
        // YARN takes any call of exit for a failure.
        if (status != 0) {
            System.exit(status);
        }
    }

    private static int run(String[] words) throws Exception {
        Arguments arguments;
        try {
            arguments = Arguments.parse(words);
        } catch (CommandLine.ParameterException wrong) {
            note(wrong.getMessage() + "; see --help");
            return 2;
        }
        if (arguments.help) {
            CommandLine.usage(new Arguments(), System.out);
            return 0;
        }
        SparkConf conf = new SparkConf().setIfMissing("spark.app.name", NAME);
        try (SparkSession spark = SparkSession.builder().config(conf).getOrCreate()) {
            Induce.run(spark, arguments, Main::note);
            return 0;
        } catch (Exception failure) {
            note(explanation(failure));
            return 1;
        }
    }

    /** Spark wraps what a task throws. Failures that are not ours are thrown on, with their traces. */
    static String explanation(Exception failure) throws Exception {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof JobException || cause instanceof BliException) {
                return FlagNames.putIn(cause.getMessage());
            }
        }
        throw failure;
    }

    private static void note(String message) {
        System.err.println(NAME + ": " + FlagNames.putIn(message));
    }
}
