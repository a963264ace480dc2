package io.glutengo.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.glutengo.bench.Answer.Column;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;

class ComparisonTest {
  private static final Column EXACT = new Column(false, 2);
  private static final Column FLOATING = new Column(true, 0);
  private static final int NO_LIMIT = Integer.MAX_VALUE;

  @Test
  void unorderedRowsAreAMultiset() {
    Answer spark = unordered(EXACT, "1", "1", "2", "null");
    assertTrue(equal(spark, unordered(EXACT, "null", "2", "1", "1")));
    assertFalse(equal(spark, unordered(EXACT, "1", "2", "2", "null")));
    assertFalse(equal(spark, unordered(EXACT, "1", "1", "2", "0")));
    assertEquals(
        Optional.of("3 rows where Spark has 4"),
        Comparison.difference(spark, unordered(EXACT, "1", "1", "2")));
  }

  @Test
  void onlyTiesMayChangePlaces() {
    Answer spark = sortedByFirst("1 a", "2 b", "2 c");
    assertTrue(equal(spark, sortedByFirst("1 a", "2 c", "2 b")));
    assertFalse(equal(spark, sortedByFirst("2 b", "1 a", "2 c")));
    assertFalse(equal(spark, sortedByFirst("1 b", "2 a", "2 c")));
  }

  @Test
  void rowsThatTieAtTheLimitAreInterchangeable() {
    Answer ties = withKey("1 a 1", "2 b 2", "2 c 2", "3 d 3");
    assertTrue(equalUpToTies(ties, 2, "1 a", "2 c"));
    assertFalse(equalUpToTies(ties, 2, "1 a", "2 x"));
    assertFalse(equalUpToTies(ties, 2, "1 a", "3 d"));
    assertFalse(equalUpToTies(ties, 2, "2 b", "2 c"));
  }

  @Test
  void aHiddenKeyFreesOnlyItsTies() {
    Answer ties = withKey("9 a 1", "8 b 2", "7 c 2", "6 d 3");
    assertTrue(equalUpToTies(ties, NO_LIMIT, "9 a", "7 c", "8 b", "6 d"));
    assertFalse(equalUpToTies(ties, NO_LIMIT, "8 b", "9 a", "7 c", "6 d"));
    assertFalse(equalUpToTies(ties, NO_LIMIT, "9 a", "7 c", "7 c", "6 d"));
    assertFalse(equalUpToTies(ties, NO_LIMIT, "9 a", "8 b", "7 c"));
  }

  @Test
  void onlyFloatingPointHasATolerance() {
    assertTrue(equal(unordered(FLOATING, "1.0E12"), unordered(FLOATING, "1.0000000001E12")));
    assertFalse(equal(unordered(FLOATING, "1.0E12"), unordered(FLOATING, "1.00000001E12")));
    assertFalse(equal(unordered(EXACT, "1000000000000.01"), unordered(EXACT, "1000000000000.02")));
  }

  @Test
  void nanAndInfinityEqualOnlyThemselves() {
    Answer spark = unordered(FLOATING, "NaN", "Infinity");
    assertTrue(equal(spark, unordered(FLOATING, "Infinity", "NaN")));
    assertFalse(equal(spark, unordered(FLOATING, "NaN", "1.0E308")));
    assertFalse(equal(spark, unordered(FLOATING, "0.0", "Infinity")));
  }

  @Test
  void aDoubleMatchesADecimalToItsLastPlace() {
    assertTrue(equal(unordered(EXACT, "0.67"), unordered(FLOATING, "0.6666666666")));
    assertFalse(equal(unordered(EXACT, "0.67"), unordered(FLOATING, "0.65")));
  }

  private static boolean equal(Answer spark, Answer other) {
    return Comparison.difference(spark, other).isEmpty();
  }

  private static boolean equalUpToTies(Answer ties, int limit, String... rows) {
    return Comparison.differenceBeyondTies(ties, sortedByFirst(rows), limit).isEmpty();
  }

  private static Answer withKey(String... rows) {
    return new Answer(List.of(EXACT, EXACT, EXACT), List.of(2), cells(rows));
  }

  private static Answer unordered(Column column, String... rows) {
    return new Answer(List.of(column), List.of(), cells(rows));
  }

  private static Answer sortedByFirst(String... rows) {
    return new Answer(List.of(EXACT, EXACT), List.of(0), cells(rows));
  }

  private static List<List<String>> cells(String... rows) {
    return Arrays.stream(rows)
        .map(row -> Arrays.stream(row.split(" ")).map(c -> c.equals("null") ? null : c).toList())
        .toList();
  }
}
