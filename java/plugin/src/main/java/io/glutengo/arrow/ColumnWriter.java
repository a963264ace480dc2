package io.glutengo.arrow;

import java.math.BigInteger;
import java.util.Arrays;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.execution.vectorized.WritableColumnVector;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.CalendarInterval;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * Appends Spark's values to an Arrow array. It switches on the layout, since a subclass per type
 * would cost a call per value that the JIT cannot inline.
 */
final class ColumnWriter {
  private static final int FIRST_CAPACITY = 64;

  final Layout layout;
  final DecimalType decimalType;
  final ColumnWriter[] children;
  final long array;

  private final BatchWriter batch;

  private int length;
  private int capacity;
  private int nullCount;
  private long validity;
  private long values;
  private long bytes;
  private int byteCount;
  private int byteCapacity;

  ColumnWriter(BatchWriter batch, DataType type) {
    this.batch = batch;
    layout = Layout.of(type);
    decimalType = StorageTypes.of(type) instanceof DecimalType decimal ? decimal : null;
    children =
        Layout.childTypes(type).stream()
            .map(child -> new ColumnWriter(batch, child))
            .toArray(ColumnWriter[]::new);
    int buffers = layout.hasBytes() ? 3 : layout.bits > 0 ? 2 : 1;
    array = ArrayStruct.allocate(batch.allocator, buffers, children.length);
    grow();
    if (layout.hasOffsets()) {
      Platform.putInt(null, values, 0);
    }
  }

  /** Returns what a row takes apart from strings and elements. */
  long fixedBits() {
    return layout.bits > 0
        ? layout.bits
        : Arrays.stream(children).mapToLong(ColumnWriter::fixedBits).sum();
  }

  void reset() {
    if (nullCount > 0) {
      Platform.setMemory(validity, (byte) -1, (length + 7L) / 8);
    }
    length = 0;
    nullCount = 0;
    byteCount = 0;
    for (ColumnWriter child : children) {
      child.reset();
    }
  }

  /** Returns the address of the {@code ArrowArray}, which is valid until the next change. */
  long finish() {
    ArrayStruct.setCounts(array, length, nullCount);
    ArrayStruct.setBuffer(array, 0, validity);
    if (layout.bits > 0) {
      ArrayStruct.setBuffer(array, 1, values);
    }
    if (layout.hasBytes()) {
      ArrayStruct.setBuffer(array, 2, bytes);
    }
    for (int i = 0; i < children.length; i++) {
      ArrayStruct.setChild(array, i, children[i].finish());
    }
    return array;
  }

  private void grow() {
    int grown = Math.max(FIRST_CAPACITY, Math.multiplyExact(capacity, 2));
    validity = batch.allocator.reallocate(validity, grown / 8);
    Platform.setMemory(validity + capacity / 8, (byte) -1, (grown - capacity) / 8);
    if (layout.bits > 0) {
      // Offsets take one entry more than there are rows.
      values = batch.allocator.reallocate(values, grown / 8L * layout.bits + 4);
    }
    capacity = grown;
  }

  private int addRow() {
    if (length == capacity) {
      grow();
    }
    return length++;
  }

  /** Adds a row, and returns the address of its value. */
  private long addValue(long width) {
    int row = addRow();
    return values + width * row;
  }

  private void addOffset(int end) {
    Platform.putInt(null, addValue(4) + 4, end);
  }

  /** Writes some rows of a vector to an empty array, in bulk where Spark's own vectors allow. */
  long write(ColumnVector source, int from, int count) {
    if (source instanceof WritableColumnVector vector && isBulk(vector)) {
      writeBulk(vector, from, count);
    } else {
      var rows = new ColumnarArray(source, from, count);
      for (int row = 0; row < count && !batch.isAbandoned(); row++) {
        append(rows, row);
      }
    }
    return finish();
  }

  private boolean isBulk(WritableColumnVector vector) {
    return layout.isNumber()
        && !vector.hasDictionary()
        && (decimalType == null || !DecimalType.is32BitDecimalType(decimalType));
  }

  private void writeBulk(WritableColumnVector source, int from, int count) {
    // A vector that is all null may have no values at all.
    while (length < count && source.isNullAt(from + length)) {
      appendNull();
    }
    if (length == count) {
      return;
    }
    while (capacity < count) {
      grow();
    }
    long width = layout.bits / 8;
    SparkVectors.copy(source, layout, from + length, count - length, values + width * length);
    for (int row = length; row < count; row++) {
      if (source.isNullAt(from + row)) {
        // What Spark left under a null need not be a value of the type.
        length = row;
        appendNull();
      }
    }
    length = count;
  }

  /** Writes Arrow's 16-byte decimals to an empty array of narrow ones, and marks no nulls. */
  void writeLowWords(long decimals, int count) {
    for (int row = 0; row < count; row++) {
      Platform.putLong(null, addValue(8), Platform.getLong(null, decimals + 16L * row));
    }
  }

  private void appendAll(ArrayData source) {
    for (int i = 0, count = source.numElements(); i < count; i++) {
      append(source, i);
    }
  }

