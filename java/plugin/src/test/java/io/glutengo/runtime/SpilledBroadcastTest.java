package io.glutengo.runtime;

import static io.glutengo.testing.PlanNodes.only;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.join.BroadcastHashJoinExecTransformer;
import io.glutengo.memory.StorageBudget;
import io.glutengo.plan.Metric;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import org.apache.spark.SparkEnv;
import org.apache.spark.sql.execution.SparkPlan;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** With no storage memory left for a shared table, each task builds its own, and spills it. */
class SpilledBroadcastTest {
  private static final long STEP = 1 << 20;
  private static final List<Variant> SPILLING = List.of(Variant.FORCED_SPILL);

  private final TestSession session = new TestSession();
  private final StorageBudget storage = ExecutorState.forTask(SparkEnv.get()).storage;
  private long taken;

  @BeforeEach
  void takeStorageMemory() {
    session.setUp("CREATE TABLE l USING parquet AS SELECT id, id % 2 d FROM range(0, 99, 1, 1)");
    session.setUp(
        "CREATE TABLE r USING parquet AS SELECT id, 2 * id + 1 odd, repeat(id, 200) s"
            + " FROM range(0, 9000, 1, 1)");
    while (storage.reserve(STEP) > 0) {
      taken += STEP;
    }
  }

  @AfterEach
  void close() {
    storage.release(taken);
    session.close();
  }

  @Test
  void raisesAFailureOnlyOnARowThatItYields() {
    String query =
        "SELECT /*+ BROADCAST(r) */ q, s"
            + " FROM (SELECT id, 100 DIV d q FROM l) l JOIN r ON l.id = r.";
    SparkComparison.of(session.sql(query + "id")).check(SPILLING);
    SparkPlan plan =
        SparkComparison.of(session.sql(query + "odd"))
            .allow("Deferred rows")
            .inOrder()
            .check(SPILLING);
    SparkPlan join = only(plan, BroadcastHashJoinExecTransformer.class);
    assertTrue(join.longMetric(Metric.SPILL.key()).value() > 0);
  }

  @Test
  void keepsTheBroadcastRowsThatNothingMatches() {
    String query =
        "SELECT /*+ BROADCAST(r) */ l.id, r.id, length(s)"
            + " FROM l FULL JOIN r ON r.id BETWEEN 90 * l.id - 5 AND 90 * l.id - 3";
    SparkComparison.of(session.sql(query)).check(SPILLING);
  }
}
