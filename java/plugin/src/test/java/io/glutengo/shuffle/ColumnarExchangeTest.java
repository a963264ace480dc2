package io.glutengo.shuffle;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.plan.Scala;
import io.glutengo.report.NativeCoverage;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.PartialMapperPartitionSpec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class ColumnarExchangeTest {
  private static final Map<String, String> PLUGIN_OFF = Map.of("spark.gluten.enabled", "false");
  private static final Map<String, String> AQE_OFF = Map.of("spark.sql.adaptive.enabled", "false");

  private static TestSession session;

  @BeforeAll
  static void createTables() {
    session = new TestSession();
    session.setUp(
        """
        CREATE TABLE facts USING parquet AS
        SELECT id, IF(id % 5 = 0, id, 0) AS k, string(id * id * id) AS s,
          array(named_struct('a', id, 'b', 'x')) AS l, map('k', int(id)) AS m,
          CAST(id AS DECIMAL(25, 2)) AS d
        FROM range(0, 4000, 1, 4)\
        """);
    session.setUp("CREATE TABLE keys USING parquet AS SELECT id AS k FROM range(0, 100, 1, 2)");
  }

  @AfterAll
  static void dropTables() {
    session.close();
  }

  private static <T> T with(Map<String, String> settings, Supplier<T> work) {
    return TestSession.with(session.spark(), settings, work);
  }

  private static SparkPlan check(Map<String, String> settings, String sql) {
    return with(settings, () -> SparkComparison.of(session.sql(sql)).check());
  }

  private static SparkPlan run(String sql) {
    Dataset<Row> query = session.sql(sql);
    query.collectAsList();
    return query.queryExecution().executedPlan();
  }

  private static <T> List<T> nodes(SparkPlan plan, Class<T> type) {
    return NativeCoverage.nodes(plan).stream().filter(type::isInstance).map(type::cast).toList();
  }

  private static List<List<Row>> partitions(String sql) {
    return session.sql(sql).javaRDD().glom().collect();
  }

  private static List<Integer> sizes(String sql) {
    return partitions(sql).stream().map(List::size).toList();
  }

  @Test
  void coalescesSmallPartitions() {
    SparkPlan plan =
        check(
            Map.of("spark.sql.shuffle.partitions", "50"),
            "SELECT k, count(*) FROM facts GROUP BY k");
    assertTrue(nodes(plan, AQEShuffleReadExec.class).get(0).isCoalescedRead());
  }

  @Test
  void splitsASkewedKeyThatPacksToNothing() {
    SparkPlan plan =
        check(
            Map.of(
                "spark.sql.shuffle.partitions", "20",
                "spark.sql.files.maxPartitionBytes", "16k",
                "spark.sql.autoBroadcastJoinThreshold", "-1",
                "spark.sql.adaptive.advisoryPartitionSizeInBytes", "2k",
                "spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "8k"),
            "SELECT facts.k, keys.k FROM facts JOIN keys ON facts.k = keys.k");
    assertTrue(
        nodes(plan, AQEShuffleReadExec.class).stream()
            .anyMatch(AQEShuffleReadExec::hasSkewedPartition),
        plan::toString);
  }

  @Test
  void readsLocallyOnceAJoinBecomesABroadcast() {
    SparkPlan plan =
        check(
            Map.of(
                "spark.sql.autoBroadcastJoinThreshold", "-1",
                "spark.sql.adaptive.coalescePartitions.enabled", "false",
                "spark.sql.adaptive.autoBroadcastJoinThreshold", "10k"),
            "SELECT id, s FROM facts JOIN keys ON facts.id = keys.k");
    assertTrue(
        nodes(plan, AQEShuffleReadExec.class).stream()
            .anyMatch(read -> read.partitionSpecs().head() instanceof PartialMapperPartitionSpec),
        plan::toString);
  }

  @Test
  void measuresRowsAsSparkDoes() {
    String sql = "SELECT /*+ REPARTITION(3, k) */ * FROM facts";
    var theirs = nodes(with(PLUGIN_OFF, () -> run(sql)), ShuffleExchangeExec.class).get(0);
    var ours = nodes(run(sql), ColumnarExchange.class).get(0);
    assertEquals(theirs.runtimeStatistics(), ours.runtimeStatistics());
    assertEquals(4000, ours.longMetric("recordsRead").value());
    assertEquals(
        ours.longMetric("shuffleBytesWritten").value(), ours.longMetric("localBytesRead").value());
  }

  @Test
  void dealsTheSameRowsWhateverTheirOrder() {
    String sql = "SELECT /*+ REPARTITION(7) */ * FROM (SELECT /*+ COALESCE(1) */ * FROM %s)";
    session.setUp("CREATE TABLE up USING parquet AS SELECT id % 50 AS v FROM range(0, 99, 1, 1)");
    session.setUp(
        "CREATE TABLE down USING parquet AS SELECT id % 50 AS v FROM range(98, -1, -1, 1)");
    assertEquals(partitions(sql.formatted("up")), partitions(sql.formatted("down")));
    String facts = "SELECT /*+ REPARTITION(7) */ id FROM facts";
    assertEquals(with(PLUGIN_OFF, () -> sizes(facts)), sizes(facts));
  }

  @Test
  void balancesRangesWhenOneInputPartitionHasAllRows() {
    List<Integer> sizes =
        with(
            Map.of("spark.sql.execution.rangeExchange.sampleSizePerPartition", "200"),
            () ->
                sizes(
                    "SELECT /*+ REPARTITION_BY_RANGE(4, id) */ id"
                        + " FROM range(0, 400000, 1, 40) WHERE id < 10000"));
    assertEquals(4, sizes.size());
    assertTrue(sizes.stream().allMatch(size -> Math.abs(size - 2500) < 600), sizes::toString);
  }

  @Test
  void leavesCollatedKeysAndRowChecksumsToSpark() {
    for (var settings :
        List.of(
            Map.of("spark.sql.shuffle.orderIndependentChecksum.enabled", "true"),
            Map.of("spark.gluten.sql.columnar.shuffle", "false"))) {
      Dataset<Row> query = session.sql("SELECT k, count(*) FROM facts GROUP BY k");
      with(
          settings,
          () -> SparkComparison.of(query).allow(settings.keySet().iterator().next()).check());
    }
    SparkComparison.of(session.sql("SELECT id FROM facts DISTRIBUTE BY s COLLATE UTF8_LCASE"))
        .allow("partitioning key")
        .check();
  }

  private static List<File> files(int shuffleId) {
    return Scala.list(SparkEnv.get().blockManager().diskBlockManager().getAllFiles()).stream()
        .filter(file -> file.getName().startsWith("shuffle_" + shuffleId + "_"))
        .toList();
  }

  /** Returns a query's exchange once its map stage has run. */
  private static ColumnarExchange written(Dataset<Row> query) {
    with(AQE_OFF, () -> query.queryExecution().toRdd().count());
    return nodes(query.queryExecution().executedPlan(), ColumnarExchange.class).get(0);
  }

  @Test
  void removesItsFilesWithTheShuffle() {
    ColumnarExchange exchange = written(session.sql("SELECT * FROM facts DISTRIBUTE BY k"));
    assertEquals(3 * exchange.numMappers(), files(exchange.shuffleId()).size());
    SparkEnv.get().shuffleManager().unregisterShuffle(exchange.shuffleId());
    assertEquals(List.of(), files(exchange.shuffleId()));
  }

  @Test
  void runsAMapAgainWhenItsOutputIsDamaged() throws IOException {
    Dataset<Row> query = session.sql("SELECT id, s FROM facts DISTRIBUTE BY k");
    int shuffleId = written(query).shuffleId();
    Set<Row> expected = new HashSet<>(with(PLUGIN_OFF, query.select("*")::collectAsList));
    for (String damage : List.of("flip", "truncate", "delete")) {
      List<File> before = files(shuffleId);
      for (File file : before) {
        if (file.getName().endsWith(".data")) {
          damage(file, damage);
        }
      }
      List<Row> rows = with(AQE_OFF, query::collectAsList);
      assertEquals(expected.size(), rows.size(), damage);
      assertEquals(expected, new HashSet<>(rows), damage);
      assertFalse(before.containsAll(files(shuffleId)), damage);
    }
  }

  private static void damage(File file, String how) throws IOException {
    try (var bytes = new RandomAccessFile(file, "rw")) {
      long middle = bytes.length() / 2;
      switch (how) {
        case "flip" -> {
          bytes.seek(middle);
          int value = bytes.read();
          bytes.seek(middle);
          bytes.write(value ^ 1);
        }
        case "truncate" -> bytes.setLength(middle);
        default -> assertTrue(file.delete());
      }
    }
  }
}
