package io.glutengo.estimate;

import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.types.DataType;

/**
 * What is known of a column's values. NaN stands for a bound or a width that is not known.
 *
 * @param distinct how many values are left in it
 * @param domain how many values it has in its table, between {@code min} and {@code max}
 * @param tableRows the rows of its table, which bound the combinations with its neighbours
 * @param width the bytes of a value in one of Spark's rows
 */
public record Column(
    double distinct,
    double domain,
    double tableRows,
    double min,
    double max,
    double nullShare,
    double width) {

  /** The bytes of every field in Spark's rows, besides those of a value of variable length. */
  static final int SLOT = 8;

  /** Returns a column whose values may all differ. */
  static Column unknown(DataType type, double rows) {
    return new Column(rows, rows, rows, Double.NaN, Double.NaN, 0, fixedWidth(type));
  }

  static double fixedWidth(DataType type) {
    if (UnsafeRow.isFixedLength(type)) {
      return SLOT;
    }
    return UnsafeRow.isMutable(type) ? 3 * SLOT : Double.NaN;
  }

  double span() {
    return max - min;
  }

  Column withAtMost(double values) {
    return values >= distinct
        ? this
        : new Column(values, domain, tableRows, min, max, nullShare, width);
  }

  /** Returns the column once a condition on it has left a share of its values. */
  Column narrowed(double share, double low, double high) {
    return new Column(
        Math.max(1, distinct * share), Math.max(1, domain * share), tableRows, low, high, 0, width);
  }

  /** Returns a function of this column. */
  Column mappedTo(DataType type) {
    return new Column(
        distinct, domain, tableRows, Double.NaN, Double.NaN, nullShare, fixedWidth(type));
  }

  /** Returns the column that has the values of both, which are taken to be much the same. */
  Column union(Column other) {
    return new Column(
        Math.max(distinct, other.distinct),
        Math.max(domain, other.domain),
        tableRows + other.tableRows,
        Math.min(min, other.min),
        Math.max(max, other.max),
        Math.max(nullShare, other.nullShare),
        Math.max(width, other.width));
  }
}
