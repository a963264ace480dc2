package io.glutengo.bench;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A run's checked results, and their Markdown. */
record Report(String title, List<Query> queries, Map<Engine, Map<Query, Result>> results) {
  /** The median time, or NaN if the query failed. */
  double seconds(Engine engine, Query query) {
    return results.get(engine).get(query).median();
  }

  /** NaN if any query failed. */
  double total(Engine engine) {
    return total(engine, queries);
  }

  double total(Engine engine, List<Query> some) {
    return some.stream().mapToDouble(query -> seconds(engine, query)).sum();
  }

  /** DuckDB has a dialect of its own, so its faults are listed but fail nothing. */
  boolean passed() {
    return results.keySet().stream()
        .filter(engine -> engine != Engine.DUCKDB)
        .allMatch(engine -> soundQueries(engine).size() == queries.size());
  }

  List<Query> soundQueries(Engine engine) {
    return queries.stream().filter(q -> results.get(engine).get(q).faults().isEmpty()).toList();
  }

  private List<String> faults() {
    return results.keySet().stream().flatMap(engine -> faults(engine).stream()).toList();
  }

  List<String> faults(Engine engine) {
    List<String> faults = new ArrayList<>();
    results
        .get(engine)
        .forEach(
            (query, result) ->
                result.faults().stream()
                    .map(fault -> engine.title + " " + query.name() + ": " + fault)
                    .forEach(faults::add));
    return faults;
  }

  String markdown() {
    StringBuilder text = new StringBuilder(title + ". Seconds.\n\n");
    text.append(row("Query", engine -> engine.title)).append(row("---", engine -> "---:"));
    for (Query query : queries) {
      text.append(row(query.name(), engine -> cell(engine, query)));
    }
    text.append(row("**Total**", engine -> "**" + number(total(engine)) + "**"));
    if (results.containsKey(Engine.SPARK)) {
      text.append(row("Speed-up", engine -> number(total(Engine.SPARK) / total(engine)) + "x"));
    }
    text.append('\n').append(worstFirst());
    Stream.of(standing(), duckDbShare(), verdict())
        .flatMap(List::stream)
        .forEach(line -> text.append("- ").append(line).append('\n'));
    return text.toString();
  }

  /** The queries on which gluten-go gains least over Spark. */
  private String worstFirst() {
    if (!results.containsKey(Engine.SPARK) || !results.containsKey(Engine.GLUTEN_GO)) {
      return "";
    }
    return queries.stream()
        .filter(query -> !Double.isNaN(speedUp(query)))
        .sorted(Comparator.comparingDouble(this::speedUp))
        .map(
            query ->
                "| %s | %s | %s | %sx%s |\n"
                    .formatted(
                        heading(query.name()),
                        pad(cell(Engine.SPARK, query), 10),
                        pad(cell(Engine.GLUTEN_GO, query), 10),
                        pad(number(speedUp(query)), 7),
                        slowerThanSpark(query) ? " **slower**" : ""))
        .collect(
            Collectors.joining(
                "",
                "| "
                    + heading("Worst first")
                    + " |      Spark |  gluten-go | Speed-up |\n| "
                    + heading("---")
                    + " |       ---: |       ---: |     ---: |\n",
                "\n"));
  }

  private double speedUp(Query query) {
    return seconds(Engine.SPARK, query) / seconds(Engine.GLUTEN_GO, query);
  }

  /** Compares like with like when DuckDB could not answer every query. */
  private List<String> duckDbShare() {
    if (!results.containsKey(Engine.DUCKDB) || soundQueries(Engine.DUCKDB).equals(queries)) {
      return List.of();
    }
    List<Query> answered = soundQueries(Engine.DUCKDB);
    String totals =
        results.keySet().stream()
            .map(engine -> engine.title + " " + number(total(engine, answered)))
            .collect(Collectors.joining("; "));
    return List.of(
        "DuckDB gave Spark's answer to %s of %s queries. Seconds for those alone: %s."
            .formatted(answered.size(), queries.size(), totals));
  }

  private String heading(String text) {
    int width = queries.stream().mapToInt(query -> query.name().length()).reduce(11, Math::max);
    return text + " ".repeat(width - text.length());
  }

  private String row(String heading, Function<Engine, String> cell) {
    return results.keySet().stream()
        .map(engine -> pad(cell.apply(engine), Math.max(10, engine.title.length())))
        .collect(Collectors.joining(" | ", "| " + heading(heading) + " | ", " |\n"));
  }

  private static String pad(String cell, int width) {
    return " ".repeat(Math.max(0, width - cell.length())) + cell;
  }

  private String cell(Engine engine, Query query) {
    boolean faulty = !results.get(engine).get(query).faults().isEmpty();
    return (faulty ? "(!) " : "") + number(seconds(engine, query));
  }

  /** Where gluten-go stands against Spark and the better profile of Comet. */
  private List<String> standing() {
    List<String> lines = new ArrayList<>();
    if (!results.containsKey(Engine.GLUTEN_GO) || Double.isNaN(total(Engine.GLUTEN_GO))) {
      return lines;
    }
    results.keySet().stream()
        .filter(engine -> engine.product.equals("comet"))
        .min(Comparator.comparingDouble(this::total))
        .ifPresent(comet -> lines.add(speedAgainst(comet, "Comet's better profile")));
    if (results.containsKey(Engine.SPARK)) {
      lines.add(speedAgainst(Engine.SPARK, "Spark"));
      double logs = queries.stream().mapToDouble(query -> Math.log(speedUp(query))).sum();
      lines.add(
          "The geometric mean is %sx Spark.".formatted(number(Math.exp(logs / queries.size()))));
      List<String> slower =
          queries.stream()
              .filter(this::slowerThanSpark)
              .sorted(Comparator.comparingDouble(this::speedUp))
              .map(Query::name)
              .toList();
      lines.add(
          slower.isEmpty()
              ? "No query is slower than on Spark."
              : "Slower than on Spark: " + String.join(", ", slower) + ".");
    }
    return lines;
  }

  private String speedAgainst(Engine peer, String name) {
    return "gluten-go runs at %sx the speed of %s."
        .formatted(number(total(peer) / total(Engine.GLUTEN_GO)), name);
  }

  /** Within 10% or 100 ms is a tie. */
  private boolean slowerThanSpark(Query query) {
    double spark = seconds(Engine.SPARK, query);
    return seconds(Engine.GLUTEN_GO, query) > Math.max(spark * 1.1, spark + 0.1);
  }

  private List<String> verdict() {
    if (!faults().isEmpty()) {
      return faults().stream().map(fault -> "(!) " + codeSpan(fault)).toList();
    }
    return results.containsKey(Engine.GLUTEN_GO)
        ? List.of("All answers match Spark's, and gluten-go ran every query wholly natively.")
        : List.of("All answers match Spark's.");
  }

  /** Faults quote data and error messages, which must not be read as Markdown. */
  static String codeSpan(String text) {
    return "`" + text.replace('`', '\'').replaceAll("\\R", " ") + "`";
  }

  static String number(double value) {
    return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, "%.2f", value);
  }
}
