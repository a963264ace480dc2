package io.glutengo.plan;

import static io.glutengo.testing.PlanNodes.all;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.Settings;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** The ways to run a query other than {@code collect}. */
class ActionsTest {
  private static final String QUERY =
      "SELECT a.k, sum(b.id) total FROM t a JOIN t b ON a.id = b.k GROUP BY a.k ORDER BY a.k";

  private final TestSession session = new TestSession();

  @BeforeEach
  void createTable() {
    session.setUp("CREATE TABLE t USING parquet AS SELECT id, id % 7 k FROM range(0, 50, 1, 2)");
  }

  @AfterEach
  void close() {
    session.close();
  }

  private void check(Function<Dataset<Row>, Object> action) {
    Object expected = run(action, Map.of(Settings.ENABLED.key(), "false"));
    assertEquals(expected, run(action, Map.of()));
    assertEquals(expected, run(action, Map.of("spark.sql.adaptive.enabled", "false")));
  }

  private Object run(Function<Dataset<Row>, Object> action, Map<String, String> settings) {
    return TestSession.with(session.spark(), settings, () -> action.apply(session.sql(QUERY)));
  }

  @Test
  void onlyAResultThatIsKnownToBeSmallIsConvertedWithoutGeneratedCode() {
    SparkPlan few = SparkComparison.of(session.sql(QUERY + " LIMIT 5")).check();
    assertEquals(1, all(few, SmallColumnarToRowExec.class).size());
    assertEquals(List.of(), all(few, WholeStageCodegenExec.class));
    SparkPlan any = SparkComparison.of(session.sql("SELECT * FROM t")).check();
    assertEquals(List.of(), all(any, SmallColumnarToRowExec.class));
  }

  @Test
  void rowsComeOneByOneOrFromTheEnd() {
    check(
        query -> {
          var rows = new ArrayList<>(List.of((Row[]) query.tail(2)));
          query.toLocalIterator().forEachRemaining(rows::add);
          return rows;
        });
  }

  @Test
  void aCheckpointKeepsItsPartitioningAndOrder() {
    check(
        query -> {
          var saved = query.repartition(3, col("k")).sortWithinPartitions("k").localCheckpoint();
          return saved.hint("merge").join(saved, "k").orderBy("k").collectAsList();
        });
  }

  @Test
  void bucketsAreWrittenAndJoined() {
    check(
        query -> {
          query.write().mode("overwrite").bucketBy(2, "k").sortBy("k").saveAsTable("b");
          return session
              .sql("SELECT /*+ MERGE(b) */ * FROM b JOIN t USING (k) WHERE k IN (1, 4) ORDER BY id")
              .collectAsList();
        });
  }

  @Test
  void metricsAreObserved() {
    check(query -> observed(query.observe("seen", expr("sum(total)")).groupBy().count()));
  }

  @Test
  void metricsBelowALimitCountOnlyTheRowsTaken() {
    session.setUp("CREATE TABLE many USING parquet AS SELECT id FROM range(0, 9000, 1, 1)");
    Dataset<Row> rows = session.sql("FROM many SELECT id").observe("seen", expr("count(1)"));
    check(query -> observed(rows.where("id % 3 = 0").limit(5)));
    check(query -> observed(rows.selectExpr("id + 1 n").limit(5).groupBy().sum()));
  }

  @Test
  void metricsAreObservedBelowACache() {
    check(
        query -> {
          Dataset<Row> cached = query.observe("seen", expr("sum(total)")).cache();
          Object metrics = observed(cached.where("k > 1"));
          cached.unpersist(true);
          return metrics;
        });
  }

  @SuppressWarnings("GuardedBy") // The method takes the lock itself.
  private static Object observed(Dataset<Row> query) {
    query.collectAsList();
    return query.queryExecution().observedMetrics();
  }

  @Test
  void aStreamJoinsANativeQuery() {
    check(
        query -> {
          var rows =
              session.spark().readStream().table("t").join(query, "k").groupBy("total").count();
          try {
            rows.writeStream()
                .format("memory")
                .queryName("counts")
                .outputMode("complete")
                .trigger(Trigger.AvailableNow())
                .start()
                .awaitTermination();
          } catch (StreamingQueryException | TimeoutException e) {
            throw new AssertionError(e);
          }
          return session.sql("SELECT * FROM counts ORDER BY total").collectAsList();
        });
  }

  @Test
  void thePluginCanBeTurnedOffBetweenPlanningAndRunning() {
    check(
        query -> {
          query.queryExecution().executedPlan();
          return TestSession.with(
              session.spark(), Map.of(Settings.ENABLED.key(), "false"), query::collectAsList);
        });
  }
}
