package io.glutengo.rewrite;

import io.glutengo.Setting;
import io.glutengo.Settings;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.SparkPlan;

/** Small tables with null and repeated keys, which the rewrites are told to take for large ones. */
final class Shop implements AutoCloseable {
  final TestSession session = new TestSession();

  Shop() {
    table(
        "sales",
        4000,
        "id, %s customer, int(%s) item, int(%s) day, int(%s) units, decimal(%s) price, id * id big"
            .formatted(key(1, 400), key(2, 40), key(3, 20), key(4, 9), key(5, 500)));
    table(
        "returns",
        1000,
        "%s sale, int(%s) item, int(%s) units".formatted(key(6, 4000), key(7, 40), key(8, 3)));
    table(
        "customers",
        400,
        "id, int(%s) region, concat('c', id % 97) name".replace("%s", key(9, 10)));
    table("items", 44, "int(id % 40) id, int(id % 7) brand, IF(id < 9, 'x', string(id)) code");
    table("days", 20, "int(id) id, int(id div 5) week");
    table("regions", 10, "int(id) id, concat('r', id) name");
    set(Settings.STATISTICS_SCALE.key(), "100000");
    // Spark broadcasts nothing, and broadcasts are not turned off.
    set("spark.sql.autoBroadcastJoinThreshold", "1");
    // The items fit a broadcast, but by too little to go without being measured.
    set("spark.driver.maxResultSize", "8k");
  }

  private static String key(int seed, int values) {
    return "IF(pmod(hash(id, -%1$d), 30) = 0, NULL, pmod(hash(id, %1$d), %2$d))"
        .formatted(seed, values);
  }

  private void table(String name, int rows, String columns) {
    session.setUp(
        "CREATE TABLE %s USING parquet AS SELECT %s FROM range(0, %d, 1, 2)"
            .formatted(name, columns, rows));
  }

  void set(String key, String value) {
    session.spark().sessionState().conf().setConfString(key, value);
  }

  /** Checks that a query is native and gives Spark's answer, and returns the plan that ran. */
  SparkPlan run(String query, String... tolerated) {
    return run(Map.of(), query, tolerated);
  }

  SparkPlan run(Map<String, String> settings, String query, String... tolerated) {
    return SparkComparison.of(session.sql(query))
        .tolerate(tolerated)
        .check(List.of(new Variant(settings.toString(), settings)));
  }

  LogicalPlan optimized(Map<String, String> settings, String query) {
    return TestSession.with(
        session.spark(), settings, () -> session.sql(query).queryExecution().optimizedPlan());
  }

  static Map<String, String> without(Setting<Boolean> rewrite) {
    return Map.of(rewrite.key(), "false");
  }

  /** Returns the settings of a thousand executors, on which the sales come to 100 TB. */
  static Map<String, String> largeCluster() {
    return Map.of(
        "spark.executor.instances", "1000",
        "spark.executor.cores", "8",
        "spark.gluten.go.statisticsScale", "500000000");
  }

  @Override
  public void close() {
    session.close();
  }
}
