package io.glutengo.plan;

import static io.glutengo.testing.PlanNodes.all;
import static io.glutengo.testing.PlanNodes.only;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Setting;
import io.glutengo.Settings;
import io.glutengo.project.FilterExecTransformer;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FallbackTest {
  private static final List<Setting<Boolean>> SWITCHES =
      List.of(
          Settings.FILE_SCAN,
          Settings.FILTER,
          Settings.PROJECT,
          Settings.HASH_AGGREGATE,
          Settings.SORT,
          Settings.SHUFFLE,
          Settings.BROADCAST_JOIN);
  private static final String EVERY_OPERATOR =
      """
      SELECT /*+ BROADCAST(b) */ a.k, max(b.s), avg(c.d + 1), count(DISTINCT a.id)
      FROM t a JOIN t b ON a.id = b.k LEFT JOIN t c ON a.k = c.id
      WHERE a.d > (SELECT min(d) FROM t) GROUP BY a.k ORDER BY a.k
      """;

  private final TestSession session = new TestSession();

  @BeforeEach
  void createTable() {
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id, nullif(id % 9, 0) k, concat('s', id) s,"
            + " CAST(id / 3 AS DECIMAL(8, 2)) d FROM range(0, 60, 1, 2)");
    session.spark().conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void eachSwitchKeepsItsOperatorOnSparkAndSaysSo() {
    for (Setting<Boolean> operator : SWITCHES) {
      SparkComparison.of(session.sql(EVERY_OPERATOR))
          .allow(operator.key())
          .check(List.of(new Variant(operator.key(), Map.of(operator.key(), "false"))));
    }
  }

  @Test
  void anyMixOfEnginesGivesSparksAnswer() {
    var random = new Random(1);
    var comparison = SparkComparison.of(session.sql(EVERY_OPERATOR)).allowAnyPlan();
    for (int i = 0; i < 8; i++) {
      var settings = new TreeMap<String, String>();
      settings.put("spark.sql.adaptive.enabled", String.valueOf(i % 2 == 0));
      SWITCHES.forEach(s -> settings.put(s.key(), String.valueOf(random.nextBoolean())));
      comparison.check(List.of(new Variant(settings.toString(), settings)));
    }
  }

  @Test
  void aSessionCanTurnThePluginOff() {
    session.spark().conf().set(Settings.ENABLED.key(), "false");
    var query = session.sql(EVERY_OPERATOR);
    query.collectAsList();
    assertEquals(List.of(), all(query.queryExecution().executedPlan(), NativeNode.class));
  }

  @Test
  void aBadValueNamesItsSetting() {
    session.spark().conf().set(Settings.FILTER.key(), "maybe");
    var failure =
        assertThrows(
            IllegalArgumentException.class,
            () -> session.sql("SELECT * FROM t WHERE k = 1").collectAsList());
    assertTrue(failure.getMessage().contains(Settings.FILTER.key()), failure::getMessage);
  }

  @Test
  void theFileNameIsThatOfEachRow() {
    SparkComparison.of(session.sql("SELECT id, input_file_name() FROM t WHERE k > 2"))
        .allow("input_file_name")
        .check();
  }

  @Test
  void aNodeCountsItsRows() {
    SparkPlan plan = SparkComparison.of(session.sql("SELECT * FROM t WHERE id % 4 = 1")).check();
    assertEquals(15, only(plan, FilterExecTransformer.class).longMetric("numOutputRows").value());
  }

  @Test
  void writesCachesAndLambdasTakeNativeRows() {
    String sums = "SELECT k, sum(id) total FROM t GROUP BY k";
    session.sql("CREATE TABLE sums USING parquet PARTITIONED BY (k) AS " + sums);
    assertEquals(9, session.sql(sums + " INTERSECT SELECT k, total FROM sums").count());
    assertEquals(1770, session.sql(sums).javaRDD().map(row -> row.getLong(1)).reduce(Long::sum));
    SparkComparison.of(session.sql(sums).cache().where("total > 190").selectExpr("total + k"))
        .check();
  }
}
