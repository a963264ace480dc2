package io.glutengo.arrow;

import org.apache.spark.sql.execution.vectorized.OffHeapColumnVector;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.unsafe.Platform;

/** Copies numbers out of Spark's on-heap and off-heap vectors in bulk. */
final class SparkVectors {
  private SparkVectors() {}

  /** Copies values from a vector that has no dictionary to an address. */
  static void copy(WritableColumnVector source, Layout layout, int from, int count, long to) {
    long width = layout.bits / 8;
    if (source instanceof OffHeapColumnVector offHeap) {
      Platform.copyMemory(
          null, offHeap.valuesNativeAddress() + width * from, null, to, width * count);
      return;
    }
    long bytes = width * count;
    switch (layout) {
      case BYTE -> copy(source.getBytes(from, count), Platform.BYTE_ARRAY_OFFSET, to, bytes);
      case SHORT -> copy(source.getShorts(from, count), Platform.SHORT_ARRAY_OFFSET, to, bytes);
      case INT -> copy(source.getInts(from, count), Platform.INT_ARRAY_OFFSET, to, bytes);
      case FLOAT -> copy(source.getFloats(from, count), Platform.FLOAT_ARRAY_OFFSET, to, bytes);
      case DOUBLE -> copy(source.getDoubles(from, count), Platform.DOUBLE_ARRAY_OFFSET, to, bytes);
      default -> copy(source.getLongs(from, count), Platform.LONG_ARRAY_OFFSET, to, bytes);
    }
  }

  private static void copy(Object array, long offset, long to, long bytes) {
    Platform.copyMemory(array, offset, null, to, bytes);
  }
}
