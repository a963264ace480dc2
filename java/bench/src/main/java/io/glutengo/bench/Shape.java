package io.glutengo.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A table of the operator suite. Each has a row number {@code id}, an {@code amount} below 100,000,
 * a payload, and four keys: {@code serial} is unique, and {@code few}, {@code more} and {@code
 * many} refer to it with 100 values, 10,000 values and a value for every four rows.
 *
 * @param key turns a number, written {@code %1$s}, into a key
 * @param array an array to explode
 */
record Shape(String table, String key, boolean skewed, String array, List<Payload> payload) {
  /** A column, with SQL that generates it, that gives a number to sum, and that transforms it. */
  record Payload(String name, String definition, String measure, String transformed) {}

  private static final String NUMBER_KEY = "%1$s * 7919";
  private static final String THREE_NUMBERS = "array(id, amount, id + amount)";

  static final List<Shape> ALL =
      List.of(
          new Shape("narrow", NUMBER_KEY, false, THREE_NUMBERS, List.of(flat(0))),
          new Shape(
              "wide",
              NUMBER_KEY,
              false,
              THREE_NUMBERS,
              IntStream.range(0, 30).mapToObj(Shape::flat).toList()),
          new Shape(
              "strings",
              "concat('customer/', hex(xxhash64(%1$s)), '/', %1$s)",
              false,
              "array(few, more, many)",
              List.of(flat(4))),
          new Shape(
              "nested", "named_struct('a', %1$s div 8, 'b', %1$s %% 8)", false, "items", nested()),
          new Shape("skewed", NUMBER_KEY, true, THREE_NUMBERS, List.of(flat(0))));

  /** The select list that makes this table from {@code range(rows)}. */
  String[] definitions(long rows) {
    List<String> columns = new ArrayList<>();
    columns.add("id");
    columns.add(random("amount", 100_000) + " AS amount");
    columns.add(key.formatted("id") + " AS serial");
    columns.add(reference("few", 100));
    columns.add(reference("more", Math.min(rows, 10_000)));
    columns.add(reference("many", rows / 4));
    for (Payload column : payload) {
      String present = random(column.name() + " is null", 20) + " > 0";
      columns.add("if(%s, %s, NULL) AS %s".formatted(present, column.definition(), column.name()));
    }
    return columns.toArray(String[]::new);
  }

  /** The SQL for each payload column, separated by commas. */
  String each(Function<Payload, String> sql) {
    return payload.stream().map(sql).collect(Collectors.joining(", "));
  }

  /** Skew gives half of the rows one key. */
  private String reference(String name, long values) {
    String number = random(name, values) + (skewed ? " * " + random("is cold", 2) : "");
    return key.formatted("(" + number + ")") + " AS " + name;
  }

  private static Payload flat(int index) {
    String name = "c" + index;
    String number = random(name, 10_000);
    return switch (index % 5) {
      case 0 -> new Payload(name, number, name, name + " * 3 + amount");
      case 1 -> new Payload(name, "int(" + number + ")", name, name + " % 7");
      case 2 ->
          new Payload(name, "cast(" + number + " / 100 AS decimal(9, 2))", name, name + " * 1.07");
      // Quarters add up exactly, in any order.
      case 3 -> new Payload(name, number + " / 4", name, name + " * 0.5D + amount");
      default ->
          new Payload(
              name,
              "concat('Item number ', " + number + ")",
              "length(" + name + ")",
              "concat(upper(" + name + "), '!')");
    };
  }

  private static List<Payload> nested() {
    return List.of(
        new Payload(
            "address",
            "named_struct('zip', %s, 'city', concat('City ', %s))"
                .formatted(random("zip", 100_000), random("city", 1000)),
            "address.zip",
            "named_struct('city', upper(address.city), 'zip', address.zip + 1)"),
        new Payload(
            "items",
            "transform(sequence(0, %s), i -> named_struct('sku', %s + i, 'note', concat('n', i)))"
                .formatted(random("items", 5), random("sku", 10_000)),
            "items[0].sku",
            "items.sku"));
  }

  /** Depends on the row alone, so the data is the same on every machine. */
  private static String random(String seed, long bound) {
    return "pmod(xxhash64(id, '%s'), %s)".formatted(seed, bound);
  }
}
