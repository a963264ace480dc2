package io.glutengo.plan;

import java.util.IdentityHashMap;
import java.util.Map;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.CollectMetricsExec;
import org.apache.spark.sql.execution.LimitExec;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.TakeOrderedAndProjectExec;
import org.apache.spark.sql.execution.aggregate.HashAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.exchange.Exchange;

/**
 * Finds the nodes from a limit down to an {@code observe}. Its metrics count the rows that were
 * pulled through it, and a native node pulls a batch where Spark's would pull a row.
 */
final class Observations {
  private static final String REASON = "observe() below a limit must see only the rows taken";

  private Observations() {}

  /** Returns these nodes and some others, by identity, each with why it stays on Spark. */
  static IdentityHashMap<SparkPlan, String> keptBesides(
      Map<SparkPlan, String> others, SparkPlan plan) {
    var kept = new IdentityHashMap<SparkPlan, String>();
    others.forEach(kept::put);
    streamsObservedRows(plan, false, kept);
    return kept;
  }

  private static boolean streamsObservedRows(
      SparkPlan node, boolean belowLimit, IdentityHashMap<SparkPlan, String> kept) {
    boolean limited = stopsEarly(node) || (belowLimit && !readsAllFirst(node));
    boolean observed = false;
    for (SparkPlan child : Scala.<SparkPlan>list(node.children())) {
      observed |= streamsObservedRows(child, limited, kept);
    }
    if (limited && observed) {
      kept.put(node, REASON);
    }
    return node instanceof CollectMetricsExec || (observed && !readsAllFirst(node));
  }

  private static boolean stopsEarly(SparkPlan node) {
    return node instanceof LimitExec
        || (node instanceof TakeOrderedAndProjectExec top
            && SortOrder.orderingSatisfies(top.child().outputOrdering(), top.sortOrder()));
  }

  private static boolean readsAllFirst(SparkPlan node) {
    return node instanceof Exchange
        || node instanceof SortExec
        || node instanceof TakeOrderedAndProjectExec
        || node instanceof HashAggregateExec
        || node instanceof ObjectHashAggregateExec;
  }
}
