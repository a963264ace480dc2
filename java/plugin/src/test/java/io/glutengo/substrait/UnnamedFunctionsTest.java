package io.glutengo.substrait;

import io.glutengo.plan.Scala;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.AtLeastNNonNulls;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflowInTableInsert;
import org.apache.spark.sql.catalyst.expressions.EvalMode;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.ToPrettyString;
import org.apache.spark.sql.catalyst.expressions.objects.AssertNotNull;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import scala.Option;

/** Tests the expressions that DataFrames and inserts make, and that SQL has no name for. */
class UnnamedFunctionsTest {
  private static TestSession session;
  private static Dataset<Row> table;

  @BeforeAll
  static void createTable() {
    session = new TestSession();
    String rows =
        """
        SELECT *, struct(s, d, n, array(i, NULL), map(1, t)) r FROM VALUES
          (1, 'x', 1.5D, 0.00000001, TIMESTAMP '2020-01-02 03:04:05'),
          (300, '12', double('NaN'), NULL, NULL), (NULL, NULL, NULL, -2.5, NULL) AS v(i, s, d, n, t)
        """;
    table = session.table("t", session.sql(rows));
  }

  @AfterAll
  static void close() {
    session.close();
  }

  private static void define(String name, UnaryOperator<Expression> function) {
    session
        .spark()
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(name, children -> function.apply(children.head()), "built-in");
  }

  private static SparkComparison select(String columns) {
    return SparkComparison.of(table.selectExpr(columns.split("; ", -1)));
  }

  @Test
  void dropsAndFillsMissingValues() {
    SparkComparison.of(table.na().drop()).check();
    SparkComparison.of(table.na().drop(4).na().fill(7)).check();
  }

  @Test
  void countsPresentValuesOnlyAsFarAsNeeded() {
    define("either", x -> new AtLeastNNonNulls(1, x.children().toList()));
    select("either(coalesce(i, int(s)))").check();
    select("either(coalesce(d, double(tinyint(i))))").allow("Deferred rows").check();
  }

  @Test
  void printsAsShowDoes() {
    define("pretty", x -> new ToPrettyString(x, Option.empty()));
    select("pretty(i); pretty(s); pretty(d); pretty(n); pretty(t); pretty(r)").check();
  }

  @Test
  void reportsAnOverflowAsThatOfAnInsert() {
    define(
        "stored",
        x ->
            new CheckOverflowInTableInsert(
                new Cast(x, DataTypes.ByteType, Option.empty(), EvalMode.ANSI()), "c"));
    select("stored(n)").check();
    select("stored(i)").allow("Deferred rows").check();
    select("stored(i + 1)").allow("JVM expression").check();
  }

  @Test
  void refusesNulls() {
    define("required", x -> new AssertNotNull(x, Scala.<String>seqOf()));
    select("required(r)").check();
    select("required(s)").allow("Deferred rows").check();
  }
}
