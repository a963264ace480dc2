package io.glutengo;

import static java.util.stream.Collectors.joining;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.substrait.SubstraitTypes;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.spark.sql.types.DataType;
import org.junit.jupiter.api.Test;

/** Keeps docs/reference.md equal to what the code declares. {@code make reference} rewrites it. */
class ReferenceTest {
  private static final List<String> TYPES =
      List.of(
          "void",
          "boolean",
          "tinyint",
          "smallint",
          "int",
          "bigint",
          "float",
          "double",
          "decimal(38,10)",
          "string",
          "string collate UTF8_LCASE",
          "binary",
          "date",
          "timestamp",
          "timestamp_ntz",
          "time",
          "interval year to month",
          "interval day to second",
          "interval",
          "variant",
          "array<int>",
          "map<string,int>",
          "struct<a:int>");

  @Test
  void matchesTheCode() throws IOException {
    Path page = Path.of(System.getProperty("glutengo.root"), "docs", "reference.md");
    if (Boolean.getBoolean("glutengo.writeReference")) {
      Files.writeString(page, render());
    }
    assertEquals(render(), Files.readString(page), "Run 'make reference'");
  }

  private static String render() throws IOException {
    return """
    # Reference

    `make reference` generates this page from the code.

    ## Operators

    Any other operator runs on Spark. So does one of these whose switch is `false`. A `BatchScanExec` always runs in the JVM,
    and its switch says whether [the engine reads its batches](fallback.md#other-sources).

    | Spark's operator | Switch |
    |---|---|
    %s
    ## Types

    An operator whose key has a type that is only carried stays on Spark. `char` and `varchar` are strings, and a
    user-defined type is carried. A type nested more than %d deep is not.

    | Type | Carried | As a key |
    |---|---|---|
    %s
    ## Settings

    All can be set per session. Any other `spark.gluten.*` key is accepted, with one warning that it has no effect.

    | Setting | Default | Meaning |
    |---|---|---|
    %s\
    """
        .formatted(operators(), SubstraitTypes.MAX_DEPTH, types(), settings());
  }

  private static String operators() {
    return rows(
        GlutenGoExtensions.OFFLOADER.rules().stream()
            .map(
                rule ->
                    List.of(code(rule.sparkNode().getSimpleName()), code(rule.enabled().key()))));
  }

  private static String types() {
    return rows(
        TYPES.stream()
            .map(
                name -> {
                  DataType type = DataType.fromDDL(name);
                  return List.of(
                      code(name),
                      SubstraitTypes.isSupported(type) ? "yes" : "no",
                      SubstraitTypes.isComparable(type) ? "yes" : "no");
                }));
  }

  private static String settings() {
    return rows(
        Settings.all().stream()
            .filter(
                setting ->
                    GlutenGoExtensions.OFFLOADER.rules().stream()
                        .noneMatch(rule -> rule.enabled().equals(setting)))
            .map(
                setting ->
                    List.of(
                        code(setting.key()),
                        code(setting.fallback().toString()),
                        setting.description())));
  }

  private static String rows(Stream<List<String>> rows) {
    return rows.map(cells -> "| " + String.join(" | ", cells) + " |\n").collect(joining());
  }

  private static String code(String text) {
    return text.isEmpty() ? "" : "`" + text + "`";
  }
}
