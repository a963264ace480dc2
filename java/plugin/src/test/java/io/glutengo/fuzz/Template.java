package io.glutengo.fuzz;

import java.util.List;

/**
 * A function or aggregate that the fuzzer knows. Adding one is adding an entry.
 *
 * @param result a {@link Family}, or T for any
 * @param text SQL with a family or T in braces for each argument
 * @param errors in how many different ways it can fail on a value
 * @param hasKernel whether every form of it has a kernel
 */
record Template(String result, String text, int errors, boolean hasKernel) {

  static final List<Template> FUNCTIONS =
      List.of(
          of("T", "coalesce({T}, {T})"),
          of("T", "IF({BOOL}, {T}, {T})"),
          of("T", "CASE WHEN {BOOL} THEN {T} WHEN {BOOL} THEN {T} END"),
          of("T", "nullif({T}, {T})"),
          of("T", "greatest({T}, {T})"),
          of("BOOL", "({T} = {T})"),
          of("BOOL", "({T} <> {T})"),
          of("BOOL", "({T} <=> {T})"),
          of("BOOL", "({T} < {T})"),
          of("BOOL", "({T} >= {T})"),
          of("BOOL", "({T} BETWEEN {T} AND {T})"),
          of("BOOL", "({T} IN ({T}, {T}, {T}))").onJvm(),
          of("BOOL", "({STRING} IN ('a', '', 'twelve bytes and more', NULL))"),
          of("BOOL", "({T} IS NULL)"),
          of("BOOL", "({T} IS NOT NULL)"),
          of("BOOL", "({BOOL} AND {BOOL})"),
          of("BOOL", "({BOOL} OR {BOOL})"),
          of("BOOL", "(NOT {BOOL})"),
          of("BOOL", "({INT} IN (0, 1, 2, 5, 8, 13, 21, 34, 55, 89, 127, -128))"),
          of("BOOL", "({INT} > {DECIMAL})"),
          of("BOOL", "({STRING} LIKE 'a%')"),
          of("BOOL", "({STRING} LIKE '%e%s')"),
          of("BOOL", "({STRING} LIKE '_b%')"),
          of("BOOL", "contains({STRING}, {STRING})"),
          of("INT", "({INT} + {INT})").failing(2),
          of("INT", "({INT} - {INT})").failing(2),
          of("INT", "({INT} * {INT})").failing(2),
          of("INT", "({INT} % {INT})").failing(1),
          of("INT", "({INT} % 3)"),
          of("INT", "({INT} DIV {INT})").failing(2),
          of("INT", "(- {INT})").failing(1),
          of("INT", "abs({INT})").failing(1),
          of("INT", "pmod({INT}, {INT})").failing(1),
          of("INT", "({INT} ^ {INT})"),
          of("INT", "shiftright({INT}, 33)"),
          of("INT", "datediff({DATE}, {DATE})"),
          of("DECIMAL", "round({DECIMAL}, 1)").failing(1),
          of("INT", "try_add({INT}, {INT})").onJvm(),
          of("INT", "CAST({INT} AS BIGINT)"),
          of("INT", "CAST({INT} AS SMALLINT)").failing(1),
          of("INT", "CAST({DECIMAL} AS INT)").failing(1).onJvm(),
          of("INT", "CAST({STRING} AS INT)").failing(1).onJvm(),
          of("INT", "hash({T}, {INT})"),
          of("INT", "xxhash64({STRING}, {T})"),
          of("INT", "length({STRING})"),
          of("INT", "year({DATE})"),
          of("INT", "month({DATE})"),
          of("INT", "hour({TIMESTAMP})"),
          of("FLOAT", "({FLOAT} + {FLOAT})"),
          of("FLOAT", "({FLOAT} * {FLOAT})"),
          of("FLOAT", "({FLOAT} / {FLOAT})").failing(1),
          of("FLOAT", "CAST({INT} AS DOUBLE)"),
          of("FLOAT", "CAST({DECIMAL} AS DOUBLE)"),
          of("DECIMAL", "({DECIMAL} + {DECIMAL})").failing(1),
          of("DECIMAL", "({DECIMAL} - {INT})").failing(1),
          of("DECIMAL", "({DECIMAL} * {DECIMAL})").failing(1),
          of("DECIMAL", "({DECIMAL} / {DECIMAL})").failing(2),
          of("DECIMAL", "CAST({DECIMAL} AS DECIMAL(16,1))").failing(1),
          of("DECIMAL", "CAST({INT} AS DECIMAL(22,2))"),
          of("STRING", "substring({STRING}, 2, 13)"),
          of("STRING", "concat({STRING}, {STRING})"),
          of("STRING", "upper({STRING})"),
          of("INT", "size({ARRAY})").onJvm(),
          of("INT", "get({ARRAY}, 1)").onJvm(),
          of("DECIMAL", "({STRUCT}).n").onJvm(),
          of("ARRAY", "transform({ARRAY}, (x, i) -> x % 7 + i)").onJvm(),
          of("ARRAY", "array_union({ARRAY}, filter({ARRAY}, x -> x > 0))").onJvm(),
          of("BOOL", "exists({ARRAY}, x -> x % 2 = 0)").onJvm(),
          of("ARRAY", "array(hash({T}), length({STRING}))").onJvm(),
          of("DATE", "date_add({DATE}, 31)"),
          of("DATE", "CAST({TIMESTAMP} AS DATE)"));

