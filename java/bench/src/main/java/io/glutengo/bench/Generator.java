package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** The JVM in which plain Spark writes a suite's tables. Arguments: suite, scale, directory. */
final class Generator {
  private Generator() {}

  static List<String> missingTables(Suite suite, Path data) {
    return suite.tables().stream()
        .filter(table -> !Files.exists(data.resolve(table).resolve("_SUCCESS")))
        .toList();
  }

  public static void main(String[] args) throws IOException {
    Suite suite = Suite.named(args[0]);
    double scale = Double.parseDouble(args[1]);
    Path data = Path.of(args[2]);
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[" + Math.min(8, Runtime.getRuntime().availableProcessors()) + "]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.datetime.java8API.enabled", true)
            .getOrCreate()) {
      for (String table : missingTables(suite, data)) {
        long start = System.nanoTime();
        suite
            .generate(spark, table, scale)
            .write()
            .mode(SaveMode.Overwrite)
            .option("compression", "snappy")
            .parquet(data.resolve(table).toString());
        System.out.printf("  %-12s %7.1f s%n", table, (System.nanoTime() - start) / 1e9);
      }
    }
  }
}
