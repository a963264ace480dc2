package io.glutengo.plan;

import io.glutengo.Setting;
import java.util.function.Function;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Turns one class of Spark's nodes into native ones.
 *
 * @param enabled the user's switch for the operator
 * @param offload returns the native node over the same children, or throws {@link StaysOnSpark}. It
 *     may take the types of the node's inputs and output to be supported. The children have been
 *     offloaded already, but for an exchange's under AQE.
 */
public record OffloadRule<T extends SparkPlan>(
    Class<T> sparkNode, Setting<Boolean> enabled, Function<T, SparkPlan> offload) {

  SparkPlan apply(SparkPlan node) {
    if (!enabled.get(node.conf())) {
      throw new StaysOnSpark(enabled.key() + " is false");
    }
    Supported.columns(node);
    return offload.apply(sparkNode.cast(node));
  }
}
