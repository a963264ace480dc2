package io.glutengo.join;

import static io.glutengo.testing.PlanNodes.all;
import static io.glutengo.testing.PlanNodes.only;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinPlanningTest {
  private final TestSession session = new TestSession();

  @BeforeEach
  void createTables() {
    session.setUp("CREATE TABLE big USING parquet AS SELECT id, id % 50 k FROM range(0,4000,1,4)");
    session.setUp("CREATE TABLE small USING parquet AS SELECT id, id k FROM range(0, 200, 1, 1)");
    set("spark.sql.autoBroadcastJoinThreshold", "-1");
  }

  @AfterEach
  void close() {
    session.close();
  }

  private void set(String key, String value) {
    session.spark().conf().set(key, value);
  }

  private SparkPlan run(String query, String... allowed) {
    return SparkComparison.of(session.sql(query)).allow(allowed).check(List.of(Variant.DEFAULT));
  }

  private boolean buildsLeft(String query) {
    return only(run(query), ShuffledHashJoinExecTransformer.class).buildsLeft();
  }

  @ParameterizedTest
  @ValueSource(strings = {"SEMI", "LEFT"})
  void buildsTheSideThatTurnsOutSmaller(String type) {
    String join = "SELECT * FROM (SELECT * FROM big WHERE %s) a %s JOIN small b ON a.k = b.k";
    assertTrue(buildsLeft(join.formatted("id % 1000 = 1", type)));
    assertFalse(buildsLeft(join.formatted("id % 1000 > 1", type)));
  }

  @Test
  void buildsTheSideThatAHintNames() {
    assertTrue(buildsLeft("SELECT /*+ SHUFFLE_HASH(big) */ * FROM big JOIN small USING (k)"));
  }

  @Test
  void keepsSortMergeJoinsWhenAsked() {
    set(Settings.FORCE_SHUFFLED_HASH_JOIN.key(), "false");
    only(run("SELECT * FROM big JOIN small USING (k)"), SortMergeJoinExecTransformer.class);
  }

  @Test
  void neverLeavesSparkAHashJoinThatCannotSpill() {
    set(Settings.SHUFFLED_HASH_JOIN.key(), "false");
    only(run("SELECT * FROM big JOIN small USING (k)"), SortMergeJoinExecTransformer.class);
  }

  @Test
  void switchesToABroadcastOnceASideIsKnownToBeSmall() {
    set("spark.sql.adaptive.autoBroadcastJoinThreshold", "10k");
    only(run("SELECT * FROM big JOIN small USING (k)"), BroadcastHashJoinExecTransformer.class);
  }

  @Test
  void splitsSkewedPartitions() {
    set("spark.sql.adaptive.skewJoin.skewedPartitionThresholdInBytes", "1");
    set("spark.sql.adaptive.skewJoin.skewedPartitionFactor", "1.5");
    set("spark.sql.adaptive.advisoryPartitionSizeInBytes", "1");
    SparkPlan plan = run("SELECT * FROM big LEFT JOIN small ON IF(big.k < 45, 7, big.k) = small.k");
    assertTrue(only(plan, ShuffledHashJoinExecTransformer.class).nodeName().contains("skew"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void reusesEqualExchanges(String adaptive) {
    set("spark.sql.adaptive.enabled", adaptive);
    SparkPlan broadcasts =
        run(
            "SELECT /*+ BROADCAST(a, b) */ * FROM big"
                + " JOIN small a ON big.k = a.k JOIN small b ON big.id = b.k");
    only(broadcasts, ColumnarBroadcastExchangeExec.class);
    SparkPlan shuffles =
        run("WITH s AS (SELECT k, avg(id) FROM big GROUP BY k) FROM s JOIN s t USING (k) SELECT *");
    assertEquals(1, all(shuffles, ReusedExchangeExec.class).size());
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void sparksJoinReadsANativeBroadcast(String adaptive) {
    set("spark.sql.adaptive.enabled", adaptive);
    // The join feeds input_file_name(), which keeps it on Spark. Its broadcast is another stage.
    session.spark().range(20).toDF("k").createOrReplaceTempView("keys");
    SparkPlan plan =
        run(
            "SELECT /*+ BROADCAST(keys) */ *, input_file_name() FROM big JOIN keys USING (k)",
            "input_file_name");
    only(plan, ColumnarBroadcastExchangeExec.class);
  }

  @Test
  void failsABroadcastThatTimesOut() {
    session.spark().udf().register("slow", SLOW, DataTypes.LongType);
    Map<String, String> settings =
        Map.of("spark.sql.adaptive.enabled", "false", "spark.sql.broadcastTimeout", "1");
    String query =
        "SELECT /*+ BROADCAST(s) */ * FROM big JOIN (SELECT slow(k) k FROM small) s USING (k)";
    Exception failure =
        assertThrows(
            Exception.class,
            () -> TestSession.with(session.spark(), settings, () -> session.sql(query).count()));
    assertTrue(ExceptionUtils.getMessage(failure).contains("broadcastTimeout"), failure::toString);
  }

  private static final UDF1<Long, Long> SLOW =
      value -> {
        Thread.sleep(60_000);
        return value;
      };
}
