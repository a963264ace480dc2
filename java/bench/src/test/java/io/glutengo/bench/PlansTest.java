package io.glutengo.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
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

  private static List<Integer> sortColumns(SparkSession spark, String sql) {
    return Plans.sortColumns(spark.sql(sql).queryExecution().analyzed());
  }
}
