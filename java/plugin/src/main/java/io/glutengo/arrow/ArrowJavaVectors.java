package io.glutengo.arrow;

import java.util.List;
import org.apache.arrow.memory.ArrowBuf;
import org.apache.arrow.vector.BaseFixedWidthVector;
import org.apache.arrow.vector.BaseVariableWidthVector;
import org.apache.arrow.vector.BitVector;
import org.apache.arrow.vector.DecimalVector;
import org.apache.arrow.vector.FieldVector;
import org.apache.arrow.vector.ValueVector;
import org.apache.arrow.vector.complex.ListVector;
import org.apache.arrow.vector.complex.StructVector;
import org.apache.spark.sql.vectorized.ArrowColumnVector;

/**
 * Hands the engine the buffers of Arrow Java's vectors. The classes are those that Spark ships.
 *
 * <p>A vector that is laid out otherwise than the engine expects is copied: 64-bit offsets, offsets
 * that start past zero, calendar intervals, and the low halves of decimals of up to 18 digits.
 */
final class ArrowJavaVectors {
  private ArrowJavaVectors() {}

  /** Returns an {@code ArrowArray} of a vector's first rows, made with an empty writer. */
  static long borrow(ColumnWriter column, ValueVector vector, int count) {
    if (count == 0 || count > vector.getValueCount() || !pointAtValues(column, vector, count)) {
      return column.write(new ArrowColumnVector(vector), 0, count);
    }
    int nulls = vector.getNullCount();
    ArrayStruct.setCounts(column.array, count, Math.min(nulls, count));
    ArrayStruct.setBuffer(column.array, 0, vector.getValidityBuffer().memoryAddress());
    return column.array;
  }

  private static boolean pointAtValues(ColumnWriter column, ValueVector vector, int count) {
    Layout layout = column.layout;
    if (vector instanceof DecimalVector decimals) {
      return pointAtDecimals(column, decimals, count);
    }
    if (vector instanceof BaseFixedWidthVector fixed) {
      boolean alike =
          vector instanceof BitVector
              ? layout == Layout.BOOLEAN
              : layout.isNumber() && 8 * fixed.getTypeWidth() == layout.bits;
      if (alike) {
        ArrayStruct.setBuffer(column.array, 1, fixed.getDataBufferAddress());
      }
      return alike;
    }
    if (vector instanceof BaseVariableWidthVector strings && layout.hasBytes()) {
      ArrayStruct.setBuffer(column.array, 1, strings.getOffsetBufferAddress());
      ArrayStruct.setBuffer(column.array, 2, strings.getDataBufferAddress());
      return end(strings.getOffsetBuffer(), count, strings.getDataBuffer().capacity()) >= 0;
    }
    if (vector instanceof ListVector list && (layout == Layout.ARRAY || layout == Layout.MAP)) {
      int elements = end(list.getOffsetBuffer(), count, list.getDataVector().getValueCount());
      ArrayStruct.setBuffer(column.array, 1, list.getOffsetBufferAddress());
      return elements > 0 && pointAtChildren(column, List.of(list.getDataVector()), elements);
    }
    return vector instanceof StructVector struct
        && (layout == Layout.STRUCT || layout == Layout.VARIANT)
        && pointAtChildren(column, struct.getChildrenFromFields(), count);
  }

  private static boolean pointAtDecimals(ColumnWriter column, DecimalVector vector, int count) {
    if (column.decimalType == null || column.decimalType.scale() != vector.getScale()) {
      return false;
    }
    if (column.layout == Layout.WIDE_DECIMAL) {
      ArrayStruct.setBuffer(column.array, 1, vector.getDataBufferAddress());
    } else {
      column.writeLowWords(vector.getDataBufferAddress(), count);
      column.finish();
    }
    return true;
  }

  private static boolean pointAtChildren(ColumnWriter column, List<FieldVector> fields, int count) {
    if (fields.size() != column.children.length) {
      return false;
    }
    for (int i = 0; i < fields.size(); i++) {
      ArrayStruct.setChild(column.array, i, borrow(column.children[i], fields.get(i), count));
    }
    return true;
  }

  /**
   * Returns where some rows' values end, or -1 unless they start at zero and end within a limit.
   */
  private static int end(ArrowBuf offsets, int count, long limit) {
    int end = offsets.getInt(4L * count);
    return offsets.getInt(0) == 0 && end <= limit ? end : -1;
  }
}
