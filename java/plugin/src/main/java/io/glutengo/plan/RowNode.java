package io.glutengo.plan;

import org.apache.spark.sql.execution.SparkPlan;

/** A node of ours that yields Spark's rows from one child. */
public abstract class RowNode extends SparkPlan implements NativeNode {
  private static final long serialVersionUID = 1L;

  protected abstract SparkPlan child();

  /** Returns the same node over another child. */
  protected abstract SparkPlan over(SparkPlan child);

  @Override
  public final scala.collection.immutable.List<SparkPlan> children() {
    return Scala.seqOf(child());
  }

  /** Overrides Spark's method under Scala 2.12. */
  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> plans) {
    return over(plans.head());
  }

  /** Overrides Spark's method under Scala 2.13. */
  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> plans) {
    return over(plans.head());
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