  void append(SpecializedGetters source, int ordinal) {
    if (source.isNullAt(ordinal)) {
      appendNull();
      return;
    }
    switch (layout) {
      case BOOLEAN -> appendBoolean(source.getBoolean(ordinal));
      case BYTE -> Platform.putByte(null, addValue(1), source.getByte(ordinal));
      case SHORT -> Platform.putShort(null, addValue(2), source.getShort(ordinal));
      case INT -> Platform.putInt(null, addValue(4), source.getInt(ordinal));
      case LONG -> Platform.putLong(null, addValue(8), source.getLong(ordinal));
      case FLOAT -> Platform.putFloat(null, addValue(4), source.getFloat(ordinal));
      case DOUBLE -> Platform.putDouble(null, addValue(8), source.getDouble(ordinal));
      case NARROW_DECIMAL, WIDE_DECIMAL -> appendDecimal(source, ordinal);
      case STRING -> appendBytes(source.getUTF8String(ordinal));
      case BINARY -> appendBytes(UTF8String.fromBytes(source.getBinary(ordinal)));
      default -> appendNested(source, ordinal);
    }
  }

  private void appendNested(SpecializedGetters source, int ordinal) {
    switch (layout) {
      case ARRAY -> appendArray(source.getArray(ordinal));
      case MAP -> appendMap(source.getMap(ordinal));
      case STRUCT -> appendStruct(source.getStruct(ordinal, children.length));
      case INTERVAL -> appendInterval(source.getInterval(ordinal));
      case VARIANT -> appendStruct(Variants.fields(source, ordinal));
      default -> appendNull();
    }
  }

  void appendNull() {
    switch (layout) {
      case BOOLEAN -> appendBoolean(false);
      case NULL, BYTE -> Platform.putByte(null, addValue(1), (byte) 0);
      case SHORT -> Platform.putShort(null, addValue(2), (short) 0);
      case INT, FLOAT -> Platform.putInt(null, addValue(4), 0);
      case LONG, DOUBLE, NARROW_DECIMAL -> Platform.putLong(null, addValue(8), 0);
      case WIDE_DECIMAL -> appendWide(0, 0);
      case STRING, BINARY -> addOffset(byteCount);
      case ARRAY, MAP -> addOffset(children[0].length);
      case STRUCT, INTERVAL, VARIANT -> {
        addRow();
        for (ColumnWriter child : children) {
          child.appendNull();
        }
      }
    }
    setBit(validity, length - 1, false);
    nullCount++;
  }

  private static void setBit(long bits, int row, boolean value) {
    long address = bits + (row >>> 3);
    int others = Platform.getByte(null, address) & ~(1 << (row & 7));
    Platform.putByte(null, address, (byte) (others | ((value ? 1 : 0) << (row & 7))));
  }

  private void appendBoolean(boolean value) {
    int row = addRow();
    setBit(values, row, value);
  }

  private void appendDecimal(SpecializedGetters source, int ordinal) {
    if (layout == Layout.NARROW_DECIMAL && source instanceof UnsafeRow) {
      Platform.putLong(null, addValue(8), source.getLong(ordinal));
      return;
    }
    int precision = decimalType.precision();
    int scale = decimalType.scale();
    Decimal value = source.getDecimal(ordinal, precision, scale);
    if (value.precision() != precision || value.scale() != scale) {
      // A generic row can hold any decimal. Spark's own rows round it, or store null.
      value = value.clone();
      if (!value.changePrecision(precision, scale)) {
        appendNull();
        return;
      }
    }
    if (layout == Layout.NARROW_DECIMAL) {
      Platform.putLong(null, addValue(8), value.toUnscaledLong());
    } else {
      BigInteger unscaled = value.toJavaBigDecimal().unscaledValue();
      long low = unscaled.longValue();
      appendWide(low, unscaled.bitLength() < 64 ? low >> 63 : unscaled.shiftRight(64).longValue());
    }
  }

  private void appendWide(long low, long high) {
    long address = addValue(16);
    Platform.putLong(null, address, low);
    Platform.putLong(null, address + 8, high);
  }

  private void appendBytes(UTF8String value) {
    int size = value.numBytes();
    if (size > byteCapacity - byteCount) {
      growBytes((long) byteCount + size);
    }
    value.writeToMemory(null, bytes + byteCount);
    byteCount += size;
    batch.variableBytes += size;
    addOffset(byteCount);
  }

  private void growBytes(long needed) {
    if (needed > Integer.MAX_VALUE) {
      throw new IllegalArgumentException("One column of a batch has more than 2 GiB of strings");
    }
    byteCapacity = (int) Math.min(Math.max(needed, 2L * byteCapacity + 512), Integer.MAX_VALUE);
    bytes = batch.allocator.reallocate(bytes, byteCapacity);
  }

  private void appendArray(ArrayData elements) {
    children[0].appendAll(elements);
    batch.variableBytes += 8L * elements.numElements();
    addOffset(children[0].length);
  }

  private void appendMap(MapData map) {
    ColumnWriter entries = children[0];
    entries.children[0].appendAll(map.keyArray());
    entries.children[1].appendAll(map.valueArray());
    while (entries.length < entries.children[0].length) {
      entries.addRow();
    }
    batch.variableBytes += 16L * map.numElements();
    addOffset(entries.length);
  }

  private void appendStruct(InternalRow fields) {
    addRow();
    for (int i = 0; i < children.length; i++) {
      children[i].append(fields, i);
    }
  }

  private void appendInterval(CalendarInterval interval) {
    addRow();
    Platform.putInt(null, children[0].addValue(4), interval.months);
    Platform.putInt(null, children[1].addValue(4), interval.days);
    Platform.putLong(null, children[2].addValue(8), interval.microseconds);
  }
}
