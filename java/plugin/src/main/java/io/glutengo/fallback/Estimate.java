package io.glutengo.fallback;

import io.glutengo.fallback.Costs.Form;
import io.glutengo.plan.NativeNode;
import io.glutengo.plan.Scala;
import java.util.function.Predicate;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.UnionExec;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.Exchange;

/** What one of Spark's stages would take if some of its nodes were offloaded. */
final class Estimate {
  private final Predicate<SparkPlan> offloaded;

  /** The price of the conversions and of Spark's nodes, where each source has one row. */
  double cost;

  /** How often rows change form below the stage's root. */
  int conversions;

  /** Spark's leaves, and its nodes that read the engine's rows, as Gluten's thresholds count. */
  int fallbacks;

  /** The columnar shuffles that native nodes read. */
  int nativeReads;

  /** Whether the query's result has to be converted. */
  final boolean convertsResult;

  Estimate(Stage stage, Predicate<SparkPlan> offloaded) {
    this.offloaded = offloaded;
    SparkPlan root = stage.root();
    double rows = add(root);
    convertsResult = !(root instanceof Exchange) && output(root) != Form.ROWS;
    if (convertsResult) {
      cost += rows * Costs.conversion(root, output(root), Form.ROWS);
    }
  }

  /** Adds a node and those below it, and returns how many rows it yields. */
  private double add(SparkPlan node) {
    double rows = node.children().isEmpty() && !isEmpty(node) ? 1 : 0;
    for (SparkPlan child : Scala.list(node.children())) {
      if (!(child instanceof BroadcastExchangeLike || child instanceof BroadcastQueryStageExec)) {
        double childRows = Stage.isInput(child) ? 1 : add(child);
        addEdge(child, childRows, isNative(node) ? Form.ENGINE : Form.ROWS);
        rows = node instanceof UnionExec ? rows + childRows : Math.max(rows, childRows);
      }
    }
    if (!isNative(node)) {
      cost += rows * Costs.gain(node);
      fallbacks += node.children().isEmpty() ? 1 : 0;
    }
    return rows * Costs.fanOut(node);
  }

  /** What AQE leaves of an empty stage costs nothing to convert. */
  private static boolean isEmpty(SparkPlan leaf) {
    return leaf.logicalLink().exists(logical -> logical.maxRows().contains(0L));
  }

  private void addEdge(SparkPlan child, double rows, Form wanted) {
    Form given = output(child);
    if (given != wanted) {
      conversions++;
      cost += rows * Costs.conversion(child, given, wanted);
      fallbacks += given == Form.ENGINE ? 1 : 0;
    } else if (given == Form.ENGINE && Stage.isInput(child)) {
      nativeReads++;
    }
  }

  private boolean isNative(SparkPlan node) {
    return node instanceof NativeNode || offloaded.test(node);
  }

  private Form output(SparkPlan node) {
    if (isNative(node) || (Stage.isInput(node) && node.supportsColumnar())) {
      return Form.ENGINE;
    }
    return node.children().isEmpty() && BatchSources.feedsBatches(node)
        ? Form.SPARK_VECTORS
        : Form.ROWS;
  }
}
