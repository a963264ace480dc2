package io.glutengo.aggregate;

import io.glutengo.plan.Scala;
import io.substrait.proto.AggregateFunction;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.IsNotNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.unsafe.types.UTF8String;

/**
 * {@code listagg}, whose children are the value, the delimiter and the order. Spark 3.5 lacks it.
 */
final class ListAggs {
  private ListAggs() {}

  static boolean includes(Expression function) {
    return function instanceof Collect && function.getClass().getSimpleName().equals("ListAgg");
  }

  private static List<SortOrder> order(Expression function) {
    return Scala.<Expression>list(function.children()).stream()
        .skip(2)
        .map(SortOrder.class::cast)
        .toList();
  }

  /** Returns the value and, unless it is the only key, the keys, which a null value spares. */
  static List<Expression> arguments(Expression function) {
    Expression value = function.children().head();
    List<Expression> keys = order(function).stream().map(SortOrder::child).toList();
    var arguments = new ArrayList<>(List.of(value));
    if (keys.size() != 1 || !keys.get(0).semanticEquals(value)) {
      for (Expression key : keys) {
        arguments.add(
            key instanceof Attribute
                ? key
                : new If(new IsNotNull(value), key, new Literal(null, key.dataType())));
      }
    }
    return arguments;
  }

  static DataType element(Expression function) {
    List<Expression> arguments = arguments(function);
    var struct = new StructType();
    for (Expression argument : arguments) {
      struct = struct.add("field" + struct.size(), argument.dataType());
    }
    return arguments.size() == 1 ? function.dataType() : struct;
  }

  static void describeResult(Expression function, AggregateFunction.Builder message) {
    Object delimiter = Scala.<Expression>list(function.children()).get(1).eval(InternalRow.empty());
    byte[] bytes = delimiter instanceof UTF8String text ? text.getBytes() : (byte[]) delimiter;
    String order =
        order(function).stream()
            .map(key -> (key.direction().sql() + " " + key.nullOrdering().sql()).replace(' ', '_'))
            .collect(Collectors.joining(" "));
    message
        .addOptionsBuilder()
        .setName("delimiter")
        .addPreference(bytes == null ? "" : HexFormat.of().formatHex(bytes));
    message.addOptionsBuilder().setName("order").addPreference(order);
  }
}
