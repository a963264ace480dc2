package io.glutengo.plan;

import io.glutengo.substrait.ExpressionTranslator;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.TableCacheQueryStageExec;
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

  static void explain(SparkPlan node, String reason) {
    node.setTagValue(REASON, reason);
  }

  /**
   * Offloads the shuffles alone. AQE must know that one is columnar before it makes its stage.
   *
   * @param kept the nodes to leave on Spark, by identity, with their reasons
   */
  public SparkPlan offloadShuffles(SparkPlan plan, Map<SparkPlan, String> kept) {
    SparkPlan node = mapChildren(plan, child -> offloadShuffles(child, kept));
    return node instanceof ShuffleExchangeExec ? offloadUnless(kept.get(plan), node) : node;
  }

  /** An offloaded plan, and the nodes of Spark's plan, by identity, that became native. */
  public record Result(SparkPlan plan, Set<SparkPlan> replaced) {}

  /**
   * Offloads all that can be, and keeps each ordering that the result depends on.
   *
   * @param kept the nodes to leave on Spark, by identity, with their reasons
   */
  public Result offload(SparkPlan plan, Map<SparkPlan, String> kept) {
    Set<SparkPlan> replaced = Collections.newSetFromMap(new IdentityHashMap<>());
    SparkPlan offloaded = offloadTree(plan, false, Observations.keptBesides(kept, plan), replaced);
    return new Result(Orderings.restore(offloaded, this::offloadNode), replaced);
  }

  private SparkPlan offloadTree(
      SparkPlan plan, boolean underFileName, Map<SparkPlan, String> kept, Set<SparkPlan> replaced) {
    // Spark keeps the current file in a thread-local, which holds only row by row.
    boolean pinned = (underFileName && !(plan instanceof Exchange)) || readsFileName(plan);
    SparkPlan node = mapChildren(plan, child -> offloadTree(child, pinned, kept, replaced));
    if (node instanceof ShuffleExchangeExec && reason(node).isPresent()) {
      return node;
    }
    String objection =
        pinned ? "input_file_name() and its kin need Spark's own scan" : kept.get(plan);
    SparkPlan offloaded = offloadUnless(objection, node);
    if (offloaded == node) {
      offloaded = MergeJoins.restore(node);
    } else {
      replaced.add(plan);
    }
    if (offloaded != node && !(offloaded instanceof Exchange)) {
      Orderings.noteLoss(plan, offloaded);
    }
    return offloaded;
  }

  private SparkPlan offloadUnless(String objection, SparkPlan node) {
    if (objection == null) {
      return offloadNode(node);
    }
    explain(node instanceof TableCacheQueryStageExec stage ? stage.plan() : node, objection);
    return node;
  }

  /** Offloads one node, whatever its children are. */
  public SparkPlan offloadNode(SparkPlan node) {
    if (node instanceof TableCacheQueryStageExec stage) {
      // The stage has filled the cache by now, which is all that it is for.
      SparkPlan scan = offloadNode(stage.plan());
      return scan instanceof NativeExec ? scan : stage;
    }
    for (OffloadRule<?> rule : rules) {
      if (rule.sparkNode().isInstance(node)) {
        try {
          SparkPlan offloaded = rule.apply(node);
          offloaded.copyTagsFrom(node);
          return offloaded;
        } catch (StaysOnSpark refusal) {
          explain(node, refusal.getMessage());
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
