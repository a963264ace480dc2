package io.glutengo.rewrite;

import io.glutengo.estimate.Estimator;
import io.glutengo.plan.Failures;
import io.glutengo.rewrite.JoinCosts.Priced;
import io.glutengo.rewrite.JoinGraph.Shape;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.Sort;
import org.apache.spark.sql.execution.adaptive.LogicalQueryStage;

/** Reorders adjacent inner joins, where another order is much cheaper than the user's. */
final class JoinOrder {
  /** Estimates are rough, so a small gain is no reason to change a plan. */
  private static final double MOST_OF_THE_COST = 0.8;

  /** How many trees of each size the search keeps, which makes it cubic in the inputs. */
  private static final int KEPT_TREES = 16;

  private static final int SURPRISE = 8;

  private JoinOrder() {}

  static LogicalPlan fromFooters(LogicalPlan plan) {
    return reorder(plan, join -> true, graph -> true);
  }

  /** Reorders what has yet to run, where a finished stage is far from its estimate. */
  static LogicalPlan fromFinishedStages(LogicalPlan plan) {
    if (!plan.exists(JoinOrder::surprises)) {
      return plan;
    }
    return reorder(
        plan, Marks::isAdaptive, graph -> graph.inputs.stream().anyMatch(JoinOrder::surprises));
  }

  private static boolean surprises(LogicalPlan input) {
    if (!Estimator.isFinishedStage(input)) {
      return false;
    }
    double planned = Estimator.of(((LogicalQueryStage) input).logicalPlan()).rows();
    double measured = Estimator.of(input).rows();
    return Math.max(planned, measured) > SURPRISE * Math.min(planned, measured);
  }

  private static LogicalPlan reorder(
      LogicalPlan plan, Predicate<Join> mayMove, Predicate<JoinGraph> worthALook) {
    UnaryOperator<LogicalPlan> below = child -> reorder(child, mayMove, worthALook);
    var graph = new JoinGraph(plan, mayMove);
    if (graph.shape.isInput()) {
      return Trees.mapChildren(plan, below);
    }
    Optional<Shape> better =
        graph.inputs.size() > 2
                && graph.isUsable()
                && worthALook.test(graph)
                && Estimator.of(plan).known()
                && graph.inputs.stream().allMatch(JoinOrder::mayRunEarlier)
            ? search(graph, new JoinCosts(graph, Trees.output(plan)))
            : Optional.empty();
    if (better.isEmpty()) {
      return mapInputs(plan, graph, below);
    }
    return graph.build(better.get(), graph.inputs.stream().map(below).toList(), Trees.output(plan));
  }

  @SuppressWarnings("ReferenceEquality")
  private static LogicalPlan mapInputs(
      LogicalPlan plan, JoinGraph graph, UnaryOperator<LogicalPlan> rewrite) {
    return graph.inputs.stream().anyMatch(input -> input == plan)
        ? rewrite.apply(plan)
        : Trees.mapChildren(plan, child -> mapInputs(child, graph, rewrite));
  }

  /**
   * Spark computes a column only for the rows that reach its use, and skips an input whose join is
   * empty, so an input must not be able to fail. Nor may it have an order that the joins keep.
   */
  static boolean mayRunEarlier(LogicalPlan input) {
    return Trees.nodes(input).stream()
        .allMatch(
            node ->
                !(node instanceof Sort)
                    && Trees.expressions(node).stream().allMatch(Failures::impossibleIn));
  }

  private static Optional<Shape> search(JoinGraph graph, JoinCosts costs) {
    List<Priced> inputs =
        IntStream.range(0, graph.inputs.size())
            .mapToObj(i -> costs.of(Shape.input(i)).orElseThrow())
            .toList();
    var bySize = new ArrayList<>(List.of(List.<Priced>of(), inputs));
    for (int size = 2; size <= inputs.size(); size++) {
      var cheapest = new LinkedHashMap<Long, Priced>();
      for (int part = 1; part <= size / 2; part++) {
        for (Priced a : bySize.get(part)) {
          for (Priced b : bySize.get(size - part)) {
            if ((a.shape().inputs() & b.shape().inputs()) == 0) {
              costs.join(a, b).ifPresent(tree -> keep(tree, cheapest));
            }
          }
        }
      }
      bySize.add(
          cheapest.values().stream()
              .sorted(Comparator.comparingDouble(tree -> tree.cost() + bytesLeft(tree, inputs)))
              .limit(KEPT_TREES)
              .toList());
    }
    double limit = costs.of(graph.shape).map(Priced::cost).orElse(0.0) * MOST_OF_THE_COST;
    return bySize.get(inputs.size()).stream()
        .filter(tree -> tree.cost() < limit)
        .map(Priced::shape)
        .findFirst();
  }

  private static void keep(Priced tree, Map<Long, Priced> cheapest) {
    cheapest.merge(tree.shape().inputs(), tree, (a, b) -> a.cost() <= b.cost() ? a : b);
  }

  /** Stands for the work still to do, without which trees of small tables would always win. */
  private static double bytesLeft(Priced tree, List<Priced> inputs) {
    double bytes = tree.bytes();
    for (Priced input : inputs) {
      bytes += (input.shape().inputs() & tree.shape().inputs()) == 0 ? input.bytes() : 0;
    }
    return bytes;
  }
}
