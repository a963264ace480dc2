package io.glutengo.rewrite;

import static io.glutengo.rewrite.Shop.without;
import static io.glutengo.testing.PlanNodes.all;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.join.BroadcastHashJoinExecTransformer;
import io.glutengo.scan.FileSourceScanExecTransformer;
import io.glutengo.shuffle.ColumnarExchange;
import io.glutengo.testing.TestSession;
import java.util.HashMap;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.plans.logical.RebalancePartitions;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Broadcasts by size, and runtime filters. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class AdaptiveJoinsTest {
  private static final String FEW_ITEMS = "(SELECT * FROM items WHERE brand = 1) i";
  private static final String JOIN =
      "SELECT * FROM sales s %s JOIN " + FEW_ITEMS + " ON s.item = i.id";
  private static final String BUSY_CUSTOMERS =
      "SELECT s.* FROM sales s %s JOIN (SELECT customer FROM sales GROUP BY customer HAVING %s) c"
          + " ON s.customer = c.customer";
  private static final Map<String, String> ROOMY = Map.of("spark.driver.maxResultSize", "1g");
  private static final Map<String, String> NO_BROADCAST = without(Settings.BROADCAST_BY_SIZE);

  private final Shop shop = new Shop();

  @AfterAll
  void close() {
    shop.close();
  }

  private static boolean broadcasts(SparkPlan plan) {
    return !all(plan, BroadcastHashJoinExecTransformer.class).isEmpty();
  }

  private static long filters(SparkPlan plan) {
    return all(plan, BroadcastHashJoinExecTransformer.class).stream()
        .filter(join -> join.simpleString(100).contains(RuntimeFilters.COLUMN_PREFIX))
        .count();
  }

  private static long mostShuffledRows(SparkPlan plan) {
    return all(plan, ColumnarExchange.class).stream()
        .mapToLong(exchange -> exchange.runtimeStatistics().rowCount().get().toLong())
        .max()
        .orElse(0);
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "LEFT", "SEMI", "ANTI"})
  void broadcastsAMeasuredSideAndNeverShufflesTheOther(String type) {
    SparkPlan plan = shop.run(JOIN.formatted(type));
    assertTrue(broadcasts(plan), plan::toString);
    assertEquals(7, mostShuffledRows(plan), plan::toString);
    assertFalse(plan.toString().split("Initial Plan", -1)[0].contains("Reused"), plan::toString);
  }

  @Test
  void broadcastsASideThatFootersBoundWithoutMeasuringIt() {
    Map<String, String> roomy =
        Map.of("spark.driver.maxResultSize", "1g", "spark.sql.adaptive.enabled", "false");
    assertTrue(broadcasts(shop.run(roomy, JOIN.formatted("INNER"))));
  }

  @Test
  void keepsTheShuffleWhereABroadcastIsWrongOrUnwanted() {
    assertFalse(broadcasts(shop.run(JOIN.formatted("FULL"))));
    assertFalse(
        broadcasts(
            shop.run(
                JOIN.formatted("INNER")
                    .replace("SELECT * FROM s", "SELECT /*+ SHUFFLE_HASH(i) */ * FROM s"))));
    assertFalse(
        broadcasts(
            shop.run(
                Map.of("spark.sql.autoBroadcastJoinThreshold", "-1"), JOIN.formatted("INNER"))));
    assertFalse(
        broadcasts(
            shop.run(Map.of("spark.sql.adaptive.enabled", "false"), JOIN.formatted("INNER"))));
    assertFalse(
        broadcasts(
            shop.run(
                "SELECT id, spark_partition_id() < 99 FROM (%s)".formatted(JOIN.formatted("SEMI")),
                "JVM")));
  }

  @Test
  void boundsABroadcastByTheDriverAndTheCluster() {
    SparkSession spark = shop.session.spark();
    var settings = new HashMap<>(Shop.largeCluster());
    settings.put("spark.driver.maxResultSize", "1g");
    Cluster large = TestSession.with(spark, settings, () -> spark.withActive(Cluster::current));
    assertTrue(large.pays(30e6, 100e12));
    assertFalse(large.pays(1e9, 100e12));
    assertFalse(large.pays(30e6, 100e9));
    assertFalse(
        broadcasts(shop.run(Map.of("spark.driver.maxResultSize", "100"), JOIN.formatted("INNER"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "RIGHT", "SEMI"})
  void filtersASideBeforeItsShuffle(String type) {
    SparkPlan plan = shop.run(NO_BROADCAST, JOIN.formatted(type));
    assertEquals(1, filters(plan), plan::toString);
    assertTrue(mostShuffledRows(plan) < 1000, plan::toString);
  }

  @ParameterizedTest
  @ValueSource(strings = {"LEFT", "FULL", "ANTI"})
  void keepsTheRowsThatAJoinKeepsUnmatched(String type) {
    assertEquals(0, filters(shop.run(NO_BROADCAST, JOIN.formatted(type))));
  }

  @Test
  void filtersThroughAggregatesWindowsUnionsAndEqualKeys() {
    Map<String, Long> expected =
        Map.of(
            "SELECT item, day, sum(units) / count(*) FROM sales GROUP BY item, day",
            1L,
            "SELECT item, rank() OVER (PARTITION BY item ORDER BY id) FROM sales",
            1L,
            "SELECT DISTINCT * FROM (SELECT item, id FROM sales UNION ALL SELECT item, sale FROM"
                + " returns)",
            2L,
            "SELECT /*+ MERGE(r) */ s.item FROM sales s JOIN returns r ON s.item = r.item AND s.id"
                + " = r.sale",
            2L);
    expected.forEach((side, count) -> assertEquals(count, filters(over(side)), side));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT item, rank() OVER (PARTITION BY day ORDER BY id) FROM sales",
        "SELECT max(item) item, day, customer FROM sales GROUP BY day, customer",
        "SELECT item, id FROM sales ORDER BY id LIMIT 3000",
        "SELECT coalesce(item, 1) item, count(*) FROM sales GROUP BY item, id",
        "SELECT /*+ MERGE(r) */ coalesce(r.item, 1) item FROM sales s LEFT JOIN returns r ON s.id ="
            + " r.sale"
      })
  void leavesRowsThatOtherKeysDependOn(String side) {
    assertEquals(0, filters(over(side)));
  }

  private SparkPlan over(String side) {
    return shop.run("SELECT * FROM (%s) s JOIN %s ON s.item = i.id".formatted(side, FEW_ITEMS));
  }

  @Test
  void addsNoFilterThatKeepsMostRowsOrDropsNullKeys() {
    assertEquals(
        0, filters(shop.run(NO_BROADCAST, "SELECT * FROM sales s JOIN items i ON s.item = i.id")));
    assertEquals(
        0, filters(shop.run(NO_BROADCAST, JOIN.formatted("INNER").replace("item =", "item <=>"))));
  }

  @Test
  void keepsThePartitioningThatAUnionOfAwaitedStagesPromised() {
    String half = "SELECT d.id FROM days d ANTI JOIN regions r ON d.id = r.id + %d";
    String days = half.formatted(1) + " UNION ALL " + half.formatted(9);
    shop.run(NO_BROADCAST, "SELECT s.id FROM sales s JOIN (%s) u ON s.day = u.id".formatted(days));
  }

  @ParameterizedTest
  @ValueSource(strings = {"INNER", "SEMI", "ANTI"})
  void measuresGroupsThatNeedNoShuffleForTheirJoin(String type) {
    String query = BUSY_CUSTOMERS.formatted(type, "count(*) > 17");
    SparkPlan plan = shop.run(query);
    assertTrue(broadcasts(plan), plan::toString);
    assertTrue(mostShuffledRows(plan) < 1000, plan::toString);
    assertFalse(broadcasts(shop.run(without(Settings.MEASURED_SIDES), query)));
  }

  @Test
  void addsNoShuffleThatCannotPayOrRunsWhatCanFail() {
    String query = BUSY_CUSTOMERS.formatted("INNER", "count(*) > 17");
    var large = new HashMap<>(Shop.largeCluster());
    large.putAll(ROOMY);
    assertTrue(rebalances(large, query));
    large.put("spark.driver.maxResultSize", "100");
    assertFalse(rebalances(large, query));
    assertFalse(rebalances(Map.of("spark.sql.adaptive.enabled", "false"), query));
    assertFalse(rebalances(ROOMY, query.replace("SELECT s.*", "SELECT /*+ MERGE(c) */ s.*")));
    assertFalse(rebalances(ROOMY, BUSY_CUSTOMERS.formatted("FULL", "count(*) > 17")));
    assertFalse(rebalances(ROOMY, BUSY_CUSTOMERS.formatted("INNER", "true")));
    assertFalse(rebalances(ROOMY, BUSY_CUSTOMERS.formatted("INNER", "sum(big) > 17")));
  }

  private boolean rebalances(Map<String, String> settings, String query) {
    return shop.optimized(settings, query).exists(RebalancePartitions.class::isInstance);
  }

  @Test
  void filtersInASubqueryByATableThatTheOuterQueryHasBroadcast() {
    String join =
        "SELECT %s n FROM (SELECT item, day, count(*) c FROM %s GROUP BY item, day) s JOIN "
            + FEW_ITEMS
            + " ON s.item = i.id";
    String query =
        "SELECT * FROM (%s) WHERE n > (%s)"
            .formatted(
                join.formatted("sum(c)", "sales"),
                join.formatted("max(c)", "(SELECT item, units day FROM returns)"));
    var settings = new HashMap<>(Map.of("spark.sql.autoBroadcastJoinThreshold", "3k"));
    SparkPlan plan = shop.run(settings, query);
    assertEquals(2, filters(plan), plan::toString);
    settings.putAll(without(Settings.MEASURED_SIDES));
    assertEquals(1, filters(shop.run(settings, query)));
  }

  @Test
  void keepsARepeatedSubplanShared() {
    String totals = "(SELECT item, customer, count(*) n FROM sales GROUP BY item, customer)";
    String half = "SELECT customer, n FROM %s s JOIN items i ON s.item = i.id AND brand = %d";
    SparkPlan plan =
        shop.run(half.formatted(totals, 1) + " UNION ALL " + half.formatted(totals, 2));
    assertEquals(0, filters(plan), plan::toString);
    assertEquals(3, all(plan, FileSourceScanExecTransformer.class).size(), plan::toString);
  }

  @Test
  void filtersOnALargeClusterOnlyByKeysThatAreCheapToSend() {
    var settings = new HashMap<>(Shop.largeCluster());
    settings.putAll(NO_BROADCAST);
    assertEquals(1, filters(shop.run(settings, JOIN.formatted("INNER"))));
    settings.put("spark.driver.maxResultSize", "100");
    assertEquals(0, filters(shop.run(settings, JOIN.formatted("INNER"))));
  }
}
