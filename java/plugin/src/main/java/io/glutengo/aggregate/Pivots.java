package io.glutengo.aggregate;

import io.glutengo.plan.Scala;
import io.glutengo.substrait.SubstraitLiterals;
import io.substrait.proto.AggregateFunction;
import io.substrait.proto.Expression.Literal;
import java.util.List;
import java.util.Optional;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.CreateArray;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;
import org.apache.spark.sql.catalyst.optimizer.NormalizeNaNAndZero;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.AtomicType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DoubleType;
import org.apache.spark.sql.types.FloatType;

/** The aggregate of {@code PIVOT}, which looks each row's key up in a Scala map. */
final class Pivots {
  private Pivots() {}

  /** The values must be distinct and valid UTF-8. Spark fails on a null array or struct. */
  static boolean isSupported(PivotFirst pivot) {
    List<Object> keys = Scala.list(pivot.pivotColumnValues());
    Expression key = pivot.pivotColumn();
    return !keys.isEmpty()
        && keys.size() == pivot.indexSize()
        && (key.dataType() instanceof AtomicType || !(key.nullable() || keys.contains(null)))
        && list(pivot).isPresent();
  }

  /** The engine compares floats by their bits. */
  static List<Expression> arguments(PivotFirst pivot) {
    Expression key = pivot.pivotColumn();
    boolean isFloat = key.dataType() instanceof FloatType || key.dataType() instanceof DoubleType;
    return List.of(isFloat ? new NormalizeNaNAndZero(key) : key, pivot.valueColumn());
  }

  static void describe(PivotFirst pivot, AggregateFunction.Builder function) {
    function.addArgumentsBuilder().getValueBuilder().setLiteral(list(pivot).orElseThrow());
    int nullSlot = Scala.list(pivot.pivotColumnValues()).indexOf(null);
    if (nullSlot >= 0) {
      function.addOptionsBuilder().setName("nullSlot").addPreference(Integer.toString(nullSlot));
    }
  }

  static Expression result(List<Attribute> buffer) {
    return new CreateArray(Scala.<Expression>seq(buffer), false);
  }

  private static Optional<Literal> list(PivotFirst pivot) {
    Object[] keys = Scala.list(pivot.pivotColumnValues()).stream().map(Pivots::matched).toArray();
    DataType type = DataTypes.createArrayType(pivot.pivotColumn().dataType());
    return SubstraitLiterals.of(new GenericArrayData(keys), type);
  }

  /** Returns the key that a listed one equals in Scala, which for NaN and bytes is none. */
  private static Object matched(Object key) {
    if (key instanceof Double number) {
      return number.isNaN() ? null : Double.valueOf(number + 0.0);
    } else if (key instanceof Float number) {
      return number.isNaN() ? null : Float.valueOf(number + 0.0f);
    }
    return key instanceof byte[] ? null : key;
  }
}
