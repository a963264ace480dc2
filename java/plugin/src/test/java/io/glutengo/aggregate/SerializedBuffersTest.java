package io.glutengo.aggregate;

import static io.glutengo.testing.PlanNodes.all;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.plan.Offloader;
import io.glutengo.plan.Scala;
import io.glutengo.scan.FileSourceScanExecTransformer;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.expressions.BloomFilterMightContain;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.execution.ApplyColumnarRulesAndInsertTransitions;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import scala.collection.Seq;

class SerializedBuffersTest {
  private final TestSession session = new TestSession();

  @BeforeEach
  void setUp() {
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id, nullif(id % 50, 0) n, concat('é', id % 97) s,"
            + " id % 10 k FROM range(0, 2000, 1, 2)");
    // Only Spark's optimizer has a use for these, so they have no names.
    register("bloom", a -> new BloomFilterAggregate(a.apply(0), a.apply(1), a.apply(2)));
    register("might_contain", a -> new BloomFilterMightContain(a.apply(0), a.apply(1)));
  }

  private void register(String name, Function<Seq<Expression>, Expression> builder) {
    session
        .spark()
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(name, builder::apply, "scala_udf");
  }

  @AfterEach
  void close() {
    session.close();
  }

  private SparkComparison compare(String query) {
    return SparkComparison.of(session.sql(query));
  }

  @Test
  void bloomFiltersHaveSparksBytes() {
    compare(
            "SELECT bloom(xxhash64(id), 2000L, 20000L), bloom(CAST(-n AS TINYINT), 9L, 1L),"
                + " bloom(s, 100L, 999L), bloom(n, 50L, 640L) FILTER (WHERE k = 3),"
                + " bloom(n, 5L, 64L) FILTER (WHERE k > 10) FROM t")
        .check();
  }

  @Test
  void bloomFiltersMakeSparksMistakes() {
    compare(
            "SELECT id, might_contain((SELECT bloom(id, 200L, 900L) FROM t WHERE k = 1), id),"
                + " might_contain((SELECT bloom(n, 9L, 64L) FROM t WHERE k = 1), n),"
                + " might_contain((SELECT bloom(n, 9L, 64L) FROM t WHERE k > 10), n) FROM t")
        .check();
  }

  @Test
  void theScanTestsARuntimeFilter() {
    var conf = session.spark().conf();
    conf.set("spark.sql.autoBroadcastJoinThreshold", "-1");
    conf.set("spark.sql.optimizer.runtime.bloomFilter.applicationSideScanSizeThreshold", "0");
    SparkPlan plan =
        compare("SELECT a.s, b.s FROM t a JOIN t b ON a.id = b.id WHERE b.k = 1").check();
    List<FileSourceScanExecTransformer> scans = all(plan, FileSourceScanExecTransformer.class);
    assertTrue(scans.size() >= 2, plan::toString);
    for (SparkPlan scan : scans) {
      assertTrue(scan.longMetric("numOutputRows").value() < 400, plan::toString);
    }
  }

  @Test
  void eachEngineMergesTheOthersCollections() {
    checkEachSideAlone(
        "SELECT collect_set(struct(s, n)), collect_set(binary(s)), bloom(s, 100L, 999L),"
            + " collect_set(array(CAST(-n AS DECIMAL(30, 1)), NULL)), collect_set(id * 7),"
            + " collect_list(map(s, struct(n, k / 3, CAST(n AS DECIMAL(30, 1))))) FROM t");
  }

  @Test
  void eachEngineMergesTheOthersSummaries() {
    checkEachSideAlone(
        "SELECT k, mode(s), mode(concat(s, s, s, s)), mode(n), mode(float(-n)), mode(n > 9),"
            + " mode(CAST(n / 8 AS DECIMAL(9, 3))), median(tinyint(-n)), median(id / 7),"
            + " median(CAST(-n AS DECIMAL(30, 1))), approx_percentile(id * id % 1009, 0.3, 20),"
            + " approx_count_distinct(s), approx_count_distinct(id, 0.2), regr_slope(id, n),"
            + " histogram_numeric(id, 3), percentile(id, 0.5, n), listagg(s),"
            + " listagg(s, '-') WITHIN GROUP (ORDER BY n DESC, CAST(id AS DECIMAL(30, 1)))"
            + " FROM t GROUP BY k");
  }

  private void checkEachSideAlone(String query) {
    session.spark().conf().set("spark.gluten.enabled", "false");
    session.spark().conf().set("spark.sql.adaptive.enabled", "false");
    session.spark().conf().set("spark.sql.codegen.wholeStage", "false");
    SparkPlan plan = session.sql(query).queryExecution().executedPlan();
    List<ObjectHashAggregateExec> aggregates = all(plan, ObjectHashAggregateExec.class);
    assertEquals(2, aggregates.size());
    for (ObjectHashAggregateExec aggregate : aggregates) {
      SparkPlan mixed =
          new ApplyColumnarRulesAndInsertTransitions(Scala.seqOf(), false)
              .apply(offloaded(plan, aggregate));
      assertEquals(1, all(mixed, HashAggregateExecTransformer.class).size());
      assertEquals(Set.of(plan.executeCollect()), Set.of(mixed.executeCollect()));
    }
  }

  private static SparkPlan offloaded(SparkPlan plan, ObjectHashAggregateExec aggregate) {
    return plan.equals(aggregate)
        ? HashAggregateExecTransformer.offload(aggregate)
        : Offloader.mapChildren(plan, child -> offloaded(child, aggregate));
  }
}
