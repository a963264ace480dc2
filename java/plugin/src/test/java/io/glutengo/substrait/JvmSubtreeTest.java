package io.glutengo.substrait;

import static org.apache.spark.sql.functions.col;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.plan.Projection;
import io.glutengo.plan.Scala;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.catalyst.expressions.ArrayForAll;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.LambdaFunction;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.NamedLambdaVariable;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class JvmSubtreeTest {
  private static TestSession session;

  @BeforeAll
  static void createTable() {
    session = new TestSession();
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id, string(id) s, array(string(id)) a,"
            + " IF(id = 1, NULL, named_struct('n', id, 'more', struct(array(id) AS ids, 0 AS z))) r"
            + " FROM range(4)");
  }

  @AfterAll
  static void close() {
    session.close();
  }

  /** Returns each JVM expression as its class, and those of the arguments that it is sent. */
  private static List<String> onJvm(String sql) {
    Expression value =
        session
            .sql("SELECT " + sql + " FROM t")
            .queryExecution()
            .optimizedPlan()
            .expressions()
            .head();
    return ExpressionTranslator.jvmExpressions(value).stream()
        .map(
            call ->
                name(call)
                    + new JvmSubtree(call).arguments().stream().map(JvmSubtreeTest::name).toList())
        .toList();
  }

  private static String name(Expression node) {
    return Catalyst.isColumn(node) ? "column" : node.getClass().getSimpleName();
  }

  @Test
  void theEngineComputesWhatSparkAlwaysWould() {
    assertEquals(List.of("Invoke[Concat]"), onJvm("xpath_string(concat(s, '>'), 'a')"));
  }

  @Test
  void aLambdaMayHoldAJvmExpression() {
    assertEquals(
        List.of("Invoke[Concat]"), onJvm("transform(a, x -> xpath_string(concat(x, s), 'a'))"));
  }

  @Test
  void aLambdaThatSparkMustRunStaysWhole() {
    assertEquals(
        List.of("ArrayTransform[Reverse, column]"),
        onJvm("transform(reverse(a), x -> IF(x = concat(s, '!'), raise_error(x), x))"));
    assertEquals(
        List.of("ArrayTransform[Reverse, column]"),
        onJvm("transform(reverse(a), x -> to_xml(struct(x, r)))"));
  }

  @Test
  void lambdasNestDeeply() {
    Expression array =
        Projection.attributeFor(
            new Literal(null, DataTypes.createArrayType(DataTypes.IntegerType)));
    Expression test = Literal.TrueLiteral();
    for (int depth = 0; depth < 50; depth++) {
      var variable =
          new NamedLambdaVariable(
              "x",
              DataTypes.IntegerType,
              true,
              NamedExpression.newExprId(),
              new AtomicReference<>());
      test =
          new ArrayForAll(
              array, new LambdaFunction(test, Scala.<NamedExpression>seqOf(variable), false));
    }
    assertEquals(List.of(), ExpressionTranslator.jvmExpressions(test));
  }

  @Test
  void changedFieldsNeedNoJvmExpression() {
    SparkComparison.of(
            session
                .sql("SELECT * FROM t")
                .select(
                    col("r").withField("more.s", col("a")).dropFields(Scala.seqOf("n", "more.z"))))
        .check();
  }
}
