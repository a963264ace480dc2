package io.glutengo.window;

import static io.glutengo.testing.PlanNodes.all;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.Settings;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WindowPlanningTest {
  private static final int ROWS = 2000;
  private static final String TOP_THREE =
      "SELECT * FROM (SELECT *, rank() OVER (PARTITION BY g ORDER BY v DESC) r FROM t) WHERE r < 4";

  private final TestSession session = new TestSession();

  @BeforeEach
  void createTable() {
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id, id % 5 g, hash(id) v FROM range(" + ROWS + ")");
  }

  @AfterEach
  void close() {
    session.close();
  }

  @Test
  void fewRowsAreSortedForAGroupLimit() {
    SparkPlan plan = SparkComparison.of(session.sql(TOP_THREE)).check();
    var pruners = all(plan, WindowGroupPruneExecTransformer.class);
    assertTrue(!pruners.isEmpty(), plan::toString);
    for (var pruner : pruners) {
      assertTrue(pruner.longMetric("numOutputRows").value() < ROWS / 4, plan::toString);
    }
  }

  @Test
  void theSwitchKeepsWindowsAndGroupLimitsOnSpark() {
    session.spark().conf().set(Settings.WINDOW.key(), "false");
    SparkComparison.of(session.sql(TOP_THREE)).allow(Settings.WINDOW.key() + " is false").check();
  }
}
