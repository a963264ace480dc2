package io.glutengo.cache;

import static io.glutengo.testing.PlanNodes.all;
import static io.glutengo.testing.PlanNodes.only;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.plan.Metric;
import io.glutengo.substrait.SubstraitTypes;
import io.glutengo.testing.EveryType;
import io.glutengo.testing.Outcome;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.columnar.InMemoryRelation;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.storage.StorageLevel;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** A comparison with Spark reads the same cache, so each test also compares with no cache. */
class TableCacheTest {
  private static final Map<String, String> OFF = Map.of(Settings.ENABLED.key(), "false");
  private static final List<Variant> DEFAULT = List.of(Variant.DEFAULT);

  private static TestSession session;
  private static Dataset<Row> table;

  @BeforeAll
  static void createTable() {
    session = new TestSession();
    var rows = session.spark().range(0, 1000, 1, 1);
    table = session.table("t", rows.selectExpr("id", "nullif(id % 9, 0) k", "sha1(string(id)) s"));
  }

  @AfterEach
  void clearCache() {
    session.spark().catalog().clearCache();
  }

  @AfterAll
  static void close() {
    session.close();
  }

  /** Plans a query anew, so that it sees the present caches and settings. */
  private static Outcome run(Dataset<Row> query, Map<String, String> settings) {
    return TestSession.with(
        session.spark(), settings, () -> Outcome.of(query.select("*").queryExecution()));
  }

  private static void fill(Dataset<Row> query, StorageLevel level, Map<String, String> settings) {
    Outcome expected = run(query, OFF);
    assertTrue(expected instanceof Outcome.Rows, expected::toString);
    TestSession.with(session.spark(), settings, () -> query.persist(level));
    assertEquals(expected, run(query, settings));
    assertEquals(expected, run(query, Map.of()));
    assertEquals(expected, run(query, OFF));
  }

  private static boolean hasBlocks(Dataset<Row> query) {
    var cache = query.select("*").queryExecution().withCachedData().collectLeaves().head();
    return CacheRDD.hasBlocks(((InMemoryRelation) cache).cacheBuilder().cachedColumnBuffers());
  }

  private static long scanned(String sql, Metric metric) {
    SparkPlan plan = SparkComparison.of(session.sql(sql)).check(DEFAULT);
    return only(plan, InMemoryTableScanExecTransformer.class).longMetric(metric.key()).value();
  }

  @Test
  void holdsEveryTypeAndSkipsByEachRightly() {
    Dataset<Row> rows = EveryType.rows(session.spark());
    String unusual =
        "float > 2 OR double > 2 OR wide_decimal > 0 OR text > '' OR bool OR day < '1970-01-02'"
            + " OR short_decimal > 0 OR months < INTERVAL 0 MONTH OR tiny IS NULL";
    List<Dataset<Row>> queries =
        List.of(rows.where(unusual), rows.where("nothing IS NULL AND list IS NULL"));
    List<Outcome> expected = queries.stream().map(query -> run(query, OFF)).toList();
    fill(rows, StorageLevel.MEMORY_ONLY(), Variant.TINY_BATCHES.settings());
    assertTrue(hasBlocks(rows));
    assertEquals(expected, queries.stream().map(query -> run(query, Map.of())).toList());
  }

  @Test
  void worksAtEveryStorageLevel() {
    for (String level : List.of("MEMORY_ONLY_SER", "MEMORY_AND_DISK_2", "DISK_ONLY", "OFF_HEAP")) {
      fill(table, StorageLevel.fromString(level), Map.of());
      assertTrue(hasBlocks(table));
      table.unpersist(true);
    }
  }

  @Test
  void readsOnlyTheWantedColumnsAndBatches() {
    Map<String, String> hundreds = Map.of(Settings.MAX_BATCH_SIZE.key(), "100");
    TestSession.with(session.spark(), hundreds, () -> session.sql("CACHE TABLE t"));
    assertEquals(200, scanned("SELECT * FROM t WHERE id BETWEEN 150 AND 250", Metric.OUTPUT_ROWS));
    long everything = scanned("SELECT * FROM t", Metric.STORED_BYTES);
    assertTrue(10 * scanned("SELECT k FROM t", Metric.STORED_BYTES) < everything);
    assertEquals(1000, scanned("SELECT count(*) FROM t", Metric.OUTPUT_ROWS));
    SparkComparison.of(session.sql("SELECT * FROM t WHERE id > (SELECT avg(id) FROM t)")).check();
  }

  @Test
  void takesAndFeedsAdaptiveStages() {
    Dataset<Row> sums = session.sql("SELECT k, sum(id) total FROM t GROUP BY k");
    fill(sums.sort("k"), StorageLevel.MEMORY_ONLY(), Map.of());
    sums.cache().createOrReplaceTempView("sums");
    session.spark().conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
    SparkPlan plan =
        SparkComparison.of(session.sql("SELECT * FROM sums a JOIN sums b USING (total)")).check();
    assertEquals(1, all(plan, ReusedExchangeExec.class).size(), plan::toString);
  }

  @Test
  void takesRowsFromAnAdaptiveStage() {
    Dataset<Row> rows = table.selectExpr("id", "null nothing").repartition(1).sort("id").limit(9);
    fill(rows, StorageLevel.MEMORY_ONLY(), Map.of(Settings.SORT.key(), "false"));
    assertTrue(hasBlocks(rows));
  }

  @Test
  void aSessionWithThePluginOffCachesInSparksFormat() {
    Dataset<Row> numbers = table.select("id", "k");
    fill(numbers, StorageLevel.MEMORY_ONLY(), OFF);
    assertFalse(hasBlocks(numbers));
  }

  @Test
  void aTypeThatTheEngineLacksIsCachedInSparksFormat() {
    Dataset<Row> deep = EveryType.nested(session.spark(), SubstraitTypes.MAX_DEPTH + 1);
    fill(deep, StorageLevel.MEMORY_ONLY(), Map.of());
    assertFalse(hasBlocks(deep));
    assertEquals(2, deep.select("id").distinct().count());
  }
}
