package io.glutengo.plan;

import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;

/** An exchange that moves the engine's blocks. Its child's fragment ends in it. */
public abstract class NativeExchange extends Exchange implements NativeNode {
  private static final long serialVersionUID = 1L;

  private final List<Object> arguments;

  // AQE describes the whole plan to the UI again whenever it starts a stage.
  private final Lazy<String> name = new Lazy<>();
  private final Lazy<String> argumentText = new Lazy<>();

  /** Takes the subclass's arguments (see {@link NativeNode}), of which one is the child. */
  protected NativeExchange(Object... arguments) {
    this.arguments = List.of(arguments);
  }

  @Override
  public final List<Object> arguments() {
    return arguments;
  }

  @Override
  public final SparkPlan child() {
    for (Object argument : arguments) {
      if (argument instanceof SparkPlan plan) {
        return plan;
      }
    }
    throw new IllegalStateException(nodeName() + " has no child among its arguments");
  }

  @Override
  public final SparkPlan withNewChildInternal(TreeNode<?> child) {
    return makeCopy(arguments.stream().map(a -> a instanceof SparkPlan ? child : a).toArray());
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(child().output());
  }

  @Override
  public final String nodeName() {
    return name.get(super::nodeName);
  }

  @Override
  public final String argString(int maxFields) {
    return maxFields == conf().maxToStringFields()
        ? argumentText.get(() -> super.argString(maxFields))
        : super.argString(maxFields);
  }

  @Override
  public final boolean equals(Object other) {
    return sameArguments(other);
  }

  @Override
  public final int hashCode() {
    return super.hashCode();
  }
}
