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
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.TypedImperativeAggregate;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;

/**
 * The functions whose buffer no expression turns into a result, as a rule since it is an object
 * that Spark serializes. The engine's last aggregate yields their results.
 */
final class SerializedBuffers {
  private static final int BLOOM_PREFIX_BYTES = 16;

  private SerializedBuffers() {}

  static boolean usedBy(AggregateExpression call) {
    return call.aggregateFunction() instanceof TypedImperativeAggregate
        || call.aggregateFunction() instanceof HyperLogLogPlusPlus
        || Measures.isFolded(call);
  }

  static void requireSupported(AggregateExpression call, boolean grouped) {
    if (grouped && call.aggregateFunction() instanceof BloomFilterAggregate) {
      throw new StaysOnSpark("the engine builds no bloom filter for each group");
    }
  }

  /** A set's order or an estimate depends on the parts, so there must be one per task. */
  static boolean forbidsFlushing(AggregateExpression call) {
    var function = call.aggregateFunction();
    return function instanceof CollectSet
        || (Summaries.includes(function) && !(function instanceof HyperLogLogPlusPlus))
        || Measures.isFolded(call);
  }

  /** Returns the columns that the last aggregate yields, with the result first. */
  static List<Attribute> finished(AggregateExpression call) {
    Attribute result = Projection.attributeFor(call.aggregateFunction());
    return call.aggregateFunction() instanceof CollectSet && !Measures.isFolded(call)
        ? List.of(result, Projection.attributeFor(new Literal(0, DataTypes.IntegerType)))
        : List.of(result);
  }

  /** Tells the engine what a binary buffer's type does not. */
  static void describe(
      AggregateExpression call,
      AggregateFunction.Builder function,
      ExpressionTranslator translator) {
    if (Summaries.includes(call.aggregateFunction())) {
      addType(function, call.aggregateFunction().children().head().dataType());
      function.addAllOptions(Summaries.options(call.aggregateFunction(), Measures.finishes(call)));
    } else if (ListAggs.includes(call.aggregateFunction())) {
      addType(function, ListAggs.element(call.aggregateFunction()));
      if (Measures.finishes(call)) {
        ListAggs.describeResult(call.aggregateFunction(), function);
      }
    } else if (call.aggregateFunction() instanceof Collect<?> collect) {
      addType(function, collect.child().dataType());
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

  private static void addType(AggregateFunction.Builder function, DataType element) {
    function.addArgumentsBuilder().setType(SubstraitTypes.of(element));
  }
}
