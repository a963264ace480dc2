package io.glutengo.shuffle;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.plan.Scala;
import io.glutengo.testing.SparkComparison;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Encryption also takes every block through Spark's fetcher. It needs a SparkContext, and so a JVM,
 * of its own, which starts from Gluten's launch line.
 */
class EncryptedShuffleTest {
  private static final String SECRET = "a secret that is too long to inline";

  @Test
  void shufflesNativelyAndLeavesNoPlaintext(@TempDir Path directory) throws Exception {
    var command = new ArrayList<String>();
    command.add(ProcessHandle.current().info().command().orElseThrow());
    command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
    command.addAll(List.of("-cp", System.getProperty("java.class.path"), getClass().getName()));
    Path log = directory.resolve("log");
    Process child =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      assertEquals(0, child.waitFor(), Files.readString(log));
    } finally {
      child.destroyForcibly();
    }
  }

  public static void main(String[] arguments) throws IOException {
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[2]")
            .config("spark.plugins", "org.apache.gluten.GlutenPlugin")
            .config("spark.shuffle.manager", "org.apache.spark.shuffle.sort.ColumnarShuffleManager")
            .config("spark.memory.offHeap.enabled", true)
            .config("spark.memory.offHeap.size", "512m")
            .config("spark.io.encryption.enabled", true)
            .config("spark.shuffle.compress", false)
            .config("spark.sql.shuffle.partitions", 5)
            .config("spark.ui.enabled", false)
            .getOrCreate()) {
      Dataset<Row> query =
          spark.sql(
              "SELECT id, '%s' AS s FROM range(0, 2000, 1, 2) DISTRIBUTE BY id".formatted(SECRET));
      SparkComparison.of(query).check();
      List<File> files = Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles());
      assertTrue(files.stream().anyMatch(file -> file.getName().endsWith(".data")));
      for (File file : files) {
        assertFalse(Files.readString(file.toPath(), ISO_8859_1).contains(SECRET), file.getName());
      }
    }
  }
}
