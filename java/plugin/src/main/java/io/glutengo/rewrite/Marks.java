package io.glutengo.rewrite;

import io.glutengo.estimate.Estimator;
import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.spark.sql.catalyst.plans.logical.Aggregate;
import org.apache.spark.sql.catalyst.plans.logical.CTERelationDef;
import org.apache.spark.sql.catalyst.plans.logical.Join;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.catalyst.plans.logical.NO_BROADCAST_HASH$;
import org.apache.spark.sql.catalyst.plans.logical.PREFER_SHUFFLE_HASH$;
import org.apache.spark.sql.catalyst.trees.TreeNodeTag;
import org.apache.spark.sql.execution.datasources.LogicalRelation;

/**
 * What the optimizer, which sees the whole query, tells the rules that see a part of it. A mark
 * that is lost only costs speed.
 */
final class Marks {
  /** What may be done with a join. */
  private enum Freedom {
    /** All that does not depend on when stages finish. */
    PLANNED,
    ADAPTIVE
  }

  private static final TreeNodeTag<Freedom> FREEDOM = new TreeNodeTag<>("gluten-go.freedom");
  private static final TreeNodeTag<Boolean> REPEATED = new TreeNodeTag<>("gluten-go.repeated");

  /** Each copy of each subplan, with the root of the query or subquery that it runs in. */
  private final Map<LogicalPlan, List<Copy>> copies = new HashMap<>();

  private record Copy(LogicalPlan node, LogicalPlan root) {}

  private Marks() {}

  static boolean isOpen(Join join) {
    return join.getTagValue(FREEDOM).isDefined() && hasNoBindingHint(join);
  }

  static boolean isAdaptive(Join join) {
    return isOpen(join) && join.getTagValue(FREEDOM).get() == Freedom.ADAPTIVE;
  }

  /** Tells whether a subplan has a twin, whose shuffles it shares only while they stay alike. */
  static boolean isRepeated(LogicalPlan plan) {
    return plan.getTagValue(REPEATED).isDefined();
  }

  /** The two that AQE adds only advise. */
  static boolean hasNoBindingHint(Join join) {
    return Stream.of(join.hint().leftHint(), join.hint().rightHint())
        .flatMap(hint -> Scala.optional(hint).stream())
        .flatMap(hint -> Scala.optional(hint.strategy()).stream())
        .allMatch(
            hint -> hint instanceof NO_BROADCAST_HASH$ || hint instanceof PREFER_SHUFFLE_HASH$);
  }

  /** Gives a new join the freedom of one whose place it takes. */
  static void passOn(Join old, Join join) {
    Scala.optional(old.getTagValue(FREEDOM)).ifPresent(free -> join.setTagValue(FREEDOM, free));
  }

  static void place(LogicalPlan query) {
    List<LogicalPlan> nodes = Trees.nodes(query);
    for (LogicalPlan node : nodes) {
      if (node instanceof Join && Estimator.of(node).known()) {
        node.setTagValue(FREEDOM, Freedom.ADAPTIVE);
      }
    }
    List<?> tables =
        nodes.stream()
            .filter(LogicalRelation.class::isInstance)
            .map(node -> ((LogicalRelation) node).relation())
            .toList();
    if (new HashSet<>(tables).size() < tables.size()) {
      var marks = new Marks();
      marks.collect(query, query);
      marks.copies.values().stream().filter(all -> all.size() > 1).forEach(Marks::markRepeated);
    }
  }

  private void collect(LogicalPlan node, LogicalPlan root) {
    if (node instanceof Aggregate || (node instanceof Join join && isShuffled(join))) {
      copies.computeIfAbsent(node.canonicalized(), key -> new ArrayList<>());
      copies.get(node.canonicalized()).add(new Copy(node, root));
    }
    Scala.list(node.subqueries()).forEach(subquery -> collect(subquery, subquery));
    for (LogicalPlan child : Trees.children(node)) {
      collect(child, child instanceof CTERelationDef ? child : root);
    }
  }

  private static boolean isShuffled(Join join) {
    return isOpen(join) && JoinSide.of(join).stream().noneMatch(JoinSide::isBroadcast);
  }

  /** A subquery finds its twin's stages finished, so AQE never plans it again as it did those. */
  @SuppressWarnings("ReferenceEquality")
  private static void markRepeated(List<Copy> all) {
    boolean inStep = all.stream().allMatch(copy -> copy.root == all.get(0).root);
    for (Copy copy : all) {
      copy.node.setTagValue(REPEATED, true);
      if (!inStep) {
        Trees.nodes(copy.node).stream()
            .filter(node -> node.getTagValue(FREEDOM).isDefined())
            .forEach(join -> join.setTagValue(FREEDOM, Freedom.PLANNED));
      }
    }
  }
}
