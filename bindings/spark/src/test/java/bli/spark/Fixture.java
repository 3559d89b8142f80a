package bli.spark;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

/** Spark in this process, with the serializer that is the choosier about classes. */
@Timeout(300)
abstract class Fixture {
    static final Path CHECKOUT = Path.of("../..");
    static final SparkSession SPARK = SparkSession.builder().master("local[2]").config("spark.ui.enabled", false)
            .config("spark.serializer", "org.apache.spark.serializer.KryoSerializer")
            .config("spark.sql.shuffle.partitions", 3).config("spark.log.level", "WARN").getOrCreate();

    @TempDir
    Path folder;

    Path file(String name, byte[] bytes) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        return Files.write(folder.resolve(name), bytes);
    }

    static void assertRefused(String expected, Executable job) throws Exception {
        String message = Main.explanation(assertThrows(Exception.class, job));
        assertTrue(message.contains(expected), message);
    }
}
