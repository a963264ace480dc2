package io.glutengo.bench;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** The command line: KEY=VALUE words, described in docs/benchmarks.md. */
record Options(
    String suite,
    BigDecimal scale,
    List<Engine> engines,
    List<String> queries,
    int runs,
    String master,
    int partitions,
    int memoryGib,
    Map<String, String> conf,
    List<String> jvmFlags,
    List<String> explain,
    Path dataRoot,
    Path out) {

  private static final Map<String, String> DEFAULTS =
      Map.ofEntries(
          Map.entry("SUITE", "tpch"),
          Map.entry("SF", "1"),
          Map.entry("ENGINES", "spark comet gluten-go duckdb"),
          Map.entry("QUERIES", ""),
          Map.entry("RUNS", "1"),
          Map.entry("MASTER", "local[2]"),
          Map.entry("PARTITIONS", "16"),
          Map.entry("MEMORY", "10"),
          Map.entry("CONF", ""),
          Map.entry("JVM", ""),
          Map.entry("EXPLAIN", ""),
          Map.entry("DATA", ""),
          Map.entry("OUT", ""));

  private static final Map<String, Map<String, String>> SUITE_DEFAULTS =
      Map.of(
          "operators", Map.of("ENGINES", "spark gluten-go", "RUNS", "3"),
          "functions", Map.of("ENGINES", "spark gluten-go", "RUNS", "3"),
          "etl", Map.of("ENGINES", "spark comet gluten-go"));

  /** Parses the words; data and results go under {@code build} unless they say otherwise. */
  static Options parse(List<String> words, Path build) {
    Map<String, String> values = new HashMap<>(DEFAULTS);
    values.putAll(SUITE_DEFAULTS.getOrDefault(pairs(words).getOrDefault("SUITE", ""), Map.of()));
    pairs(words)
        .forEach(
            (key, value) -> {
              if (values.put(key, value) == null) {
                throw new UsageException(
                    key + " is not an option; the options are " + new TreeSet<>(DEFAULTS.keySet()));
              }
            });
    String suite = values.get("SUITE");
    BigDecimal scale = scale(values.get("SF"), suite.equals("operators") ? 0.001 : 0.01);
    return new Options(
        suite,
        scale,
        engines(values.get("ENGINES")),
        queryNames(values.get("QUERIES")),
        count("RUNS", values),
        values.get("MASTER"),
        count("PARTITIONS", values),
        count("MEMORY", values),
        pairs(split(values.get("CONF"), "\\s+")),
        split(values.get("JVM"), "\\s+"),
        queryNames(values.get("EXPLAIN")),
        path(values.get("DATA"), build.resolve("data")),
        path(values.get("OUT"), build.resolve("bench").resolve(dataSetName(suite, scale))));
  }

  Path data() {
    return dataRoot.resolve(dataSetName(suite, scale));
  }

  Path answers() {
    return data().resolve("answers");
  }

  private static String dataSetName(String suite, BigDecimal scale) {
    return suite + "-sf" + scale.toPlainString();
  }

  static List<String> split(String text, String separator) {
    return Arrays.stream(text.split(separator)).filter(word -> !word.isEmpty()).toList();
  }

  static Map<String, String> pairs(List<String> words) {
    Map<String, String> pairs = new LinkedHashMap<>();
    for (String word : words) {
      int equals = word.indexOf('=');
      if (equals < 1) {
        throw new UsageException("Expected KEY=VALUE but got: " + word);
      }
      pairs.put(word.substring(0, equals), word.substring(equals + 1));
    }
    return pairs;
  }

  private static List<Engine> engines(String names) {
    List<Engine> engines =
        split(names, "[,\\s]+").stream()
            .flatMap(name -> Engine.named(name).stream())
            .distinct()
            .sorted()
            .toList();
    if (engines.isEmpty()) {
      throw new UsageException("ENGINES must name at least one engine");
    }
    return engines;
  }

  private static List<String> queryNames(String names) {
    return split(names, "[,\\s]+").stream()
        .map(name -> Character.isDigit(name.charAt(0)) ? "q" + name : name)
        .distinct()
        .toList();
  }

  private static int count(String key, Map<String, String> values) {
    String value = values.get(key);
    if (!value.matches("[1-9]\\d{0,5}")) {
      throw new UsageException(key + " must be a positive whole number, not: " + value);
    }
    return Integer.parseInt(value);
  }

  private static BigDecimal scale(String value, double least) {
    if (!value.matches("\\d+(\\.\\d+)?") || Double.parseDouble(value) < least) {
      throw new UsageException("SF must be a number of at least " + least + ", not: " + value);
    }
    return new BigDecimal(value).stripTrailingZeros();
  }

  private static Path path(String value, Path otherwise) {
    return (value.isEmpty() ? otherwise : Path.of(value)).toAbsolutePath().normalize();
  }
}
