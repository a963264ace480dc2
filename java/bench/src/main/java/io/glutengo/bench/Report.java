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
    return queries.stream().mapToDouble(query -> seconds(engine, query)).sum();
  }

  List<String> faults() {
    List<String> faults = new ArrayList<>();
    results.forEach(
        (engine, byQuery) ->
            byQuery.forEach(
                (query, result) ->
                    result.faults().stream()
                        .map(fault -> engine.title + " " + query.name() + ": " + fault)
                        .forEach(faults::add)));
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
    text.append('\n');
    Stream.concat(standing().stream(), verdict().stream())
        .forEach(line -> text.append("- ").append(line).append('\n'));
    return text.toString();
  }

  private String row(String heading, Function<Engine, String> cell) {
    return results.keySet().stream()
        .map(engine -> pad(cell.apply(engine), Math.max(10, engine.title.length())))
        .collect(Collectors.joining(" | ", "| %-9s | ".formatted(heading), " |\n"));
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
      List<String> slower =
          queries.stream().filter(this::slowerThanSpark).map(Query::name).toList();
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
  private static String codeSpan(String text) {
    return "`" + text.replace('`', '\'').replaceAll("\\R", " ") + "`";
  }

  static String number(double value) {
    return Double.isNaN(value) ? "-" : String.format(Locale.ROOT, "%.2f", value);
  }
}
