package io.glutengo.union;

import io.glutengo.plan.Offloader;
import org.apache.spark.sql.catalyst.plans.physical.UnknownPartitioning;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;

/**
 * Guards the unions that stay on Spark. One of Spark 4.1 promises the partitioning that its
 * children share, but delivers it only when it runs on rows.
 */
public final class SparkUnions {
  private SparkUnions() {}

  static boolean promisesPartitioning(SparkPlan union) {
    return !(union.outputPartitioning() instanceof UnknownPartitioning);
  }

  /** Has such unions run on rows, in a plan that has its transitions. */
  public static SparkPlan keepPartitioning(SparkPlan plan) {
    if (plan instanceof ColumnarToRowExec transition && losesPartitioning(transition.child())) {
      return onRows(transition.child());
    }
    return losesPartitioning(plan)
        ? new RowToColumnarExec(onRows(plan))
        : Offloader.mapChildren(plan, SparkUnions::keepPartitioning);
  }

  private static boolean losesPartitioning(SparkPlan plan) {
    return plan instanceof UnionExec && plan.supportsColumnar() && promisesPartitioning(plan);
  }

  private static SparkPlan onRows(SparkPlan union) {
    return Offloader.mapChildren(union, child -> keepPartitioning(new ColumnarToRowExec(child)));
  }
}
