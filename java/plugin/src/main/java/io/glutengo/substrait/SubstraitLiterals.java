package io.glutengo.substrait;

import com.google.protobuf.ByteString;
import io.substrait.proto.Expression.Literal;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.ArrayData;
import org.apache.spark.sql.catalyst.util.MapData;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.Decimal;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.unsafe.types.UTF8String;

/** Catalyst's internal values as Substrait literals. */
public final class SubstraitLiterals {
  private static final long MICROS_PER_SECOND = 1_000_000;
  private static final long MICROS_PER_DAY = 86_400 * MICROS_PER_SECOND;
  private static final int DECIMAL_BYTES = 16;

  private SubstraitLiterals() {}

  /**
   * Returns a value of a supported type as a literal. There is none for a string that is not valid
   * UTF-8, or for a value that the engine only carries.
   */
  public static Optional<Literal> of(Object value, DataType type) {
    Literal.Builder out = Literal.newBuilder();
    if (value == null) {
      return Optional.of(out.setNull(SubstraitTypes.of(type)).build());
    }
    switch (SubstraitTypes.kind(type)) {
      case "bool" -> out.setBoolean((Boolean) value);
      case "int8" -> out.setI8((Byte) value);
      case "int16" -> out.setI16((Short) value);
      case "int32" -> out.setI32((Integer) value);
      case "int64" -> out.setI64((Long) value);
      case "float32" -> out.setFp32((Float) value);
      case "float64" -> out.setFp64((Double) value);
      case "binary" -> out.setBinary(ByteString.copyFrom((byte[]) value));
      case "date" -> out.setDate((Integer) value);
      case "timestamp" -> out.setPrecisionTimestampTz(timestamp((Long) value));
      case "timestamp_ntz" -> out.setPrecisionTimestamp(timestamp((Long) value));
      case "year_month" -> out.setIntervalYearToMonth(yearMonth((Integer) value));
      case "day_time" -> out.setIntervalDayToSecond(dayTime((Long) value));
      case "decimal" -> out.setDecimal(decimal((Decimal) value, (DecimalType) type));
      case "string" -> {
        return Optional.of(ByteString.copyFrom(((UTF8String) value).getBytes()))
            .filter(ByteString::isValidUtf8)
            .map(bytes -> out.setStringBytes(bytes).build());
      }
      default -> {
        return nested(value, type);
      }
    }
    return Optional.of(out.build());
  }

  private static Literal.PrecisionTimestamp.Builder timestamp(long micros) {
    return Literal.PrecisionTimestamp.newBuilder()
        .setPrecision(SubstraitTypes.MICROSECONDS)
        .setValue(micros);
  }

  private static Literal.IntervalYearToMonth.Builder yearMonth(int months) {
    return Literal.IntervalYearToMonth.newBuilder().setYears(months / 12).setMonths(months % 12);
  }

  private static Literal.IntervalDayToSecond.Builder dayTime(long micros) {
    return Literal.IntervalDayToSecond.newBuilder()
        .setPrecision(SubstraitTypes.MICROSECONDS)
        .setDays((int) (micros / MICROS_PER_DAY))
        .setSeconds((int) (micros % MICROS_PER_DAY / MICROS_PER_SECOND))
        .setSubseconds(micros % MICROS_PER_SECOND);
  }

  private static Literal.Decimal.Builder decimal(Decimal value, DecimalType type) {
    BigInteger unscaled = value.toJavaBigDecimal().setScale(type.scale()).unscaledValue();
    byte[] littleEndian = new byte[DECIMAL_BYTES];
    for (int i = 0; i < DECIMAL_BYTES; i++) {
      littleEndian[i] = unscaled.shiftRight(Byte.SIZE * i).byteValue();
    }
    return Literal.Decimal.newBuilder()
        .setValue(ByteString.copyFrom(littleEndian))
        .setPrecision(type.precision())
        .setScale(type.scale());
  }

  private static Optional<Literal> nested(Object value, DataType type) {
    List<DataType> children = SubstraitTypes.children(type);
    return switch (SubstraitTypes.kind(type)) {
      case "array" -> elements((ArrayData) value, children.get(0)).map(all -> array(all, type));
      case "map" -> map((MapData) value, type);
      case "struct" ->
          all(children.size(), i -> of(field((InternalRow) value, i, children), children.get(i)))
              .map(Literal.Struct.newBuilder()::addAllFields)
              .map(struct -> Literal.newBuilder().setStruct(struct).build());
      default -> Optional.empty();
    };
  }

  private static Object field(InternalRow row, int i, List<DataType> types) {
    return row.isNullAt(i) ? null : row.get(i, types.get(i));
  }

  private static Literal array(List<Literal> elements, DataType type) {
    Literal.Builder out = Literal.newBuilder();
    return elements.isEmpty()
        ? out.setEmptyList(SubstraitTypes.of(type).getList()).build()
        : out.setList(Literal.List.newBuilder().addAllValues(elements)).build();
  }

  private static Optional<Literal> map(MapData map, DataType type) {
    Literal.Builder out = Literal.newBuilder();
    if (map.numElements() == 0) {
      return Optional.of(out.setEmptyMap(SubstraitTypes.of(type).getMap()).build());
    }
    List<DataType> children = SubstraitTypes.children(type);
    Optional<List<Literal>> keys = elements(map.keyArray(), children.get(0));
    Optional<List<Literal>> values = elements(map.valueArray(), children.get(1));
    if (keys.isEmpty() || values.isEmpty()) {
      return Optional.empty();
    }
    for (int i = 0; i < map.numElements(); i++) {
      out.getMapBuilder()
          .addKeyValuesBuilder()
          .setKey(keys.get().get(i))
          .setValue(values.get().get(i));
    }
    return Optional.of(out.build());
  }

  private static Optional<List<Literal>> elements(ArrayData array, DataType type) {
    return all(array.numElements(), i -> of(array.isNullAt(i) ? null : array.get(i, type), type));
  }

  private static Optional<List<Literal>> all(int count, Function<Integer, Optional<Literal>> part) {
    List<Literal> parts = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      part.apply(i).ifPresent(parts::add);
    }
    return parts.size() == count ? Optional.of(parts) : Optional.empty();
  }
}
