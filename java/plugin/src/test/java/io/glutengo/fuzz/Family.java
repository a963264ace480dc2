package io.glutengo.fuzz;

import java.util.List;

/** Types that Spark can compare with one another. Values are written as strings to be parsed. */
enum Family {
  BOOL(type("BOOLEAN", "true", "false")),
  INT(
      type("TINYINT", "0", "1", "2", "3", "-1", "127", "-128"),
      type("SMALLINT", "0", "1", "2", "3", "-7", "32767", "-32768"),
      type("INT", "0", "1", "2", "3", "-1", "100000", "2147483647", "-2147483648"),
      type(
          "BIGINT",
          "0",
          "1",
          "2",
          "3",
          "-7",
          "4294967296",
          "" + Long.MAX_VALUE,
          "" + Long.MIN_VALUE)),
  FLOAT(
      type("FLOAT", "0", "-0.0", "1", "2.5", "-0.1", "NaN", "Infinity", "-Infinity", "3.4E38"),
      type("DOUBLE", "0", "-0.0", "1", "2.5", "-0.1", "NaN", "-Infinity", "1.7E308", "4.9E-324")),
  DECIMAL(
      type("DECIMAL(7,2)", "0", "1", "2.5", "-0.01", "0.05", "99999.99", "-99999.99"),
      type("DECIMAL(18,4)", "0", "1", "2.5", "-0.0005", "99999999999999.9999", "-922337203.6854"),
      type(
          "DECIMAL(30,6)",
          "0",
          "1",
          "2.5",
          "-0.000001",
          "9223372036854.775808",
          "-" + "9".repeat(24))),
  STRING(
      type(
          "STRING",
          "",
          "a",
          "ab",
          "A",
          " 12",
          "3",
          "a%",
          "é😀",
          "a\\u0000",
          "twelve bytes",
          "twelve bytes and more",
          "twelve bytes and others")),
  BINARY(type("BINARY", "", "a", "\\u0000", "\\u0001a", "é", "longer than a view can hold")),
  DATE(
      type(
          "DATE",
          "1970-01-01",
          "1969-12-31",
          "2000-02-29",
          "2024-01-31",
          "1600-03-01",
          "9999-12-31")),
  TIMESTAMP(
      type(
          "TIMESTAMP",
          "1970-01-01",
          "1969-12-31 15:59:59.999999",
          "2024-03-10 03:00:00",
          "2024-11-03 01:30:00",
          "2400-01-01")),
  LOCAL_TIMESTAMP(
      type("TIMESTAMP_NTZ", "1970-01-01", "1969-12-31 23:59:59.999999", "2024-03-10 02:30:00")),
  ARRAY(type("ARRAY<INT>", "[1]", "[]", "[1, 2]", "[null]", "[1, null, 3]", "[-1, 2, 3, 4, 5, 6]")),
  STRUCT(
      type(
          "STRUCT<n: DECIMAL(20,1), words: ARRAY<STRING>>",
          "{\"n\": 1, \"words\": [\"a\"]}",
          "{}",
          "{\"n\": 1, \"words\": []}",
          "{\"n\": -2.5}",
          "{\"words\": [null, \"twelve bytes and more\", \"\"]}"));

  /** A type, with its ordinary values before its extreme ones. */
  record Type(String name, List<String> values) {
    String literal(String value) {
      return fromText("'" + value + "'");
    }

    String fromText(String text) {
      return (isNested() ? "from_json(%s, '%s')" : "CAST(%s AS %s)").formatted(text, name);
    }

    boolean isNested() {
      return name.contains("<");
    }
  }

  @SuppressWarnings("ImmutableEnumChecker") // It is only read.
  private final Type[] types;

  Family(Type... types) {
    this.types = types;
  }

  List<Type> types() {
    return List.of(types);
  }

  boolean isNested() {
    return types[0].isNested();
  }

  private static Type type(String name, String... values) {
    return new Type(name, List.of(values));
  }
}
