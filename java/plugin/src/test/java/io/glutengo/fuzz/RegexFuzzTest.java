package io.glutengo.fuzz;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.report.NativeCoverage;
import io.glutengo.testing.Dice;
import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.Test;

/** Compares random regular expressions with Spark. Each seed adds {@link #PATTERNS}. */
class RegexFuzzTest {
  private static final int PATTERNS = 150;
  private static final int TEXTS = 12;
  private static final List<String> CALLS =
      List.of(
          "if(rlike(text, pattern), 'yes', 'no')",
          "regexp_replace(text, pattern, '<$0>')",
          "concat_ws('|', regexp_extract_all(text, concat('(', pattern, ')()'), 2))",
          "concat_ws('|', split(text, pattern))");

  @Test
  void randomPatternsMeanWhatTheyDoInJava() {
    var random = new RandomPatterns(new Dice(Integer.getInteger("glutengo.fuzz.seed", 1)));
    List<Row> rows = new ArrayList<>();
    Stream.generate(random::pattern)
        .limit((long) PATTERNS * Integer.getInteger("glutengo.fuzz.seeds", 1))
        .forEach(
            pattern ->
                Stream.generate(random::text)
                    .limit(TEXTS)
                    .forEach(text -> rows.add(RowFactory.create(pattern, text))));
    try (var session = new TestSession()) {
      StructType columns = StructType.fromDDL("pattern STRING, text STRING");
      Dataset<Row> table = session.table("texts", session.spark().createDataFrame(rows, columns));
      // This form turns a failure into a null, so that an invalid pattern hides no other.
      Stream<String> outcomes =
          CALLS.stream().map("decode(try_to_binary(%s, 'utf-8'), 'utf-8')"::formatted);
      String[] outputs = Stream.concat(Stream.of("*"), outcomes).toArray(String[]::new);
      SparkPlan plan =
          SparkComparison.of(table.selectExpr(outputs))
              .allow("Deferred rows")
              .againstGeneratedCode()
              .check(List.of(Variant.DEFAULT));
      long deferred =
          NativeCoverage.nodes(plan).stream()
              .filter(node -> node.metrics().contains("deferredRows"))
              .mapToLong(node -> node.metrics().apply("deferredRows").value())
              .sum();
      assertTrue(2 * deferred < (long) rows.size() * CALLS.size(), deferred + " rows are deferred");
    }
  }
}
