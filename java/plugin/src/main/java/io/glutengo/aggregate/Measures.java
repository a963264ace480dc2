package io.glutengo.aggregate;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.glutengo.substrait.Capabilities;
import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.AggregateFunction;
import io.substrait.proto.AggregateRel;
import io.substrait.proto.AggregationPhase;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.If;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.CollectSet;
import org.apache.spark.sql.catalyst.expressions.aggregate.Complete$;
import org.apache.spark.sql.catalyst.expressions.aggregate.Final$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PartialMerge$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PivotFirst;

/** Translates one aggregate's functions, in order. */
final class Measures {
  private final Fragment fragment;
  private final Projection input;
  private int nextBufferColumn;

  /** The buffers to merge are the input's last columns, in the order of their functions. */
  Measures(Fragment fragment, Projection input, int inputWidth, List<AggregateExpression> all) {
    this.fragment = fragment;
    this.input = input;
    this.nextBufferColumn =
        inputWidth - all.stream().filter(Measures::merges).mapToInt(f -> buffer(f).size()).sum();
  }

  static void requireSupported(AggregateExpression call, boolean grouped) {
    if (isFolded(call)) {
      FoldedCall.requireSupported(call.aggregateFunction(), finishes(call));
    } else {
      SerializedBuffers.requireSupported(call, grouped);
      arguments(call).forEach(Supported::expression);
    }
    Scala.optional(call.filter()).ifPresent(Supported::expression);
  }

  /** Tells whether Spark's code computes a call, on the groups that the engine makes. */
  static boolean isFolded(AggregateExpression call) {
    var function = call.aggregateFunction();
    return !Capabilities.supports(function)
        || !Summaries.isSupported(function, finishes(call))
        || (function instanceof CollectSet set && !SetOrder.isKnown(set, merges(call)))
        || (function instanceof PivotFirst pivot && !Pivots.isSupported(pivot));
  }

  static boolean finishes(AggregateExpression call) {
    return call.mode() instanceof Final$ || call.mode() instanceof Complete$;
  }

  static boolean merges(AggregateExpression call) {
    return call.mode() instanceof Final$ || call.mode() instanceof PartialMerge$;
  }

  static List<Attribute> buffer(AggregateExpression call) {
    return Scala.list(call.aggregateFunction().aggBufferAttributes());
  }

  /** Returns the columns that the engine yields for a function. */
  static List<Attribute> yielded(AggregateExpression call) {
    return finishes(call) && SerializedBuffers.usedBy(call)
        ? SerializedBuffers.finished(call)
        : buffer(call);
  }

  private static List<Expression> arguments(AggregateExpression call) {
    var function = call.aggregateFunction();
    if (function instanceof PivotFirst pivot) {
      return Pivots.arguments(pivot);
    } else if (ListAggs.includes(function)) {
      return ListAggs.arguments(function);
    }
    List<Expression> children = Scala.list(function.children());
    return Summaries.includes(function) ? children.subList(0, 1) : children;
  }

  /** DISTINCT needs nothing here: Spark has planned an aggregate below that removes duplicates. */
  AggregateRel.Measure next(AggregateExpression call) {
    var measure = AggregateRel.Measure.newBuilder();
    AggregateFunction.Builder function;
    List<Expression> arguments;
    if (isFolded(call)) {
      var folded = new FoldedCall(call.aggregateFunction(), merges(call), finishes(call));
      function =
          AggregateFunction.newBuilder()
              .setFunctionReference(fragment.translator().jvmFunction())
              .addOptions(folded.option(fragment.translator()));
      arguments = folded.arguments();
    } else {
      function = fragment.translator().aggregate(call.aggregateFunction());
      SerializedBuffers.describe(call, function, fragment.translator());
      if (call.aggregateFunction() instanceof PivotFirst pivot) {
        Pivots.describe(pivot, function);
      }
      arguments = arguments(call);
    }
    function.setOutputType(SubstraitTypes.struct(Relations.types(yielded(call))));
    if (merges(call)) {
      function.setPhase(AggregationPhase.AGGREGATION_PHASE_INTERMEDIATE_TO_INTERMEDIATE);
      buffer(call).forEach(field -> addArgument(function, nextBufferColumn++));
    } else {
      function.setPhase(AggregationPhase.AGGREGATION_PHASE_INITIAL_TO_INTERMEDIATE);
      arguments.forEach(value -> addArgument(function, input.column(guarded(value, call))));
      if (call.filter().isDefined()) {
        measure.setFilter(Relations.column(input.column(call.filter().get())));
      }
    }
    return measure.setMeasure(function).build();
  }

  /** Keeps an argument from being computed, and failing, on the rows that FILTER leaves out. */
  private static Expression guarded(Expression argument, AggregateExpression call) {
    return call.filter().isEmpty() || argument instanceof Attribute || argument instanceof Literal
        ? argument
        : new If(call.filter().get(), argument, new Literal(null, argument.dataType()));
  }

  private static void addArgument(AggregateFunction.Builder function, int column) {
    function.addArgumentsBuilder().setValue(Relations.column(column));
  }
}
