package io.glutengo.fuzz;

import java.util.List;

/** A query, and its columns. No other relation of the statement has a column of the same name. */
record Relation(String sql, List<Term> columns) {

  /** A column or an expression. */
  record Term(String sql, Family family) {}

  /** Returns the text that follows FROM. */
  String source() {
    return "(" + sql + ")";
  }
}
