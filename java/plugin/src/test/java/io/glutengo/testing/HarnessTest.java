package io.glutengo.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataTypes;
import org.junit.jupiter.api.Test;

/** Shows that the harness fails when it should. */
class HarnessTest {
  private static final RowComparison EXACT = new RowComparison(false);

  private static List<List<Object>> column(Object... values) {
    return Arrays.stream(values).map(value -> Arrays.asList(value)).toList();
  }

  @Test
  void rowsAreAMultiset() {
    assertTrue(EXACT.inAnyOrder(column(1, null, 1), column(null, 1, 1)).isEmpty());
    assertTrue(EXACT.inAnyOrder(column(1, 1, 2), column(1, 2, 2)).isPresent());
    assertTrue(EXACT.inAnyOrder(column(1, 1), column(1)).isPresent());
    assertTrue(EXACT.inOrder(column(1, 2), column(2, 1)).isPresent());
  }

  @Test
  void onlyAggregatesOfFloatsAreApproximate() {
    assertTrue(EXACT.inAnyOrder(column(0.0), column(-0.0)).isPresent());
    assertTrue(EXACT.inAnyOrder(column(0.3), column(0.1 + 0.2)).isPresent());
    var approximate = new RowComparison(true);
    assertTrue(approximate.inAnyOrder(column(0.3, 1.0), column(1.0, 0.1 + 0.2)).isEmpty());
    assertTrue(approximate.inAnyOrder(column(0.3), column(0.3000001)).isPresent());
    assertFalse(Values.close(Double.POSITIVE_INFINITY, 1.0));
  }

  @Test
  void onlyTiesMayChangePlaces() {
    List<List<Object>> sorted =
        List.of(List.of("a", 1), List.of("b", 2), List.of("c", 2), List.of("d", 3));
    assertTrue(EXACT.upToTies(sorted, 0, column("a", "c")).isEmpty());
    assertTrue(EXACT.upToTies(sorted, 2, column("b", "d")).isEmpty());
    assertTrue(EXACT.upToTies(sorted, 0, column("b", "a")).isPresent());
    assertTrue(EXACT.upToTies(sorted, 1, column("b", "b")).isPresent());
  }

  @Test
  void directivesBelongToTheNextStatement() {
    var file = SqlFile.parse("f", "-- rerun: aqe off\n-- allow: A, B\nSELECT 1,\n 2;\nSELECT 3;\n");
    assertEquals(
        List.of(
            new SqlFile.Statement(3, "SELECT 1,\n 2", List.of("A", "B"), false),
            new SqlFile.Statement(5, "SELECT 3", List.of(), false)),
        file.statements());
    assertEquals(1, file.reruns().size());
    assertThrows(IllegalArgumentException.class, () -> SqlFile.parse("f", "SELECT 1"));
    assertThrows(
        IllegalArgumentException.class, () -> SqlFile.parse("f", "-- rerun: x\nSELECT 1;"));
  }

  @Test
  void wrongAnswersAndPlansAreCaught() {
    try (var session = new TestSession()) {
      session.table("t", session.spark().range(4));
      UDF1<Long, Long> negatedByPlugin =
          id ->
              Boolean.parseBoolean(SQLConf.get().getConfString("spark.gluten.enabled", "true"))
                  ? -id
                  : id;
      session.spark().udf().register("f", negatedByPlugin, DataTypes.LongType);

      assertFails("only ours", SparkComparison.of(session.sql("SELECT f(id) FROM t")));
      assertFails(
          "where Spark has", SparkComparison.of(session.sql("SELECT id FROM t ORDER BY f(id)")));
      assertFails(
          "DIVIDE_BY_ZERO", SparkComparison.of(session.sql("SELECT 1 / (f(id) + 1) FROM t")));
      assertFails("not wholly native", SparkComparison.of(session.sql("SELECT f(0 * id) FROM t")));
      assertFails("more native", SparkComparison.of(session.sql("SELECT id FROM t")).allow("Scan"));
    }
  }

  private static void assertFails(String reason, SparkComparison comparison) {
    String message = assertThrows(AssertionError.class, comparison::check).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
