package io.glutengo.bench;

import java.math.BigDecimal;
import java.util.List;

/**
 * A query's rows as text, in the order in which they came.
 *
 * @param sortColumns the columns that the query orders by; empty if it is unordered
 */
record Answer(List<Column> columns, List<Integer> sortColumns, List<List<String>> rows) {
  /** Whether a column is floating-point and, if it is not, its digits after the point. */
  record Column(boolean floating, int scale) {}

  /** A value's text, alike in every engine; null stays null. */
  static String cell(Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.stripTrailingZeros().toPlainString();
    }
    return value == null ? null : value.toString();
  }
}
