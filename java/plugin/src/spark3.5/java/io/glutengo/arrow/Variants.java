package io.glutengo.arrow;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;

/** Stands in for the reader of a type that came with Spark 4. */
final class Variants {
  private Variants() {}

  @SuppressWarnings("DoNotCallSuggester") // Other Spark lines have a body.
  static InternalRow fields(SpecializedGetters source, int ordinal) {
    throw new AssertionError("Spark 3.5 has no variant type");
  }
}
