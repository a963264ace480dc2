package io.glutengo.join;

import io.glutengo.plan.Offloader;
import io.glutengo.plan.Scala;
import io.glutengo.plan.SmallColumnarToRowExec;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.trees.TreePattern;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.InSubqueryExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.SubqueryBroadcastExec;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;

/** Fits {@link ColumnarBroadcastExchangeExec}, which Spark takes for row-based, into the plan. */
public final class BroadcastPlacement {
  private BroadcastPlacement() {}

  /** Feeds each native broadcast columns, and leaves nothing between it and a native join. */
  public static SparkPlan fixTransitions(SparkPlan plan) {
    SparkPlan node = Offloader.mapChildren(plan, BroadcastPlacement::fixTransitions);
    if (node instanceof RowToColumnarExec transition
        && ColumnarBroadcastExchangeExec.behind(transition.child()).isPresent()) {
      return transition.child();
    }
    return withColumnarInput(node);
  }

  /**
   * Offloads the broadcasts in dynamic partition pruning's subqueries, so that each still equals
   * its join's and is reused. Without AQE, Spark puts them over a plan that is already final.
   */
  public static SparkPlan inPruning(SparkPlan plan, Offloader offloader) {
    if (!plan.containsPattern(TreePattern.IN_SUBQUERY_EXEC())) {
      return plan;
    }
    return plan.transformAllExpressions(Scala.rule(filter -> inFilter(filter, offloader)));
  }

  private static Expression inFilter(Expression filter, Offloader offloader) {
    if (filter instanceof InSubqueryExec in
        && in.plan() instanceof SubqueryBroadcastExec values
        && values.child() instanceof BroadcastExchangeExec exchange) {
      SparkPlan offloaded = withColumnarInput(offloader.offloadNode(exchange));
      return in.withNewPlan(values.withNewChildInternal(offloaded));
    }
    return filter;
  }

  private static SparkPlan withColumnarInput(SparkPlan node) {
    return node instanceof ColumnarBroadcastExchangeExec
        ? Offloader.mapChildren(node, BroadcastPlacement::columnar)
        : node;
  }

  private static SparkPlan columnar(SparkPlan plan) {
    SparkPlan top = plan instanceof WholeStageCodegenExec codegen ? codegen.child() : plan;
    if (top instanceof ColumnarToRowExec || top instanceof SmallColumnarToRowExec) {
      SparkPlan columns = top.children().head();
      return columns instanceof InputAdapter input ? input.child() : columns;
    }
    return plan.supportsColumnar() ? plan : new RowToColumnarExec(plan);
  }
}
