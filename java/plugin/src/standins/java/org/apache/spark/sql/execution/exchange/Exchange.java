package org.apache.spark.sql.execution.exchange;

import org.apache.spark.sql.catalyst.trees.TreeNode;
import org.apache.spark.sql.execution.SparkPlan;

/**
 * Stands in for Spark's class, whose erased final methods javac takes for clashes. The concrete
 * methods here only satisfy javac and do not link: call them through {@link SparkPlan}.
 */
@SuppressWarnings("MissingOverride") // Which overload overrides depends on Scala's version.
public abstract class Exchange extends SparkPlan {
  public abstract TreeNode<?> child();

  public abstract TreeNode<?> withNewChildInternal(TreeNode<?> child);

  @Override
  public final native scala.collection.immutable.List<SparkPlan> children();

  public final native SparkPlan withNewChildrenInternal(
      scala.collection.IndexedSeq<SparkPlan> children);

  public final native SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> children);
}
