package io.glutengo.join;

import static io.glutengo.testing.PlanNodes.only;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.Settings;
import io.glutengo.report.NativeCoverage;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Dynamic partition pruning reads the files that match, and runs the join's broadcast once. */
class PartitionPruningTest {
  private static final String DAYS = "SELECT day FROM days WHERE kind = 1";

  private final TestSession session = new TestSession();

  @BeforeEach
  void createTables() {
    session.setUp(
        "CREATE TABLE sales USING parquet PARTITIONED BY (day)"
            + " AS SELECT id, CAST(id % 6 AS INT) day FROM range(0, 60, 1, 1)");
    session.setUp(
        "CREATE TABLE days USING parquet"
            + " AS SELECT CAST(id AS INT) day, id % 3 kind FROM range(0, 6, 1, 1)");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void prunesByAFilteredTable(String adaptive) {
    assertPrunes(comparison(DAYS), Map.of("spark.sql.adaptive.enabled", adaptive));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void prunesByASideWithStagesOfItsOwn(String adaptive) {
    assertPrunes(
        comparison(DAYS + " GROUP BY day"), Map.of("spark.sql.adaptive.enabled", adaptive));
  }

  @ParameterizedTest
  @ValueSource(strings = {"true", "false"})
  void prunesSparksOwnScan(String adaptive) {
    assertPrunes(
        comparison(DAYS).allow("Scan", "filter is false"),
        Map.ofEntries(
            Map.entry("spark.sql.adaptive.enabled", adaptive),
            Map.entry(Settings.FILE_SCAN.key(), "false"),
            Map.entry(Settings.FILTER.key(), "false")));
  }

  private SparkComparison comparison(String days) {
    return SparkComparison.of(
        session.sql(
            "SELECT /*+ BROADCAST(d) */ id FROM sales JOIN (%s) d USING (day)".formatted(days)));
  }

  private static void assertPrunes(SparkComparison query, Map<String, String> settings) {
    SparkPlan plan = query.check(List.of(new Variant(settings.toString(), settings)));
    only(plan, ColumnarBroadcastExchangeExec.class);
    List<Long> filesOfSales =
        NativeCoverage.nodes(plan).stream()
            .filter(node -> node.metrics().contains("numFiles") && node.schema().size() == 2)
            .filter(node -> node.schema().fieldNames()[0].equals("id"))
            .map(scan -> scan.longMetric("numFiles").value())
            .toList();
    assertEquals(List.of(2L), filesOfSales, plan::toString);
  }
}
