package io.glutengo.estimate;

import java.util.List;

/** The columns that a join compares for equality, in pairs. */
public record JoinKeys(List<Column> left, List<Column> right) {

  /** Returns the number of keys that the rows of both sides are spread over. */
  public double combinations() {
    double most = 1;
    double product = 1;
    for (int i = 0; i < left.size(); i++) {
      double values = values(left.get(i), right.get(i));
      most = Math.max(most, values);
      product *= values;
    }
    // The parts of a key are seldom independent: it most often names a row of the smaller table.
    return Math.max(most, Math.min(product, Math.min(tableRows(left), tableRows(right))));
  }

  /** Returns the share of the left rows that some of so many right rows match. */
  public double matchedShare(double rightRows) {
    double present = right.stream().mapToDouble(Column::distinct).reduce(1, (a, b) -> a * b);
    return Math.min(1, Math.min(present, rightRows) / combinations());
  }

  /** Two columns with much the same range have one domain, which both counts overstate. */
  private static double values(Column a, Column b) {
    double shared = Math.min(a.domain(), b.domain());
    boolean rangesDiffer = Math.max(a.span(), b.span()) > 2 * Math.min(a.span(), b.span());
    return rangesDiffer ? Math.max(shared, Math.max(a.distinct(), b.distinct())) : shared;
  }

  private static double tableRows(List<Column> columns) {
    return columns.stream().mapToDouble(Column::tableRows).max().orElse(1);
  }
}
