package io.glutengo.arrow;

import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.BinaryType;
import org.apache.spark.sql.types.BooleanType;
import org.apache.spark.sql.types.ByteType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DateType;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;
import org.apache.spark.sql.types.IntegerType;
import org.apache.spark.sql.types.LongType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.Metadata;
import org.apache.spark.sql.types.NullType;
import org.apache.spark.sql.types.ShortType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.TimestampNTZType;
import org.apache.spark.sql.types.TimestampType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** How Spark hands out a type's values, and how they lie in an Arrow array. */
enum Layout {
  NULL(8),
  BOOLEAN(1),
  BYTE(8),
  SHORT(16),
  INT(32),
  LONG(64),
  FLOAT(32),
  DOUBLE(64),
  NARROW_DECIMAL(64),
  WIDE_DECIMAL(128),
  STRING(32),
  BINARY(32),
  ARRAY(32),
  MAP(32),
  STRUCT(0),
  INTERVAL(0),
  VARIANT(0);

  /** The size of a row in the array's second buffer, which has values or offsets. */
  final int bits;

  Layout(int bits) {
    this.bits = bits;
  }

  /** Tells whether a value is one of Java's primitive numbers. */
  boolean isNumber() {
    return switch (this) {
      case BYTE, SHORT, INT, LONG, FLOAT, DOUBLE, NARROW_DECIMAL -> true;
      default -> false;
    };
  }

  boolean hasBytes() {
    return this == STRING || this == BINARY;
  }

  boolean hasOffsets() {
    return hasBytes() || this == ARRAY || this == MAP;
  }

  static Layout of(DataType sparkType) {
    DataType declared = StorageTypes.withoutUserDefinedType(sparkType);
    DataType type = StorageTypes.of(declared);
    if (declared instanceof CalendarIntervalType) {
      return INTERVAL;
    } else if (StorageTypes.isVariant(declared)) {
      return VARIANT;
    } else if (type instanceof NullType) {
      return NULL;
    } else if (type instanceof BooleanType) {
      return BOOLEAN;
    } else if (type instanceof ByteType) {
      return BYTE;
    } else if (type instanceof ShortType) {
      return SHORT;
    } else if (type instanceof IntegerType
        || type instanceof DateType
        || type instanceof YearMonthIntervalType) {
      return INT;
    } else if (type instanceof LongType
        || type instanceof TimestampType
        || type instanceof TimestampNTZType
        || type instanceof DayTimeIntervalType) {
      return LONG;
    } else if (type instanceof FloatType) {
      return FLOAT;
    } else if (type instanceof DoubleType) {
      return DOUBLE;
    } else if (type instanceof DecimalType decimal) {
      return decimal.precision() <= Decimal.MAX_LONG_DIGITS() ? NARROW_DECIMAL : WIDE_DECIMAL;
    } else if (type instanceof StringType) {
      return STRING;
    } else if (type instanceof BinaryType) {
      return BINARY;
    } else if (type instanceof ArrayType) {
      return ARRAY;
    } else if (type instanceof MapType) {
      return MAP;
    } else if (type instanceof StructType) {
      return STRUCT;
    }
    throw new IllegalArgumentException("gluten-go cannot hold values of " + type.catalogString());
  }

  /** Returns the types of an Arrow array's children. A map's only child has its entries. */
  static List<DataType> childTypes(DataType sparkType) {
    DataType type = StorageTypes.of(sparkType);
    if (type instanceof ArrayType array) {
      return List.of(array.elementType());
    } else if (type instanceof MapType map) {
      return List.of(structOf(List.of(map.keyType(), map.valueType())));
    } else if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).map(StructField::dataType).toList();
    }
    return List.of();
  }

  static StructType structOf(List<DataType> types) {
    return new StructType(
        types.stream()
            .map(type -> new StructField("", type, true, Metadata.empty()))
            .toArray(StructField[]::new));
  }
}
