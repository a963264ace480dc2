package io.glutengo;

import io.glutengo.plan.Scala;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.analysis.UnresolvedAlias;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Project;
import org.apache.spark.sql.catalyst.util.CharVarcharUtils;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import scala.Option;

/** What neither a SQL file nor a list of calls can ask of the string functions. */
class TextFunctionsTest {
  @Tag("full")
  @Test
  void everyCharacterOfTwoPlanesHasSparksCaseAndCategory() {
    List<String> characters =
        IntStream.range(0, 0x20000)
            .filter(code -> Character.getType(code) != Character.SURROGATE)
            .mapToObj(Character::toString)
            .toList();
    try (var session = new TestSession()) {
      Dataset<Row> table =
          session.table("characters", session.spark().createDataset(characters, Encoders.STRING()));
      for (boolean icu : List.of(true, false)) {
        session.spark().conf().set("spark.sql.icu.caseMappings.enabled", icu);
        Dataset<Row> query =
            table.selectExpr(
                "upper(value)",
                "lower(value)",
                "initcap(concat(value, value))",
                "mask(value)",
                "regexp_replace(value, r'[\\p{Lu}\\p{M}\\p{IsHan}\\p{P}]', '')");
        SparkComparison.of(query)
            .allow("Deferred rows")
            .againstGeneratedCode()
            .check(List.of(Variant.DEFAULT));
      }
    }
  }

  /** Spark adds these checks only to a write, whose rows a test could not compare. */
  @Test
  void lengthChecksPadTrimAndFail() {
    List<String> strings =
        List.of("", "é", "fourteen bytes", "日本語 and spaces      ", " ".repeat(20));
    try (var session = new TestSession()) {
      LogicalPlan table =
          session
              .table("strings", session.spark().createDataset(strings, Encoders.STRING()))
              .queryExecution()
              .analyzed();
      for (String type : List.of("CHAR(14)", "VARCHAR(14)", "CHAR(13)", "VARCHAR(13)")) {
        Expression checked =
            CharVarcharUtils.stringLengthCheck(table.output().head(), DataType.fromDDL(type));
        List<NamedExpression> outputs = List.of(new UnresolvedAlias(checked, Option.empty()));
        SparkComparison.of(session.spark(), new Project(Scala.seq(outputs), table)).check();
      }
    }
  }
}
