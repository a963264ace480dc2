package io.glutengo.fallback;

import static io.glutengo.testing.PlanNodes.all;
import static io.glutengo.testing.PlanNodes.only;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.Settings;
import io.glutengo.plan.NativeExec;
import io.glutengo.plan.NativeNode;
import io.glutengo.shuffle.ColumnarExchange;
import io.glutengo.sort.SortExecTransformer;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.joins.ShuffledHashJoinExec;
import org.apache.spark.sql.execution.joins.SortMergeJoinExec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class StageFallbackTest {
  private static final String ROWS = "Scan ExistingRDD";
  private static final String COST = Settings.FALLBACK_ON_COST.key();
  private static final String STAGE = Settings.STAGE_FALLBACK_THRESHOLD.key();
  private static final String QUERY = Settings.QUERY_FALLBACK_THRESHOLD.key();
  private static final String AQE = "spark.sql.adaptive.enabled";
  private static final String JOIN = "SELECT a.id, b.s FROM t a FULL JOIN r b ON a.id = b.k";

  private static TestSession session;

  @BeforeAll
  static void createTables() {
    session = new TestSession();
    var rows = session.spark().range(0, 60, 1, 2).selectExpr("id", "id % 9 k", "string(id) s");
    session.table("t", rows).localCheckpoint().createOrReplaceTempView("r");
    session.spark().conf().set(COST, "true");
    session.spark().conf().set("spark.sql.autoBroadcastJoinThreshold", "-1");
  }

  @AfterAll
  static void close() {
    session.close();
  }

  private static SparkPlan check(String sql, Map<String, String> settings, String... onSpark) {
    return SparkComparison.of(session.sql(sql))
        .allow(onSpark)
        .check(List.of(new Variant(settings.toString(), settings)));
  }

  @Test
  void cheapWorkBetweenRowsStaysOnSpark() {
    String sql = "SELECT id + 1, s FROM r WHERE k > 2";
    assertEquals(List.of(), all(check(sql, Map.of(), ROWS, COST), NativeNode.class));
    check(sql, Map.of(COST, "false"), ROWS);
  }

  @Test
  void heavyWorkAndNativeSourcesPayForTheirConversions() {
    check("SELECT * FROM r SORT BY s", Map.of(), ROWS);
    check("SELECT id + 1, id + 2, id + 3, id + 4, id + 5, id + 6, id + 7 FROM t", Map.of());
  }

  @Test
  void sparkDropsRowsAndColumnsBeforeTheyAreConverted() {
    SparkPlan plan = check("SELECT id FROM r WHERE k > 2 SORT BY id", Map.of(), ROWS, COST);
    assertEquals(1, only(plan, SortExecTransformer.class).children().head().output().size());
  }

  @Test
  void theExchangeOfAStageThatLosesIsStillColumnar() {
    for (String adaptive : List.of("true", "false")) {
      SparkPlan plan = check("SELECT sum(id) FROM r", Map.of(AQE, adaptive), ROWS, COST);
      only(plan, ColumnarExchange.class);
      assertEquals(1, all(plan, NativeExec.class).size(), plan::toString);
    }
  }

  @Test
  void theStageThresholdCountsSparksLeaves() {
    SparkPlan plan = check(JOIN, Map.of(STAGE, "1"), ROWS, STAGE);
    only(plan, ColumnarExchange.class);
    check(JOIN, Map.of(STAGE, "2", COST, "false"), ROWS);
  }

  @Test
  void theQueryThresholdHoldsWithoutAqe() {
    check(JOIN, Map.of(QUERY, "1", COST, "false"), ROWS);
    check(JOIN, Map.of(QUERY, "2", COST, "false", AQE, "false"), ROWS);
    requireSparksOwnPlan(check(JOIN, Map.of(QUERY, "1", AQE, "false"), ROWS, QUERY));
  }

  @Test
  void aJoinThatFallsBackCanStillSpill() {
    requireSparksOwnPlan(check(JOIN, Map.of(STAGE, "0"), ROWS, STAGE));
  }

  private static void requireSparksOwnPlan(SparkPlan plan) {
    only(plan, SortMergeJoinExec.class);
    assertEquals(List.of(), all(plan, ShuffledHashJoinExec.class));
    assertEquals(List.of(), all(plan, NativeNode.class));
  }
}
