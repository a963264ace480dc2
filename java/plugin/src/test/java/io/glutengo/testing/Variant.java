package io.glutengo.testing;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Settings that change how the engine runs a query, and never its answer. */
public record Variant(String name, Map<String, String> settings) {
  public static final Variant DEFAULT = new Variant("default settings", Map.of());
  public static final Variant TINY_BATCHES =
      new Variant("tiny batches", Map.of("spark.gluten.sql.columnar.maxBatchSize", "3"));
  public static final Variant FORCED_SPILL =
      new Variant("forced spill", Map.of("spark.gluten.go.spillThreshold", "1"));
  public static final Variant PORTABLE =
      new Variant(
          "no vector instructions", Map.of("spark.gluten.go.vectorInstructions", "portable"));

  /** Spares Spark the compiling, which is most of what a small query costs. */
  public static final Variant INTERPRETED =
      new Variant(
          "no generated code",
          Map.of(
              "spark.sql.codegen.wholeStage", "false",
              "spark.sql.codegen.factoryMode", "NO_CODEGEN"));

  /** Reaches all the rare paths in two runs. */
  public static final List<Variant> QUICK =
      List.of(DEFAULT, TINY_BATCHES.and(FORCED_SPILL).and(PORTABLE));

  public static final List<Variant> FULL = List.of(DEFAULT, TINY_BATCHES, FORCED_SPILL, PORTABLE);

  public Variant and(Variant other) {
    var both = new HashMap<>(settings);
    both.putAll(other.settings);
    return new Variant(name + ", " + other.name, both);
  }
}
