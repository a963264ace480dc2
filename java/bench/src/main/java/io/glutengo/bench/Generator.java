package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import org.apache.commons.io.FileUtils;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SaveMode;
import org.apache.spark.sql.SparkSession;

/** The JVM in which plain Spark writes tables. Arguments: suite, scale, directory, tables. */
final class Generator {
  private Generator() {}

  public static void main(String[] args) throws IOException, InterruptedException {
    Suite suite = Suite.named(args[0]);
    double scale = Double.parseDouble(args[1]);
    Path data = Path.of(args[2]);
    try (SparkSession spark =
        SparkSession.builder()
            .master("local[" + Math.min(8, Runtime.getRuntime().availableProcessors()) + "]")
            .config("spark.ui.enabled", false)
            .config("spark.sql.datetime.java8API.enabled", true)
            // A generator's files are rewritten one for one.
            .config("spark.sql.files.maxPartitionBytes", "1t")
            .config("spark.sql.files.openCostInBytes", "1t")
            .getOrCreate()) {
      for (String table : args[3].split(",", -1)) {
        long start = System.nanoTime();
        Path scratch = data.resolve("scratch");
        FileUtils.deleteDirectory(scratch.toFile());
        Dataset<Row> rows = suite.generate(spark, table, scale, scratch);
        String[] partitions = suite.partitionColumns(table).toArray(String[]::new);
        if (partitions.length > 0) {
          rows = rows.repartition(Arrays.stream(partitions).map(rows::col).toArray(Column[]::new));
        }
        rows.write()
            .partitionBy(partitions)
            .mode(SaveMode.Overwrite)
            .option("compression", "snappy")
            .parquet(data.resolve(table).toString());
        FileUtils.deleteDirectory(scratch.toFile());
        System.out.printf("  %-22s %7.1f s%n", table, (System.nanoTime() - start) / 1e9);
      }
    }
  }
}
