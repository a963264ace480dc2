package io.glutengo.aggregate;

import io.glutengo.plan.Projection;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.substrait.ExpressionTranslator;
import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.AggregateFunction;
import java.util.HexFormat;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Collect;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataTypes;

/**
 * The functions whose buffer is an object that Spark serializes: collections and bloom filters. No
 * expression turns such a buffer into a result, so the engine's last aggregate yields the result.
 */
final class SerializedBuffers {
  private static final int BLOOM_PREFIX_BYTES = 16;

  private SerializedBuffers() {}

  static boolean usedBy(AggregateExpression call) {
    return call.aggregateFunction() instanceof TypedImperativeAggregate;
  }

  static void requireSupported(AggregateExpression call, boolean grouped) {
    if (grouped && call.aggregateFunction() instanceof BloomFilterAggregate) {
      throw new StaysOnSpark("the engine builds no bloom filter for each group");
    }
    if (call.aggregateFunction() instanceof CollectSet set) {
      SetOrder.requireSupported(set, Measures.merges(call));
    }
  }

  /** A set's order depends on the sizes of its parts, so there must be one per task. */
  static boolean forbidsFlushing(AggregateExpression call) {
    return call.aggregateFunction() instanceof CollectSet;
  }

  /** Returns the columns that the last aggregate yields, with the result first. */
  static List<Attribute> finished(AggregateExpression call) {
    Attribute result = Projection.attributeFor(call.aggregateFunction());
    return call.aggregateFunction() instanceof CollectSet
        ? List.of(result, Projection.attributeFor(new Literal(0, DataTypes.IntegerType)))
        : List.of(result);
  }

  /** Tells the engine what a binary buffer's type does not. */
  static void describe(
      AggregateExpression call,
      AggregateFunction.Builder function,
      ExpressionTranslator translator) {
    if (call.aggregateFunction() instanceof Collect<?> collect) {
      function.addArgumentsBuilder().setType(SubstraitTypes.of(collect.child().dataType()));
      if (collect instanceof CollectSet set) {
        function.addAllOptions(SetOrder.options(set, translator));
      }
    } else if (call.aggregateFunction() instanceof BloomFilterAggregate bloom) {
      byte[] empty = bloom.serialize(bloom.createAggregationBuffer());
      String prefix = HexFormat.of().formatHex(empty, 0, BLOOM_PREFIX_BYTES);
      function.addOptionsBuilder().setName("prefix").addPreference(prefix);
      function
          .addOptionsBuilder()
          .setName("nullIfEmpty")
          .addPreference(String.valueOf(Measures.finishes(call)));
    }
  }
}
