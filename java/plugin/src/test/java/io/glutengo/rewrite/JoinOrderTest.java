package io.glutengo.rewrite;

import static io.glutengo.rewrite.Shop.without;
import static io.glutengo.testing.PlanNodes.all;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.plan.NativeExec;
import io.glutengo.scan.FileSourceScanExecTransformer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class JoinOrderTest {
  /** As written, it pairs each sale with a fortieth of the returns before it drops most. */
  private static final String QUERY =
      "SELECT %s count(*), sum(r.units) FROM %s s JOIN returns r ON s.item = r.item"
          + " %s JOIN (SELECT * FROM sales WHERE day = 3 AND units = 2) t ON t.id = s.id AND %s";

  private static final String PLAIN = QUERY.formatted("", "sales", "", "t.units <= s.units");

  private final Shop shop = new Shop();

  JoinOrderTest() {
    shop.set(Settings.STATISTICS_SCALE.key(), "1000");
    shop.set(Settings.EARLY_AGGREGATION.key(), "false");
  }

  @AfterAll
  void close() {
    shop.close();
  }

  private boolean isReordered(Map<String, String> settings, String query) {
    var off = new HashMap<>(settings);
    off.putAll(without(Settings.JOIN_ORDER));
    return !shop.optimized(settings, query).sameResult(shop.optimized(off, query));
  }

  private static long joinedRows(SparkPlan plan) {
    return all(plan, NativeExec.class).stream()
        .filter(node -> node.nodeName().contains("Join"))
        .mapToLong(join -> join.longMetric("numOutputRows").value())
        .sum();
  }

  @Test
  void joinsTheSelectiveTableFirst() {
    assertTrue(isReordered(Map.of(), PLAIN));
    assertTrue(isReordered(Shop.largeCluster(), PLAIN));
    var asWritten =
        Map.of(Settings.JOIN_ORDER.key(), "false", Settings.RUNTIME_FILTERS.key(), "false");
    assertTrue(joinedRows(shop.run(PLAIN)) * 10 < joinedRows(shop.run(asWritten, PLAIN)));
  }

  @Test
  void reordersWhatIsLeftOnceAStageProvesSmall() {
    // No footer tells that this filter keeps three rows.
    String query =
        "SELECT %s count(*), sum(r.units) FROM sales s JOIN returns r ON s.item = r.item"
            + " JOIN (SELECT day FROM sales WHERE coalesce(id, 0) < 3) t ON t.day = s.day";
    var settings = new HashMap<>(without(Settings.RUNTIME_FILTERS));
    settings.put(Settings.STATISTICS_SCALE.key(), "2000");
    settings.put("spark.driver.maxResultSize", "1g");
    assertFalse(isReordered(settings, query.formatted("")));
    long reordered = joinedRows(shop.run(settings, query.formatted("")));
    long hinted = joinedRows(shop.run(settings, query.formatted("/*+ SHUFFLE_HASH(r) */")));
    settings.putAll(without(Settings.JOIN_ORDER));
    long asWritten = joinedRows(shop.run(settings, query.formatted("")));
    assertTrue(reordered < asWritten * 0.6, reordered + " rows against " + asWritten);
    assertTrue(hinted >= asWritten, hinted + " rows against " + asWritten);
  }

  @Test
  void keepsHintsOuterJoinsAndWhatCanFailOrShowsOrder() {
    List<String> queries =
        List.of(
            QUERY.formatted("/*+ MERGE(r) */", "sales", "", "true"),
            QUERY.formatted("", "sales", "LEFT", "true"),
            QUERY.formatted("", "sales", "", "t.units div (s.units + 1) > 0"),
            QUERY.formatted(
                "", "(SELECT id, item, 10 div (day - 4) q FROM sales)", "", "q < t.units"),
            QUERY.formatted("", "(SELECT * FROM sales WHERE rand(1) < 0.9)", "", "true"),
            QUERY.formatted("", "sales", "", "double(t.units) = double(s.units)"));
    queries.forEach(query -> assertFalse(isReordered(Map.of(), query), query));
  }

  @Test
  void keepsPartitionPruning() {
    shop.session.setUp(
        "CREATE TABLE daily USING parquet PARTITIONED BY (day) AS SELECT /*+ COALESCE(1) */ * FROM"
            + " sales WHERE day < 8");
    String query =
        "SELECT count(*) FROM daily s JOIN returns r ON s.item = r.item JOIN days d ON s.day = d.id"
            + " WHERE d.week = 1";
    Map<String, String> broadcasts = Map.of("spark.sql.autoBroadcastJoinThreshold", "10m");
    assertTrue(isReordered(broadcasts, query));
    List<Long> files =
        all(shop.run(broadcasts, query), FileSourceScanExecTransformer.class).stream()
            .filter(scan -> scan.toString().contains(".daily"))
            .map(scan -> scan.longMetric("numFiles").value())
            .toList();
    assertEquals(List.of(3L), files);
  }
}
