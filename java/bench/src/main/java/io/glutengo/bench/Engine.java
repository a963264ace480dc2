package io.glutengo.bench;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Collectors;

/** What is measured, in running order. */
enum Engine {
  SPARK("spark", "spark", "Spark"),
  COMET_DEFAULT("comet-default", "comet", "Comet"),
  COMET_HASH_JOIN("comet-hash-join", "comet", "Comet, hash joins"),
  GLUTEN_GO("gluten-go", "gluten-go", "gluten-go"),
  DUCKDB("duckdb", "duckdb", "DuckDB");

  final String id;

  /** Shared by the profiles of one product; also names the directory of its jar. */
  final String product;

  final String title;

  Engine(String id, String product, String title) {
    this.id = id;
    this.product = product;
    this.title = title;
  }

  /** One engine by its id, or all profiles of a product. */
  static List<Engine> named(String name) {
    List<Engine> engines =
        Arrays.stream(values()).filter(e -> e.id.equals(name) || e.product.equals(name)).toList();
    if (engines.isEmpty()) {
      String known = Arrays.stream(values()).map(e -> e.id).collect(Collectors.joining(", "));
      throw new UsageException("ENGINES names " + name + "; the engines are: " + known);
    }
    return engines;
  }
}
