package io.glutengo;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Runs on every Spark line that the plugin builds for. */
@Tag("smoke")
class SmokeTest {
  private static final String QUERY =
      """
      SELECT /*+ %s(shops) */ town, count(*) AS n, sum(price) AS total
      FROM sales JOIN shops ON shop = shops.id
      WHERE price > 1
      GROUP BY town
      ORDER BY total DESC, town
      """;

  @Test
  void scansJoinsAggregatesAndSortsNatively() {
    try (var session = new TestSession()) {
      session.setUp(
          """
          CREATE TABLE sales USING parquet AS
          SELECT id % 23 AS shop, CAST(id % 97 / 4 AS DECIMAL(9, 2)) AS price FROM range(200)
          """);
      session.setUp(
          "CREATE TABLE shops USING parquet AS SELECT id, 'town ' || id % 7 AS town FROM"
              + " range(20)");
      for (String hint : List.of("BROADCAST", "SHUFFLE_HASH")) {
        String plan = SparkComparison.of(session.sql(QUERY.formatted(hint))).check().toString();
        for (String node : List.of("Scan", "HashJoinExec", "HashAggregateExec", "SortExec")) {
          assertTrue(plan.matches("(?s).*" + node + "\\w*Transformer.*"), plan);
        }
      }
      SparkComparison.of(session.sql(QUERY.formatted("BROADCAST") + "LIMIT 3")).check();
    }
  }

  /** Each Scala version has a hash set of its own. */
  @Test
  void setsHaveScalasOrder() {
    try (var session = new TestSession()) {
      session.setUp(
          "CREATE TABLE t USING parquet AS SELECT id, xxhash64(id % 70) n FROM range(0, 99, 1, 1)");
      for (String query :
          List.of(
              "SELECT collect_set(n), collect_set(-id), collect_set(string(n)) FROM t",
              "SELECT collect_set(n) OVER (ORDER BY id) FROM t")) {
        SparkComparison.of(session.sql(query)).check();
      }
    }
  }
}
