package io.glutengo.bench;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * Decides whether an answer equals Spark's: the same multiset of rows, in order up to ties, with
 * floating-point values within 1e-9.
 */
final class Comparison {
  private static final double RELATIVE_TOLERANCE = 1e-9;

  private final Answer expected;
  private final Answer actual;

  private Comparison(Answer expected, Answer actual) {
    this.expected = expected;
    this.actual = actual;
  }

  /**
   * The first difference, if any. When {@code expected} runs on past {@code limit}, its rows that
   * tie with the last one inside the limit are all acceptable.
   */
  static Optional<String> difference(Answer expected, Answer actual, int limit) {
    if (actual.columns().size() != expected.columns().size()) {
      return Optional.of(
          actual.columns().size() + " columns where Spark has " + expected.columns().size());
    }
    int rows = Math.min(limit, expected.rows().size());
    if (actual.rows().size() != rows) {
      return Optional.of(actual.rows().size() + " rows where Spark has " + rows);
    }
    Comparison comparison = new Comparison(expected, actual);
    return comparison.misplacedRow().or(comparison::foreignRow);
  }

  /** However ties are broken, the sort keys come in one sequence. */
  private Optional<String> misplacedRow() {
    for (int i = 0; i < actual.rows().size(); i++) {
      List<String> want = expected.rows().get(i);
      List<String> got = actual.rows().get(i);
      if (!agree(want, got, expected.sortColumns())) {
        return Optional.of("row " + (i + 1) + " is " + got + " where Spark has " + want);
      }
    }
    return Optional.empty();
  }

  /** Pairs each row with one of Spark's, found by its exact columns. */
  private Optional<String> foreignRow() {
    List<Integer> all = IntStream.range(0, expected.columns().size()).boxed().toList();
    List<Integer> exact = all.stream().filter(column -> !approximate(column)).toList();
    Map<List<String>, List<List<String>>> unpaired = new HashMap<>();
    for (List<String> row : expected.rows()) {
      unpaired.computeIfAbsent(project(row, exact), key -> new ArrayList<>()).add(row);
    }
    for (List<String> row : actual.rows()) {
      List<List<String>> candidates = unpaired.getOrDefault(project(row, exact), List.of());
      Optional<List<String>> match =
          candidates.stream().filter(candidate -> agree(candidate, row, all)).findFirst();
      if (match.isEmpty()) {
        return Optional.of("row " + row + " is not in Spark's answer, or not that often");
      }
      candidates.remove(match.get());
    }
    return Optional.empty();
  }

  private static List<String> project(List<String> row, List<Integer> columns) {
    return columns.stream().map(row::get).toList();
  }

  private boolean approximate(int column) {
    return expected.columns().get(column).floating() || actual.columns().get(column).floating();
  }

  private boolean agree(List<String> want, List<String> got, List<Integer> columns) {
    return columns.stream().allMatch(c -> agree(want.get(c), got.get(c), c));
  }

  private boolean agree(String want, String got, int column) {
    if (Objects.equals(want, got)) {
      return true;
    }
    if (want == null || got == null || !approximate(column)) {
      return false;
    }
    double wanted = Double.parseDouble(want);
    // DuckDB divides decimals in floating point, where Spark rounds to the column's scale.
    Answer.Column type = expected.columns().get(column);
    double rounding = type.floating() ? 0 : Math.pow(10, -type.scale());
    return Double.isFinite(wanted)
        && Math.abs(wanted - Double.parseDouble(got))
            <= rounding + RELATIVE_TOLERANCE * Math.abs(wanted);
  }
}
