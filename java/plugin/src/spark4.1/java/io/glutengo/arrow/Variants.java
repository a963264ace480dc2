package io.glutengo.arrow;

import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.unsafe.types.VariantVal;

/** Reads the variant type. */
final class Variants {
  private Variants() {}

  /** Returns a variant as the struct that {@link StorageTypes} stores. */
  static InternalRow fields(SpecializedGetters source, int ordinal) {
    VariantVal variant = source.getVariant(ordinal);
    return new GenericInternalRow(new Object[] {variant.getValue(), variant.getMetadata()});
  }
}
