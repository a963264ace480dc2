package io.glutengo.scan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.memory.StorageBudget;
import io.glutengo.plan.Metric;
import io.glutengo.report.NativeCoverage;
import io.glutengo.runtime.ExecutorState;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.spark.SparkException;
import org.apache.spark.scheduler.SparkListener;
import org.apache.spark.scheduler.SparkListenerTaskEnd;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class ScanTest {
  private static final int ROWS = 20_000;

  private final TestSession session = new TestSession();
  private final Path data = session.directory().resolve("a table");

  /** Local files under another scheme, which the engine must read through Hadoop. */
  public static final class OtherFileSystem extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("other:///");
    }

    @Override
    public String getScheme() {
      return "other";
    }
  }

  @AfterEach
  void close() {
    session.close();
  }

  /** Writes one file of many row groups and pages. */
  private Dataset<Row> numbers() {
    session
        .spark()
        .range(0, ROWS, 1, 1)
        .selectExpr("id", "id % 5 * 2 AS even", "xxhash64(id) AS hash", "md5(string(id)) AS text")
        .write()
        .option("parquet.block.size", 200_000)
        .option("parquet.page.row.count.limit", 500)
        .option("parquet.bloom.filter.enabled#hash", true)
        .option("parquet.bloom.filter.expected.ndv#hash", ROWS)
        .parquet(data.toString());
    return session.spark().read().parquet(data.toString());
  }

  private Path file() throws IOException {
    try (var files = Files.list(data)) {
      return files.filter(file -> file.toString().endsWith(".parquet")).findFirst().orElseThrow();
    }
  }

  private static SparkPlan check(Dataset<Row> query) {
    return SparkComparison.of(query).check(List.of(Variant.DEFAULT));
  }

  private static long skippedRows(Dataset<Row> query) {
    return NativeCoverage.nodes(check(query)).stream()
        .filter(FileSourceScanExecTransformer.class::isInstance)
        .mapToLong(scan -> scan.longMetric(Metric.SKIPPED_ROWS.key()).value())
        .sum();
  }

  @Test
  void prunesEachSplit() {
    Dataset<Row> numbers = numbers();
    session.setUp("SET spark.sql.files.maxPartitionBytes=300000");
    assertEquals(0, skippedRows(numbers));
    assertTrue(skippedRows(numbers.where("id BETWEEN 7000 AND 7010 OR id < 3")) >= ROWS - 1500);
    assertEquals(ROWS, skippedRows(numbers.where("even = 3")));
    assertEquals(ROWS, skippedRows(numbers.where("hash = 12345")));
    assertEquals(ROWS, skippedRows(numbers.where("text LIKE 'z%'")));
  }

  @Test
  void leavesWhatCanFailAboveTheScan() {
    Dataset<Row> query = numbers().where("even <> 0 AND 8 div even = 2 AND id < 100");
    List<String> names =
        NativeCoverage.nodes(check(query)).stream().map(SparkPlan::nodeName).toList();
    assertTrue(names.contains("FilterExecTransformer"), names.toString());
  }

  private Dataset<Row> remoteNumbers() {
    numbers();
    return session
        .spark()
        .read()
        .option("fs.other.impl", OtherFileSystem.class.getName())
        .option("fs.other.impl.disable.cache", true)
        .parquet("other://" + data);
  }

  @Test
  void readsThroughHadoop() {
    Dataset<Row> remote = remoteNumbers();
    check(remote);
    assertTrue(skippedRows(remote.where("id IN (5, 1700, 19000)")) >= ROWS - 1500);
  }

  @Test
  void reservesReadAheadAndDoesWithoutIt() {
    Dataset<Row> remote = remoteNumbers();
    StorageBudget budget = ExecutorState.heapStorage();
    UDF1<Object, Long> held = text -> ExecutorState.heapStorage().held();
    session.spark().udf().register("held", held, DataTypes.LongType);
    assertTrue(remote.selectExpr("max(held(struct(*)))").head().getLong(0) > 100_000);
    assertEquals(0, budget.held());

    for (long step = 1L << 30; step > 0; ) {
      step = budget.reserve(step) > 0 ? step : step / 2;
    }
    long all = budget.held();
    try {
      check(remote);
      assertEquals(all, budget.held());
    } finally {
      budget.release(all);
    }
  }

  @Test
  void reusesOnlyExchangesOfTheSameRows() {
    numbers().createOrReplaceTempView("numbers");
    String branch = "(SELECT even, count(*) FROM numbers WHERE id < %d GROUP BY even)";
    for (int limit : List.of(100, 200)) {
      Dataset<Row> query = session.sql((branch + " UNION ALL " + branch).formatted(100, limit));
      SparkPlan plan = SparkComparison.of(query).tolerate("Union").check(List.of(Variant.DEFAULT));
      assertEquals(
          limit == 100,
          NativeCoverage.nodes(plan).stream().anyMatch(ReusedExchangeExec.class::isInstance));
    }
  }

  @Test
  void reportsTaskInput() throws TimeoutException {
    Dataset<Row> numbers = numbers();
    var context = session.spark().sparkContext();
    var records = new AtomicLong();
    var bytes = new AtomicLong();
    var listener =
        new SparkListener() {
          @Override
          public void onTaskEnd(SparkListenerTaskEnd end) {
            records.addAndGet(end.taskMetrics().inputMetrics().recordsRead());
            bytes.addAndGet(end.taskMetrics().inputMetrics().bytesRead());
          }
        };
    context.listenerBus().waitUntilEmpty();
    context.addSparkListener(listener);
    numbers.select("hash").collectAsList();
    context.listenerBus().waitUntilEmpty();
    context.removeSparkListener(listener);
    assertEquals(ROWS, records.get());
    assertTrue(bytes.get() > 8L * ROWS, bytes.toString());
  }

  @Test
  void failsAsSparkDoesOnDamagedAndMissingFiles() throws IOException {
    Dataset<Row> numbers = numbers();
    Path file = file();
    byte[] contents = Files.readAllBytes(file);
    contents[50_000]++;
    Files.write(file, contents);
    var failure = assertThrows(SparkException.class, numbers::collectAsList);
    assertTrue(failure.getMessage().contains(file.getFileName().toString()), failure.getMessage());
    check(numbers);
    Files.delete(file);
    check(numbers);
  }
}
