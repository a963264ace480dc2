package io.glutengo.plan;

import io.glutengo.substrait.ExpressionTranslator;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ShuffleExchangeExec;

/** Applies the offload rules to a plan, and leaves a reason on each node that they refuse. */
public final class Offloader {
  private static final TreeNodeTag<String> REASON = new TreeNodeTag<>("gluten-go.reason");

  private final List<OffloadRule<?>> rules;

  public Offloader(List<OffloadRule<?>> rules) {
    this.rules = rules;
  }

  public List<OffloadRule<?>> rules() {
    return rules;
  }

  /** Returns why a rule left a node on Spark. */
  public static Optional<String> reason(SparkPlan node) {
    return Scala.optional(node.getTagValue(REASON));
  }

  /** Offloads the shuffles alone. AQE must know that one is columnar before it makes its stage. */
  public SparkPlan offloadShuffles(SparkPlan plan) {
    SparkPlan node = mapChildren(plan, this::offloadShuffles);
    return node instanceof ShuffleExchangeExec ? offloadNode(node) : node;
  }

  /** Offloads all that can be, and keeps each ordering that the result depends on. */
  public SparkPlan offload(SparkPlan plan) {
    return Orderings.restore(offloadTree(plan, false), this::offloadNode);
  }

  private SparkPlan offloadTree(SparkPlan plan, boolean underFileName) {
    // Spark keeps the current file in a thread-local, which holds only row by row.
    boolean pinned = (underFileName && !(plan instanceof Exchange)) || readsFileName(plan);
    SparkPlan node = mapChildren(plan, child -> offloadTree(child, pinned));
    if (pinned) {
      node.setTagValue(REASON, "input_file_name() and its kin need Spark's own scan");
      return node;
    }
    if (node instanceof ShuffleExchangeExec && reason(node).isPresent()) {
      return node;
    }
    SparkPlan offloaded = offloadNode(node);
    if (offloaded instanceof NativeExec) {
      Orderings.noteLoss(plan, offloaded);
    }
    return offloaded;
  }

  /** Offloads one node, whatever its children are. */
  public SparkPlan offloadNode(SparkPlan node) {
    for (OffloadRule<?> rule : rules) {
      if (rule.sparkNode().isInstance(node)) {
        try {
          SparkPlan offloaded = rule.apply(node);
          offloaded.copyTagsFrom(node);
          return offloaded;
        } catch (StaysOnSpark refusal) {
          node.setTagValue(REASON, refusal.getMessage());
        }
      }
    }
    return node;
  }

  private static boolean readsFileName(SparkPlan node) {
    return Scala.list(node.expressions()).stream()
        .anyMatch(root -> !root.deterministic() && ExpressionTranslator.needsSparkScan(root));
  }

  /** Returns a node with each child rewritten. */
  public static SparkPlan mapChildren(SparkPlan node, UnaryOperator<SparkPlan> rewrite) {
    List<SparkPlan> children = Scala.list(node.children());
    children.replaceAll(rewrite);
    return node.withNewChildren(Scala.seq(children));
  }
}
