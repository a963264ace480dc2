package io.glutengo.bench;

import java.util.List;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A named SELECT.
 *
 * @param cachedTables the tables that each run caches first, on the clock
 * @param withSortKeys whether the answer is to end in a column for each ORDER BY key
 */
record Query(String name, String sql, List<String> cachedTables, boolean withSortKeys) {
  private static final Pattern FINAL_LIMIT = Pattern.compile("(?i)\\blimit\\s+(\\d+)\\s*$");
  private static final int ROWS_PAST_LIMIT = 10_000;

  Query(String name, String sql) {
    this(name, sql, List.of(), false);
  }

  OptionalInt limit() {
    Matcher limit = FINAL_LIMIT.matcher(sql);
    return limit.find() ? OptionalInt.of(Integer.parseInt(limit.group(1))) : OptionalInt.empty();
  }

  /** This query with its sort keys shown and its LIMIT raised, which reveals all its ties. */
  Query showingTies() {
    String raised = "limit " + (limit().orElse(0) + ROWS_PAST_LIMIT);
    return new Query(
        name + "-ties", FINAL_LIMIT.matcher(sql).replaceFirst(raised), cachedTables, true);
  }
}
