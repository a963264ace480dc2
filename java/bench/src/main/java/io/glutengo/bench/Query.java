package io.glutengo.bench;

import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A named SELECT. */
record Query(String name, String sql) {
  private static final Pattern FINAL_LIMIT = Pattern.compile("(?i)\\blimit\\s+(\\d+)\\s*$");
  private static final int ROWS_PAST_LIMIT = 10_000;

  OptionalInt limit() {
    Matcher limit = FINAL_LIMIT.matcher(sql);
    return limit.find() ? OptionalInt.of(Integer.parseInt(limit.group(1))) : OptionalInt.empty();
  }

  /** This query with its LIMIT raised, which shows the rows that tie with its last one. */
  Query pastLimit() {
    String raised = "limit " + (limit().orElseThrow() + ROWS_PAST_LIMIT);
    return new Query(name + "-past-limit", FINAL_LIMIT.matcher(sql).replaceFirst(raised));
  }
}
