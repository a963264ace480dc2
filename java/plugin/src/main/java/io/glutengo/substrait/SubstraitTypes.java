package io.glutengo.substrait;

import static io.substrait.proto.Type.Nullability.NULLABILITY_NULLABLE;

import io.glutengo.arrow.StorageTypes;
import io.substrait.proto.NamedStruct;
import io.substrait.proto.Type;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DayTimeIntervalType;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.YearMonthIntervalType;

/** Which of Spark's types the engine has, and their Substrait form. */
public final class SubstraitTypes {
  /** How many arrays, maps and structs may enclose a value. It bounds the engine's recursion. */
  public static final int MAX_DEPTH = 64;

  static final int MICROSECONDS = 6;

  private static final Map<DataType, String> SIMPLE_KINDS =
      Map.ofEntries(
          Map.entry(DataTypes.NullType, "null"),
          Map.entry(DataTypes.BooleanType, "bool"),
          Map.entry(DataTypes.ByteType, "int8"),
          Map.entry(DataTypes.ShortType, "int16"),
          Map.entry(DataTypes.IntegerType, "int32"),
          Map.entry(DataTypes.LongType, "int64"),
          Map.entry(DataTypes.FloatType, "float32"),
          Map.entry(DataTypes.DoubleType, "float64"),
          Map.entry(DataTypes.StringType, "string"),
          Map.entry(DataTypes.BinaryType, "binary"),
          Map.entry(DataTypes.DateType, "date"),
          Map.entry(DataTypes.TimestampType, "timestamp"),
          Map.entry(DataTypes.TimestampNTZType, "timestamp_ntz"));
  private static final String NO_KIND = "none";

  private SubstraitTypes() {}

  /** Returns whether the engine can carry columns of a type. */
  public static boolean isSupported(DataType type) {
    return isSupported(type, MAX_DEPTH);
  }

  private static boolean isSupported(DataType type, int levels) {
    DataType stored = StorageTypes.of(type);
    return levels >= 0
        && !kind(stored).equals(NO_KIND)
        && children(stored).stream().allMatch(child -> isSupported(child, levels - 1));
  }

  /** Returns why the engine cannot carry a type that is not supported. */
  public static String objection(DataType type) {
    return isSupported(type, Integer.MAX_VALUE)
        ? "the engine has no type nested more than %d deep".formatted(MAX_DEPTH)
        : "the engine has no type " + type.simpleString();
  }

  /**
   * Returns whether a type's values compare and hash as the stored ones do. Only such a type may be
   * a key to group, join, sort or partition by. Collated strings, variants and users' types are
   * just carried.
   */
  public static boolean isComparable(DataType type) {
    return (!kind(type).equals(NO_KIND) || StorageTypes.isTime(type))
        && children(type).stream().allMatch(SubstraitTypes::isComparable);
  }

  /** Returns whether the engine knows what a type's values mean, and so can compute with them. */
  public static boolean isUnderstood(DataType type) {
    return !kind(type).equals(NO_KIND)
        && children(type).stream().allMatch(SubstraitTypes::isUnderstood);
  }

  /** Returns the name of a type's kind in the capability table. */
  static String kind(DataType type) {
    if (type instanceof DecimalType decimal) {
      return decimal.scale() >= 0 ? "decimal" : NO_KIND;
    } else if (type instanceof YearMonthIntervalType) {
      return "year_month";
    } else if (type instanceof DayTimeIntervalType) {
      return "day_time";
    } else if (type instanceof ArrayType) {
      return "array";
    } else if (type instanceof MapType) {
      return "map";
    }
    return type instanceof StructType ? "struct" : SIMPLE_KINDS.getOrDefault(type, NO_KIND);
  }

  static List<DataType> children(DataType type) {
    if (type instanceof ArrayType array) {
      return List.of(array.elementType());
    } else if (type instanceof MapType map) {
      return List.of(map.keyType(), map.valueType());
    } else if (type instanceof StructType struct) {
      return Arrays.stream(struct.fields()).map(StructField::dataType).toList();
    }
    return List.of();
  }

  /** Returns the schema of columns of supported types. */
  public static NamedStruct schema(List<DataType> types) {
    return NamedStruct.newBuilder().setStruct(struct(types).getStruct()).build();
  }

  /** Returns a struct of supported types. */
  public static Type struct(List<DataType> fields) {
    Type.Struct.Builder struct = Type.Struct.newBuilder().setNullability(NULLABILITY_NULLABLE);
    fields.forEach(field -> struct.addTypes(of(field)));
    return Type.newBuilder().setStruct(struct).build();
  }

  /** Returns the Substrait form of a supported type. */
  public static Type of(DataType type) {
    DataType stored = StorageTypes.of(type);
    List<DataType> children = children(stored);
    Type.Nullability any = NULLABILITY_NULLABLE;
    Type.Builder out = Type.newBuilder();
    switch (kind(stored)) {
      case "null" -> out.getUserDefinedBuilder().setNullability(any);
      case "bool" -> out.getBoolBuilder().setNullability(any);
      case "int8" -> out.getI8Builder().setNullability(any);
      case "int16" -> out.getI16Builder().setNullability(any);
      case "int32" -> out.getI32Builder().setNullability(any);
      case "int64" -> out.getI64Builder().setNullability(any);
      case "float32" -> out.getFp32Builder().setNullability(any);
      case "float64" -> out.getFp64Builder().setNullability(any);
      case "string" -> out.getStringBuilder().setNullability(any);
      case "binary" -> out.getBinaryBuilder().setNullability(any);
      case "date" -> out.getDateBuilder().setNullability(any);
      case "timestamp" ->
          out.getPrecisionTimestampTzBuilder().setPrecision(MICROSECONDS).setNullability(any);
      case "timestamp_ntz" ->
          out.getPrecisionTimestampBuilder().setPrecision(MICROSECONDS).setNullability(any);
      case "year_month" -> out.getIntervalYearBuilder().setNullability(any);
      case "day_time" -> out.getIntervalDayBuilder().setPrecision(MICROSECONDS).setNullability(any);
      case "decimal" ->
          out.getDecimalBuilder()
              .setPrecision(((DecimalType) stored).precision())
              .setScale(((DecimalType) stored).scale())
              .setNullability(any);
      case "array" -> out.getListBuilder().setType(of(children.get(0))).setNullability(any);
      case "map" ->
          out.getMapBuilder()
              .setKey(of(children.get(0)))
              .setValue(of(children.get(1)))
              .setNullability(any);
      case "struct" -> out.mergeFrom(struct(children));
      default -> throw new IllegalArgumentException("The engine has no type " + type.sql());
    }
    return out.build();
  }
}
