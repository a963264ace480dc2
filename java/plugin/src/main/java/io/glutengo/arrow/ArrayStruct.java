package io.glutengo.arrow;

import org.apache.spark.unsafe.Platform;

/** The {@code ArrowArray} struct of Arrow's C Data Interface. Its offset is always zero here. */
final class ArrayStruct {
  private static final int LENGTH = 0;
  private static final int NULL_COUNT = 8;
  private static final int BUFFER_COUNT = 24;
  private static final int CHILD_COUNT = 32;
  private static final int BUFFERS = 40;
  private static final int CHILDREN = 48;
  private static final int SIZE = 80;

  private ArrayStruct() {}

  /** Returns a struct, followed by room for its pointers. The engine fills in {@code release}. */
  static long allocate(Allocator allocator, int buffers, int children) {
    long size = SIZE + 8L * (buffers + children);
    long array = allocator.reallocate(0, size);
    Platform.setMemory(array, (byte) 0, size);
    Platform.putLong(null, array + BUFFER_COUNT, buffers);
    Platform.putLong(null, array + CHILD_COUNT, children);
    Platform.putLong(null, array + BUFFERS, array + SIZE);
    Platform.putLong(null, array + CHILDREN, array + SIZE + 8L * buffers);
    return array;
  }

  static int length(long array) {
    return (int) Platform.getLong(null, array + LENGTH);
  }

  static int nullCount(long array) {
    return (int) Platform.getLong(null, array + NULL_COUNT);
  }

  static long buffer(long array, int index) {
    return Platform.getLong(null, slot(array + BUFFERS, index));
  }

  static long child(long array, int index) {
    return Platform.getLong(null, slot(array + CHILDREN, index));
  }

  static void setCounts(long array, int length, int nullCount) {
    Platform.putLong(null, array + LENGTH, length);
    Platform.putLong(null, array + NULL_COUNT, nullCount);
  }

  static void setBuffer(long array, int index, long address) {
    Platform.putLong(null, slot(array + BUFFERS, index), address);
  }

  static void setChild(long array, int index, long child) {
    Platform.putLong(null, slot(array + CHILDREN, index), child);
  }

  private static long slot(long field, int index) {
    return Platform.getLong(null, field) + 8L * index;
  }
}
