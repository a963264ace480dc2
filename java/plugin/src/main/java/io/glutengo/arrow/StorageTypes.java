package io.glutengo.arrow;

import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.CalendarIntervalType;
import org.apache.spark.sql.types.CharType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;
import org.apache.spark.sql.types.VarcharType;

/** How the engine stores the Spark types that it has no kind for. */
public final class StorageTypes {
  // The fields are in the order in which ColumnVector reads its children.
  private static final StructType CALENDAR_INTERVAL =
      new StructType()
          .add("months", DataTypes.IntegerType)
          .add("days", DataTypes.IntegerType)
          .add("microseconds", DataTypes.LongType);
  private static final StructType VARIANT =
      new StructType().add("value", DataTypes.BinaryType).add("metadata", DataTypes.BinaryType);

  private StorageTypes() {}

  /**
   * Returns the type that stores a type's values. The children of an {@link ArrayType}, {@link
   * MapType} or {@link StructType} are left as they are.
   */
  public static DataType of(DataType sparkType) {
    DataType type = withoutUserDefinedType(sparkType);
    if (type instanceof StringType || type instanceof CharType || type instanceof VarcharType) {
      return DataTypes.StringType;
    }
    if (type instanceof CalendarIntervalType) {
      return CALENDAR_INTERVAL;
    }
    if (isVariant(type)) {
      return VARIANT;
    }
    return isTime(type) ? DataTypes.LongType : type;
  }

  static DataType withoutUserDefinedType(DataType type) {
    return type instanceof UserDefinedType<?> defined
        ? withoutUserDefinedType(defined.sqlType())
        : type;
  }

  /** Returns whether a type is a time of day, which is stored as its nanoseconds. */
  public static boolean isTime(DataType type) {
    return isNamed(type, "TimeType");
  }

  public static boolean isVariant(DataType type) {
    return isNamed(type, "VariantType") || isNamed(type, "VariantType$");
  }

  /** Recognizes the classes that not every Spark line has. */
  private static boolean isNamed(DataType type, String simpleName) {
    return type.getClass().getName().equals("org.apache.spark.sql.types." + simpleName);
  }
}
