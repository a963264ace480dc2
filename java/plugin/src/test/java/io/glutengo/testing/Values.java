package io.glutengo.testing;

import io.glutengo.arrow.StorageTypes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.SpecializedGetters;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.unsafe.types.UTF8String;

/** Catalyst's values as Java objects that are equal only if the values are the same. */
final class Values {
  private static final double TOLERANCE = 1e-9;

  private Values() {}

  static List<Object> fields(InternalRow row, StructType type) {
    var fields = new ArrayList<Object>();
    for (int i = 0; i < type.size(); i++) {
      fields.add(of(row, i, type.fields()[i].dataType()));
    }
    return fields;
  }

  private static List<Object> elements(ArrayData array, DataType type) {
    return IntStream.range(0, array.numElements()).mapToObj(i -> of(array, i, type)).toList();
  }

  private static Object of(SpecializedGetters parent, int position, DataType type) {
    if (type instanceof UserDefinedType<?> custom) {
      return of(parent, position, custom.sqlType());
    }
    Object value = parent.isNullAt(position) ? null : parent.get(position, type);
    if (value instanceof UTF8String text) {
      boolean valid = UTF8String.fromString(text.toString()).equals(text);
      return valid ? "'" + text + "'" : hex(text.getBytes());
    } else if (value instanceof byte[] bytes) {
      return hex(bytes);
    } else if (value instanceof Decimal decimal) {
      return decimal.toJavaBigDecimal();
    } else if (value instanceof InternalRow struct) {
      return fields(struct, (StructType) type);
    } else if (value instanceof ArrayData array) {
      return elements(array, ((ArrayType) type).elementType());
    } else if (value instanceof MapData map && type instanceof MapType entries) {
      return Arrays.asList(
          elements(map.keyArray(), entries.keyType()),
          elements(map.valueArray(), entries.valueType()));
    } else if (value != null && StorageTypes.isVariant(type)) {
      return variantBytes(value);
    }
    return value == null || value instanceof Number ? value : value.toString();
  }

  /** Spark 3.5 lacks the class. Its text would hide how the value is encoded. */
  private static Object variantBytes(Object variant) {
    try {
      return variant.getClass().getMethod("debugString").invoke(variant);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot read a variant", e);
    }
  }

  private static String hex(byte[] bytes) {
    return "X'" + HexFormat.of().formatHex(bytes) + "'";
  }

  /** Tells whether two values are equal but for the last digits of floating-point numbers. */
  static boolean close(Object a, Object b) {
    return equalWithin(a, b, TOLERANCE);
  }

  /** Tells whether two values are equal but for the sign of zeros, as in a sort. */
  static boolean tie(Object a, Object b) {
    return equalWithin(a, b, 0);
  }

  private static boolean equalWithin(Object a, Object b, double tolerance) {
    if (a == null || b == null || a.equals(b)) {
      return (a == null) == (b == null);
    }
    if (a instanceof List<?> x && b instanceof List<?> y) {
      return x.size() == y.size()
          && IntStream.range(0, x.size()).allMatch(i -> equalWithin(x.get(i), y.get(i), tolerance));
    }
    if (a instanceof Double || a instanceof Float) {
      double x = ((Number) a).doubleValue();
      double y = ((Number) b).doubleValue();
      return Double.isFinite(x) && Math.abs(x - y) <= tolerance * Math.max(Math.abs(x), 1e-3);
    }
    return false;
  }
}
