package io.glutengo.plan;

import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.Distribution;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.SparkPlan;

/** A native node whose output, ordering and partitioning are those of one of Spark's nodes. */
public abstract class MirrorExec<T extends SparkPlan> extends NativeExec {
  private static final long serialVersionUID = 1L;

  private transient volatile T original;
  private final Lazy<scala.collection.immutable.List<Attribute>> output = new Lazy<>();

  protected MirrorExec(Object... arguments) {
    super(arguments);
  }

  /** Returns Spark's node for the same arguments. It is asked questions and never run. */
  protected abstract T newOriginal();

  protected final T original() {
    if (original == null) {
      original = newOriginal();
    }
    return original;
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return output.get(() -> Scala.<Attribute>seq(original().output()));
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return Scala.seq(original().outputOrdering());
  }

  @Override
  public Partitioning outputPartitioning() {
    return original().outputPartitioning();
  }

  @Override
  public scala.collection.immutable.List<Distribution> requiredChildDistribution() {
    return Scala.seq(original().requiredChildDistribution());
  }

  @Override
  public AttributeSet producedAttributes() {
    return original().producedAttributes();
  }

  @Override
  public String verboseStringWithOperatorId() {
    return explainedAs(original(), () -> "");
  }
}
