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
}
