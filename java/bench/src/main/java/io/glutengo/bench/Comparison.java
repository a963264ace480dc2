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

  /** The first difference, if any. A sort key that the answer hides makes this too strict. */
  static Optional<String> difference(Answer expected, Answer actual) {
    Comparison comparison = new Comparison(expected, actual);
    return otherSize(expected.columns().size(), expected.rows().size(), actual)
        .or(comparison::misplacedRow)
        .or(() -> comparison.foreignRow(expected.rows(), actual.rows()));
  }

  /**
   * The first difference from an answer to {@link Query#showingTies}, if any. Each row must be one
   * of those that tie for its place.
   */
  static Optional<String> differenceBeyondTies(Answer ties, Answer actual, int limit) {
    int columns = ties.columns().size() - ties.sortColumns().size();
    return otherSize(columns, Math.min(limit, ties.rows().size()), actual)
        .or(new Comparison(ties, actual)::rowOutsideItsTies);
  }

  private static Optional<String> otherSize(int columns, int rows, Answer actual) {
    if (actual.columns().size() != columns) {
      return Optional.of(actual.columns().size() + " columns where Spark has " + columns);
    }
    if (actual.rows().size() != rows) {
      return Optional.of(actual.rows().size() + " rows where Spark has " + rows);
    }
    return Optional.empty();
  }

  private Optional<String> rowOutsideItsTies() {
    Comparison keys = new Comparison(expected, expected);
    List<List<String>> rows = expected.rows();
    int count = actual.rows().size();
    int start = 0;
    while (start < count) {
      int end = start + 1;
      while (end < rows.size()
          && keys.agree(rows.get(start), rows.get(end), expected.sortColumns())) {
        end++;
      }
      Optional<String> foreign =
          foreignRow(rows.subList(start, end), actual.rows().subList(start, Math.min(end, count)));
      if (foreign.isPresent()) {
        return Optional.of(foreign.get() + ", where Spark has " + rows.get(start));
      }
      start = end;
    }
    return Optional.empty();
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
  private Optional<String> foreignRow(List<List<String>> wanted, List<List<String>> got) {
    List<Integer> all = IntStream.range(0, actual.columns().size()).boxed().toList();
    List<Integer> exact = all.stream().filter(column -> !approximate(column)).toList();
    Map<List<String>, List<List<String>>> unpaired = new HashMap<>();
    for (List<String> row : wanted) {
      unpaired.computeIfAbsent(project(row, exact), key -> new ArrayList<>()).add(row);
    }
    for (List<String> row : got) {
      List<List<String>> candidates = unpaired.getOrDefault(project(row, exact), List.of());
      Optional<List<String>> match =
          candidates.stream().filter(candidate -> agree(candidate, row, all)).findFirst();
      if (match.isEmpty()) {
        return Optional.of("row " + row + " is unexpected");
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
