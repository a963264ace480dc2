package io.glutengo.suite;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Counts queries by how they compared, and by where they ran. */
final class Tally {
  private static final int SHOWN_REASONS = 20;

  private final Map<String, Integer> reasons = new TreeMap<>();
  private int skipped;
  private int different;
  private int same;
  private int readingTables;
  private int nativeOperators;
  private int whollyNative;
  private int nativeConstants;

  void skipped() {
    skipped++;
  }

  void different() {
    different++;
  }

  /** A query that failed, as it does on Spark, has no list of violations. */
  void same(boolean readsTable, Optional<List<String>> violations) {
    same++;
    if (!readsTable) {
      nativeConstants += violations.filter(List::isEmpty).isPresent() ? 1 : 0;
      return;
    }
    violations.ifPresent(
        found -> {
          List<String> operators =
              found.stream().filter(text -> text.startsWith("Spark operator")).distinct().toList();
          readingTables++;
          nativeOperators += operators.isEmpty() ? 1 : 0;
          whollyNative += found.isEmpty() ? 1 : 0;
          operators.forEach(text -> reasons.merge(text.replaceAll("#\\d+", ""), 1, Integer::sum));
        });
  }

  String counts() {
    return ("%d same, %d different, %d skipped; %d native without a table;"
            + " %d read tables, %d on native operators, %d wholly native")
        .formatted(
            same,
            different,
            skipped,
            nativeConstants,
            readingTables,
            nativeOperators,
            whollyNative);
  }

  @Override
  public String toString() {
    var text = new StringBuilder(counts());
    double share = 100.0 * whollyNative / Math.max(readingTables, 1);
    text.append(" (%.1f%%)%n".formatted(share));
    reasons.entrySet().stream()
        .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
        .limit(SHOWN_REASONS)
        .forEach(entry -> text.append("%6d %s%n".formatted(entry.getValue(), entry.getKey())));
    return text.toString();
  }
}