  /** Sums take small numbers, and extremes no negative zero, so that no result depends on order. */
  static final List<Template> AGGREGATES =
      List.of(
          of("INT", "count(*)"),
          of("INT", "count({T})"),
          of("INT", "count({T}) FILTER (WHERE {BOOL})"),
          of("INT", "sum({INT} % 1000)"),
          of("FLOAT", "avg({INT} % 1000)"),
          of("FLOAT", "sum(CAST({INT} % 1000 AS DOUBLE))"),
          of("FLOAT", "var_pop({INT} % 1000)"),
          of("FLOAT", "stddev_samp({INT} % 1000)"),
          of("FLOAT", "covar_pop({INT} % 10, {INT} % 7)"),
          of("FLOAT", "regr_slope({INT} % 10, {INT} % 7)"),
          of("INT", "count_if({BOOL})"),
          of("BOOL", "bool_or({BOOL})"),
          of("INT", "approx_count_distinct({T})"),
          of("INT", "approx_count_distinct({STRING}, 0.3) FILTER (WHERE {BOOL})"),
          of("FLOAT", "median({DECIMAL})"),
          of("FLOAT", "percentile({FLOAT} + 0, 0.3)"),
          of("FLOAT", "percentile_disc(0.9) WITHIN GROUP (ORDER BY {INT} DESC)"),
          of("INT", "approx_percentile({INT}, 0.25, 1000000)"),
          of("FLOAT", "percentile({INT}, 0.5, 3)").onJvm(),
          of("BINARY", "count_min_sketch({STRING}, 0.5d, 0.5d, 1)").onJvm(),
          of("INT", "bit_and({INT})"),
          of("INT", "bit_or({INT})"),
          of("INT", "bit_xor({INT}) FILTER (WHERE {BOOL})"),
          of("BOOL", "(max_by(1, {T}) IS NULL)"),
          of("BOOL", "(min_by('one', {T}) IS NULL)"),
          of("INT", "hash(sort_array(collect_list({STRING})))"),
          of("INT", "hash(sort_array(collect_list({DECIMAL}) FILTER (WHERE {BOOL})))"),
          of("INT", "hash(sort_array(collect_set({INT})))"),
          of("INT", "hash(sort_array(collect_set({BINARY})))"),
          of("INT", "hash(sort_array(collect_set(struct({DATE}, {STRING}))))"),
          of("FLOAT", "max({FLOAT} + 0)"),
          of("FLOAT", "min({FLOAT} + 0)"),
          of("DECIMAL", "sum({DECIMAL})").failing(1),
          of("DECIMAL", "avg({DECIMAL})").failing(1),
          of("DECIMAL", "min({DECIMAL})"),
          of("BOOL", "max({BOOL})"),
          of("INT", "min({INT})"),
          of("STRING", "max({STRING})"),
          of("BINARY", "min({BINARY})"),
          of("DATE", "max({DATE})"),
          of("TIMESTAMP", "min({TIMESTAMP})"));

  /** An aggregate has at most one of these, as two need an Expand. */
  static final List<Template> DISTINCT_AGGREGATES =
      List.of(
          of("INT", "count(DISTINCT {T})"),
          of("INT", "count(DISTINCT {INT}, {T})"),
          of("INT", "sum(DISTINCT {INT} % 1000)"),
          of("FLOAT", "percentile(DISTINCT {INT}, 0.75)"),
          of("DECIMAL", "avg(DISTINCT {DECIMAL})").failing(1));

  private static Template of(String result, String text) {
    return new Template(result, text, 0, true);
  }

  private Template failing(int ways) {
    return new Template(result, text, ways, hasKernel);
  }

  private Template onJvm() {
    return new Template(result, text, errors, false);
  }

  boolean isGeneric() {
    return result.equals("T");
  }
}
