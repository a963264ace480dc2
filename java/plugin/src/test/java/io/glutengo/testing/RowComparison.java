package io.glutengo.testing;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Finds the first thing wrong with some rows.
 *
 * @param approximate whether the last digits of floating-point numbers may differ
 */
record RowComparison(boolean approximate) {
  private static final int SHOWN_ROWS = 5;

  Optional<String> inOrder(List<List<Object>> expected, List<List<Object>> actual) {
    for (int i = 0; i < Math.min(expected.size(), actual.size()); i++) {
      List<Object> row = expected.get(i);
      if (!(approximate ? Values.close(row, actual.get(i)) : row.equals(actual.get(i)))) {
        return Optional.of("row %d is %s, but Spark's is %s".formatted(i, actual.get(i), row));
      }
    }
    return inAnyOrder(expected, actual);
  }

  Optional<String> inAnyOrder(List<List<Object>> expected, List<List<Object>> actual) {
    List<List<Object>> extra = without(actual, expected);
    if (extra.isEmpty() && expected.size() == actual.size()) {
      return Optional.empty();
    }
    return Optional.of(
        "%d rows against Spark's %d\n  only ours:    %s\n  only Spark's: %s"
            .formatted(
                actual.size(), expected.size(), shown(extra), shown(without(expected, actual))));
  }

  /**
   * Checks that the rows are those from an offset on, in some order of ties.
   *
   * @param candidates all rows in order, each followed by its sort keys
   */
  Optional<String> upToTies(List<List<Object>> candidates, int offset, List<List<Object>> actual) {
    int width = actual.get(0).size();
    int end = 0;
    while (end < offset + actual.size()) {
      int start = end;
      var tied = new ArrayList<List<Object>>();
      for (; end < candidates.size() && tie(candidates, start, end, width); end++) {
        tied.add(candidates.get(end).subList(0, width));
      }
      int from = Math.max(start - offset, 0);
      int to = Math.max(Math.min(end - offset, actual.size()), 0);
      List<List<Object>> extra = without(actual.subList(from, to), tied);
      if (!extra.isEmpty() || tied.isEmpty()) {
        return Optional.of(
            "from row %d on it has %s, where Spark has some of %s"
                .formatted(from, shown(extra), shown(tied)));
      }
    }
    return Optional.empty();
  }

  private boolean tie(List<List<Object>> rows, int i, int j, int firstKey) {
    List<Object> a = rows.get(i).subList(firstKey, rows.get(i).size());
    List<Object> b = rows.get(j).subList(firstKey, rows.get(j).size());
    return approximate ? Values.close(a, b) : Values.tie(a, b);
  }

  /** Returns the difference of two multisets. */
  private List<List<Object>> without(List<List<Object>> rows, List<List<Object>> removed) {
    var unused = new HashMap<List<Object>, Integer>();
    removed.forEach(row -> unused.merge(row, 1, Integer::sum));
    var left = new ArrayList<List<Object>>();
    for (List<Object> row : rows) {
      if (!takeOne(unused, row)) {
        left.add(row);
      }
    }
    if (approximate) {
      left.removeIf(
          row ->
              unused.keySet().stream()
                  .filter(other -> Values.close(other, row))
                  .findAny()
                  .map(other -> takeOne(unused, other))
                  .orElse(false));
    }
    return left;
  }

  private static boolean takeOne(Map<List<Object>, Integer> counts, List<Object> row) {
    boolean present = counts.containsKey(row);
    counts.computeIfPresent(row, (same, count) -> count == 1 ? null : count - 1);
    return present;
  }

  private static String shown(List<List<Object>> rows) {
    return rows.size() <= SHOWN_ROWS
        ? rows.toString()
        : "%s and %d more".formatted(rows.subList(0, SHOWN_ROWS), rows.size() - SHOWN_ROWS);
  }
}
