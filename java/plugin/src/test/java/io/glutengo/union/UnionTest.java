package io.glutengo.union;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.testing.PlanNodes;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.junit.jupiter.api.Test;

class UnionTest {

  @Test
  void runsItsChildrenInThePipelineAboveIt() {
    try (var session = new TestSession()) {
      session.spark().conf().set("spark.sql.adaptive.enabled", "false");
      String sql =
          "SELECT id + 1 FROM (SELECT * FROM range(0, 9, 1, 2) UNION ALL SELECT * FROM range(0, 9,"
              + " 1, 3)) SORT BY 1";
      var rows = session.sql(sql).queryExecution().toRdd();
      assertEquals(5, rows.getNumPartitions());
      String lineage = rows.toDebugString();
      assertEquals(1, lineage.lines().filter(line -> line.contains("FragmentRDD[")).count());
      assertFalse(lineage.contains("Shuffle"), lineage);
    }
  }

  @Test
  void letsSparkCoalesceEachChildsShuffle() {
    try (var session = new TestSession()) {
      session.spark().conf().set("spark.sql.adaptive.coalescePartitions.enabled", "true");
      String sql =
          "SELECT id % 5, count(*) FROM range(99) GROUP BY 1 UNION ALL SELECT id, id FROM range(4)"
              + " UNION ALL SELECT id % 7, sum(id) FROM range(99) GROUP BY 1";
      SparkPlan plan = SparkComparison.of(session.sql(sql)).check();
      List<AQEShuffleReadExec> reads = PlanNodes.all(plan, AQEShuffleReadExec.class);
      assertEquals(2, reads.size());
      assertTrue(reads.stream().allMatch(AQEShuffleReadExec::isCoalescedRead));
    }
  }
}
