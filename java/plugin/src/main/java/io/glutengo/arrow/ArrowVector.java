package io.glutengo.arrow;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.vectorized.ColumnVector;
import org.apache.spark.sql.vectorized.ColumnarArray;
import org.apache.spark.sql.vectorized.ColumnarMap;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * A view of an Arrow array that the engine owns. Strings point into it.
 *
 * <p>The engine never unmaps memory, and every read is checked against sizes kept here, so a thread
 * that outlives its task gets an exception and cannot crash the JVM.
 */
final class ArrowVector extends ColumnVector {
  private final Layout layout;
  private final ArrowVector[] children;

  private long array;
  private int length;
  private int nullCount;
  private long validity;
  private long values;
  private long bytes;
  private int byteCount;

  ArrowVector(DataType type) {
    super(StorageTypes.withoutUserDefinedType(type));
    layout = Layout.of(type);
    children = Layout.childTypes(type).stream().map(ArrowVector::new).toArray(ArrowVector[]::new);
  }

  void bind(long array) {
    this.array = array;
    length = ArrayStruct.length(array);
    nullCount = ArrayStruct.nullCount(array);
    validity = ArrayStruct.buffer(array, 0);
    if (layout.bits > 0) {
      values = ArrayStruct.buffer(array, 1);
    }
    if (layout.hasBytes()) {
      bytes = ArrayStruct.buffer(array, 2);
      byteCount = Platform.getInt(null, values + 4L * length);
    }
    for (int i = 0; i < children.length; i++) {
      children[i].bind(ArrayStruct.child(array, i));
    }
  }

  void unbind() {
    length = 0;
    for (ArrowVector child : children) {
      child.unbind();
    }
  }

  long array() {
    return array;
  }

  int length() {
    return length;
  }

  @Override
  public void close() {}

  @Override
  public boolean hasNull() {
    return nullCount > 0;
  }

  @Override
  public int numNulls() {
    return nullCount;
  }

  @Override
  public boolean isNullAt(int row) {
    return nullCount > 0 && !bit(validity, row);
  }

  private boolean bit(long bits, int row) {
    int packed = Platform.getByte(null, bits + (Objects.checkIndex(row, length) >>> 3));
    return ((packed >>> (row & 7)) & 1) != 0;
  }

  private long address(int row, long width) {
    return values + width * Objects.checkIndex(row, length);
  }

  @Override
  public boolean getBoolean(int row) {
    return bit(values, row);
  }

  @Override
  public byte getByte(int row) {
    return Platform.getByte(null, address(row, 1));
  }

  @Override
  public short getShort(int row) {
    return Platform.getShort(null, address(row, 2));
  }

  @Override
  public int getInt(int row) {
    return Platform.getInt(null, address(row, 4));
  }

  @Override
  public long getLong(int row) {
    return Platform.getLong(null, address(row, 8));
  }

  @Override
  public float getFloat(int row) {
    return Platform.getFloat(null, address(row, 4));
  }

  @Override
  public double getDouble(int row) {
    return Platform.getDouble(null, address(row, 8));
  }

  @Override
  public Decimal getDecimal(int row, int precision, int scale) {
    if (isNullAt(row)) {
      return null;
    }
    if (layout == Layout.NARROW_DECIMAL) {
      return Decimal.createUnsafe(getLong(row), precision, scale);
    }
    long low = Platform.getLong(null, address(row, 16));
    long high = Platform.getLong(null, address(row, 16) + 8);
    BigDecimal value =
        high == low >> 63
            ? BigDecimal.valueOf(low, scale)
            : new BigDecimal(
                new BigInteger(ByteBuffer.allocate(16).putLong(high).putLong(low).array()), scale);
    // A sum on its way to Spark's overflow check may have too many digits.
    return Decimal.apply(value, Math.max(precision, value.precision()), scale);
  }

  private int start(int row) {
    return getInt(row);
  }

  private int end(int row) {
    return Platform.getInt(null, address(row, 4) + 4);
  }

  @Override
  public UTF8String getUTF8String(int row) {
    if (isNullAt(row)) {
      return null;
    }
    int end = end(row);
    int start = Objects.checkFromToIndex(start(row), end, byteCount);
    return UTF8String.fromAddress(null, bytes + start, end - start);
  }

  @Override
  public byte[] getBinary(int row) {
    return isNullAt(row) ? null : getUTF8String(row).getBytes();
  }

  @Override
  public ColumnarArray getArray(int row) {
    return isNullAt(row) ? null : new ColumnarArray(children[0], start(row), end(row) - start(row));
  }

  @Override
  public ColumnarMap getMap(int row) {
    if (isNullAt(row)) {
      return null;
    }
    ArrowVector[] entries = children[0].children;
    return new ColumnarMap(entries[0], entries[1], start(row), end(row) - start(row));
  }

  @Override
  public ColumnVector getChild(int ordinal) {
    return children[ordinal];
  }
}
