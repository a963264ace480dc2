package io.glutengo.rewrite;

import io.glutengo.plan.Failures;
import io.glutengo.plan.Scala;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.CheckOverflow;
import org.apache.spark.sql.catalyst.expressions.Coalesce;
import org.apache.spark.sql.catalyst.expressions.ExprId;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.IsNull;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateFunction;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.DeclarativeAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.DecimalType;
import scala.Option;

/** Calls of aggregate functions, each as calls on parts of a group and a merge of their results. */
final class SplitCalls {
  private final Map<Expression, Alias> parts = new LinkedHashMap<>();

  /** The parts will also see rows that joins drop, so none may fail. */
  static boolean canSplit(AggregateExpression call) {
    if (call.isDistinct() || !Failures.impossibleIn(call)) {
      return false;
    }
    // The parts get the session's way with overflow, which is not that of try_sum and try_avg.
    AggregateFunction function = call.aggregateFunction();
    return (function instanceof Sum sum && sum.equals(new Sum(sum.child())))
        || (function instanceof Average mean && mean.equals(new Average(mean.child())))
        || function instanceof Count
        || function instanceof Min
        || function instanceof Max;
  }

  /** Returns the parts that the merges so far read. */
  Collection<Alias> parts() {
    return parts.values();
  }

  boolean hasDecimalSum() {
    return parts().stream()
        .map(part -> ((AggregateExpression) part.child()).aggregateFunction())
        .anyMatch(
            function -> function instanceof Sum && function.dataType() instanceof DecimalType);
  }

  /** Returns a call's value, as an aggregate of its parts. */
  Expression merge(AggregateExpression call) {
    AggregateFunction function = call.aggregateFunction();
    if (function instanceof Min) {
      return new Min(part(function, call)).toAggregateExpression();
    } else if (function instanceof Max) {
      return new Max(part(function, call)).toAggregateExpression();
    } else if (function instanceof Count) {
      return count(function, call);
    } else if (function instanceof Average mean) {
      // Spark adds up integers as doubles too.
      DataType type = mean.child().dataType();
      Expression value =
          type instanceof DecimalType || type.equals(DataTypes.DoubleType)
              ? mean.child()
              : new Cast(mean.child(), DataTypes.DoubleType, Option.empty());
      return result(
          mean,
          fitted(total(new Sum(value), call), mean.sumDataType()),
          count(new Count(Scala.seqOf(mean.child())), call));
    }
    Expression total = total(function, call);
    return total.dataType().equals(call.dataType())
        ? total
        : result((Sum) function, fitted(total, call.dataType()), new IsNull(total));
  }

  private Expression count(AggregateFunction function, AggregateExpression call) {
    var zero = new Literal(0L, DataTypes.LongType);
    return new Coalesce(Scala.<Expression>seqOf(total(function, call), zero));
  }

  private Expression total(AggregateFunction function, AggregateExpression call) {
    return new Sum(part(function, call)).toAggregateExpression();
  }

  private Attribute part(AggregateFunction function, AggregateExpression call) {
    var part =
        new AggregateExpression(
            function, call.mode(), false, call.filter(), NamedExpression.newExprId());
    return parts
        .computeIfAbsent(
            part.canonicalized(), key -> Trees.alias(part, "early_" + function.prettyName()))
        .toAttribute();
  }

  /** A sum of sums has more digits than Spark's buffer, where an overflow leaves a null. */
  private static Expression fitted(Expression total, DataType buffer) {
    return buffer instanceof DecimalType decimal ? new CheckOverflow(total, decimal, true) : total;
  }

  /** Has Spark's own expression finish a buffer, so that it rounds and fails as Spark does. */
  private static Expression result(DeclarativeAggregate function, Expression... buffer) {
    var fields = new HashMap<ExprId, Expression>();
    for (Attribute field : Scala.<Attribute>list(function.aggBufferAttributes())) {
      fields.put(field.exprId(), buffer[fields.size()]);
    }
    return Trees.substitute(function.evaluateExpression(), fields);
  }
}
