package io.glutengo.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Map;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.Test;

class PlansTest {
  @Test
  void findsTheColumnsThatAQueryOrdersBy() {
    SparkSession spark =
        SparkSession.builder().master("local[1]").config("spark.ui.enabled", false).getOrCreate();
    try {
      spark.sql("CREATE TEMP VIEW t AS SELECT id a, id b, id c FROM range(3)");
      assertEquals(List.of(), sortColumns(spark, "SELECT a, b FROM t"));
      assertEquals(
          List.of(1),
          sortColumns(spark, "SELECT a, sum(b) s FROM t GROUP BY a ORDER BY s LIMIT 2"));
      assertEquals(List.of(2, 0), sortColumns(spark, "WITH u AS (TABLE t) TABLE u ORDER BY c, a"));
      assertEquals(List.of(0, 1), sortColumns(spark, "SELECT a, b FROM t ORDER BY c"));
    } finally {
      spark.stop();
    }
  }

  @Test
  void showsHiddenSortKeysAndRowsPastTheLimit() throws Exception {
    Map<String, String> settings = Map.of("spark.master", "local[1]", "spark.ui.enabled", "false");
    Job job = new Job(Engine.SPARK, settings, Map.of(), List.of(), List.of(), 1, null, null);
    String sql =
        "WITH t AS (SELECT id a, id * 2 b FROM range(2)) SELECT a FROM t ORDER BY -b, a LIMIT 1";
    try (SparkSqlSession session = new SparkSqlSession(job)) {
      Answer ties = session.execute(new Query("q", sql).showingTies()).answer();
      assertEquals(List.of(1, 2), ties.sortColumns());
      assertEquals(List.of(List.of("1", "-2", "1"), List.of("0", "0", "0")), ties.rows());
    }
  }

  private static List<Integer> sortColumns(SparkSession spark, String sql) {
    return Plans.sortColumns(spark.sql(sql).queryExecution().analyzed());
  }
}
