package io.glutengo.plan;

import io.glutengo.substrait.ExpressionTranslator;
import io.glutengo.substrait.SubstraitTypes;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.Seq;

/** What offload rules require. Each check throws {@link StaysOnSpark}. */
public final class Supported {
  private Supported() {}

  /** Requires that the engine can hold a node's input and output. */
  public static void columns(SparkPlan node) {
    Scala.list(node.output()).forEach(Supported::column);
    Scala.list(node.children())
        .forEach(child -> Scala.list(child.output()).forEach(Supported::column));
  }

  private static void column(Attribute column) {
    if (!SubstraitTypes.isSupported(column.dataType())) {
      throw new StaysOnSpark(
          SubstraitTypes.objection(column.dataType()) + ", for the column " + column.name());
    }
  }

  /** Requires that a pipeline can compute an expression, with kernels or by asking Spark. */
  public static void expression(Expression expression) {
    ExpressionTranslator.whyUnsupported(expression)
        .ifPresent(
            reason -> {
              throw new StaysOnSpark(reason);
            });
  }

  /** Requires that the engine can compute each key, and compares it as Spark does. */
  public static void keys(Seq<? extends Expression> keys) {
    for (Expression key : Scala.<Expression>list(keys)) {
      expression(key);
      if (!SubstraitTypes.isComparable(key.dataType())) {
        throw new StaysOnSpark(
            "the engine cannot compare the key %s of type %s"
                .formatted(key.sql(), key.dataType().simpleString()));
      }
    }
  }
}
