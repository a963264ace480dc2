package io.glutengo;

import static io.glutengo.testing.PlanNodes.all;
import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.session_window;
import static org.apache.spark.sql.functions.window;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.plan.NativeExec;
import io.glutengo.plan.Scala;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeoutException;
import java.util.function.UnaryOperator;
import org.apache.spark.api.java.function.FilterFunction;
import org.apache.spark.api.java.function.MapFunction;
import org.apache.spark.api.java.function.MapGroupsFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.streaming.StreamingQuery;
import org.apache.spark.sql.streaming.StreamingQueryException;
import org.apache.spark.sql.streaming.Trigger;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The parts of Spark that have no native counterpart, next to native operators. */
class OtherApisTest {
  private static TestSession session;
  private static Dataset<Row> table;
  private static int streams;

  @BeforeAll
  static void createTable() {
    session = new TestSession();
    session.spark().conf().set("spark.sql.shuffle.partitions", "2");
    var rows = session.spark().range(0, 200, 1, 2);
    table =
        session.table(
            "t", rows.selectExpr("id", "id % 7 k", "string(id) s", "timestamp_seconds(id) time"));
  }

  @AfterAll
  static void close() {
    session.close();
  }

  /** Returns a stream's sorted rows, and then the rows that each of its batches reports to read. */
  private static List<String> stream(UnaryOperator<Dataset<Row>> query, String mode) {
    String name = "stream" + streams++;
    Dataset<Row> files =
        session
            .spark()
            .readStream()
            .schema(table.schema())
            .option("maxFilesPerTrigger", 1)
            .parquet(session.directory().resolve("warehouse/t").toString());
    try {
      StreamingQuery running =
          query
              .apply(files)
              .writeStream()
              .format("memory")
              .queryName(name)
              .outputMode(mode)
              .option("checkpointLocation", session.directory().resolve(name).toString())
              .trigger(Trigger.AvailableNow())
              .start();
      running.awaitTermination();
      var seen = new ArrayList<String>();
      session.spark().table(name).collectAsList().stream()
          .map(Row::toString)
          .sorted()
          .forEach(seen::add);
      Arrays.stream(running.recentProgress()).forEach(p -> seen.add("read " + p.numInputRows()));
      if (Settings.ENABLED.get(session.spark().sessionState().conf())) {
        String plan = lastPlan(running);
        assertTrue(plan.contains("Transformer") || plan.contains("ColumnarExchange"), plan);
      }
      return seen;
    } catch (StreamingQueryException | TimeoutException e) {
      throw new AssertionError(e);
    }
  }

  /** The class that has the plan differs between Spark lines, and the interface only prints it. */
  private static String lastPlan(StreamingQuery query) {
    var text = new ByteArrayOutputStream();
    scala.Console.withOut(
        text,
        () -> {
          query.explain();
          return null;
        });
    return text.toString(StandardCharsets.UTF_8);
  }

  private static void compareStreams(UnaryOperator<Dataset<Row>> query, String mode) {
    Map<String, String> off = Map.of(Settings.ENABLED.key(), "false");
    assertEquals(
        TestSession.with(session.spark(), off, () -> stream(query, mode)), stream(query, mode));
  }

  @Test
  void aStatelessStream() {
    compareStreams(
        rows ->
            rows.where("k > 2").join(table.select("id", "time"), "id").selectExpr("id + k", "s"),
        "append");
  }

  @Test
  void aStreamOfAggregates() {
    compareStreams(rows -> rows.groupBy("k").agg(Map.of("id", "avg", "s", "max")), "update");
  }

  @Test
  @Tag("full")
  void streamsWithWatermarks() {
    compareStreams(
        rows ->
            rows.withWatermark("time", "5 seconds")
                .groupBy(window(col("time"), "30 seconds"))
                .count(),
        "append");
    compareStreams(
        rows ->
            rows.withWatermark("time", "5 seconds")
                .groupBy(session_window(col("time"), "3 seconds"), col("k"))
                .count(),
        "append");
    compareStreams(rows -> rows.select("k").dropDuplicates(), "append");
    compareStreams(rows -> rows.select("id").join(rows.selectExpr("k id", "s"), "id"), "append");
  }

  private static void compareMixed(Dataset<?> query) {
    SparkPlan plan = SparkComparison.of(query).allowAnyPlan().check();
    assertFalse(all(plan, NativeExec.class).isEmpty());
  }

  @Test
  void aScriptIsFedFromItsOwnThread() {
    String script = "SELECT TRANSFORM(id + 1, s) USING '%s' AS (a, b) FROM t WHERE k > 1";
    compareMixed(session.sql("SELECT max(a), count(b) FROM (" + script.formatted("cat") + ")"));
    // The task ends while that thread may still be pulling.
    compareMixed(session.sql(script.formatted("cat") + " LIMIT 1"));
  }

  @Test
  void datasetAndRddLambdas() {
    Dataset<Row> rows = table.where("k > 1").select("id", "s");
    compareMixed(
        rows.filter((FilterFunction<Row>) row -> row.getLong(0) % 2 == 0)
            .map((MapFunction<Row, String>) row -> row.getString(1) + "!", Encoders.STRING())
            .groupByKey((MapFunction<String, Integer>) String::length, Encoders.INT())
            .mapGroups(
                (MapGroupsFunction<Integer, String, String>)
                    (length, texts) -> length + " " + Scala.iterator(texts).size(),
                Encoders.STRING())
            .sort("value"));
    var lengths =
        rows.javaRDD().map(row -> RowFactory.create(row.getLong(0) % 3, row.getString(1)));
    compareMixed(session.spark().createDataFrame(lengths, rows.schema()).groupBy("id").count());
  }
}
