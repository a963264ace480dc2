package io.glutengo.plan;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import scala.collection.Seq;

/**
 * Sorts the output of a native node that lacks the ordering of the node that it replaced. Spark has
 * already left out or removed the sorts which that ordering made redundant, the user's included, so
 * it is restored wherever it can show, and not only where a node requires it.
 */
final class Orderings {
  private static final TreeNodeTag<Seq<SortOrder>> PROMISED =
      new TreeNodeTag<>("gluten-go.promisedOrdering");

  private Orderings() {}

  static void noteLoss(SparkPlan original, SparkPlan offloaded) {
    Seq<SortOrder> promised = original.outputOrdering();
    if (!delivers(offloaded, promised)) {
      offloaded.setTagValue(PROMISED, promised);
    }
  }

  static SparkPlan restore(SparkPlan plan, UnaryOperator<SparkPlan> offload) {
    return restore(plan, true, offload);
  }

  private static SparkPlan restore(
      SparkPlan plan, boolean orderShows, UnaryOperator<SparkPlan> offload) {
    boolean inputOrderShows =
        plan instanceof NativeExec node
            ? node.inputOrderShows(orderShows)
            : !(plan instanceof Exchange || plan instanceof SortExec);
    SparkPlan node = Offloader.mapChildren(plan, child -> restore(child, inputOrderShows, offload));
    Optional<Seq<SortOrder>> promised = Scala.optional(node.getTagValue(PROMISED));
    if (!orderShows || promised.isEmpty() || delivers(node, promised.get())) {
      return node;
    }
    return offload.apply(sort(node, promised.get()));
  }

  /** Returns Spark's sort of each partition of a node. */
  static SparkPlan sort(SparkPlan node, Seq<SortOrder> order) {
    var sort = new SortExec(Scala.seq(order), false, node, 0);
    Scala.optional(node.logicalLink())
        .ifPresent(link -> sort.setTagValue(SparkPlan.LOGICAL_PLAN_TAG(), link));
    return sort;
  }

  private static boolean delivers(SparkPlan node, Seq<SortOrder> ordering) {
    return ordering.isEmpty()
        || SortOrder.orderingSatisfies(node.outputOrdering(), Scala.seq(ordering));
  }
}
