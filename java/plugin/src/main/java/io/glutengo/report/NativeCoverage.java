package io.glutengo.report;

import io.glutengo.plan.Metric;
import io.glutengo.plan.NativeNode;
import io.glutengo.plan.Offloader;
import io.glutengo.plan.Scala;
import io.glutengo.source.LocalTableScanExecTransformer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.execution.BaseSubqueryExec;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.InputAdapter;
import org.apache.spark.sql.execution.ReusedSubqueryExec;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.WholeStageCodegenExec;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.AdaptiveSparkPlanExec;
import org.apache.spark.sql.execution.adaptive.QueryStageExec;
import org.apache.spark.sql.execution.command.ExecutedCommandExec;
import org.apache.spark.sql.execution.datasources.v2.LeafV2CommandExec;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.metric.SQLMetric;

/** Finds what did not run natively in an executed plan. */
public final class NativeCoverage {
  private static final int MAX_FIELDS = 25;

  /** Spark's nodes that do no work on rows, and the conversions that the others bring. */
  private static final List<Class<?>> PLUMBING =
      List.of(
          AdaptiveSparkPlanExec.class,
          QueryStageExec.class,
          AQEShuffleReadExec.class,
          ReusedExchangeExec.class,
          BaseSubqueryExec.class,
          WholeStageCodegenExec.class,
          InputAdapter.class,
          ColumnarToRowExec.class,
          RowToColumnarExec.class,
          CommandResultExec.class,
          ExecutedCommandExec.class,
          LeafV2CommandExec.class);

  private NativeCoverage() {}

  /** Returns, for people to read, what did not run natively in a query that has run, and why. */
  public static String explain(Dataset<?> query) {
    SparkPlan plan = query.queryExecution().executedPlan();
    if (plan instanceof AdaptiveSparkPlanExec adaptive && !adaptive.isFinalPlan()) {
      return "The query has no final plan yet. Run it with collect() first.";
    }
    List<String> violations = violations(plan);
    return violations.isEmpty() ? "The query is wholly native." : String.join("\n", violations);
  }

  /**
   * Returns a line for each Spark operator, with its reason, and for each native node that ran JVM
   * expressions or deferred rows. A plan with none is wholly native.
   */
  public static List<String> violations(SparkPlan plan) {
    var violations = new ArrayList<String>();
    for (SparkPlan node : nodes(plan)) {
      if (node instanceof NativeNode) {
        addUpcalls(node, Metric.JVM_ROWS, "JVM expression", violations);
        addUpcalls(node, Metric.DEFERRED_ROWS, "Deferred rows", violations);
      } else if (doesWork(node)) {
        String reason = Offloader.reason(node).orElse("it has no native counterpart");
        violations.add("Spark operator %s: %s".formatted(node.nodeName().strip(), reason));
      }
    }
    return violations;
  }

  private static boolean doesWork(SparkPlan node) {
    return !LocalTableScanExecTransformer.isLocalLeaf(node)
        && PLUMBING.stream().noneMatch(type -> type.isInstance(node));
  }

  /** Returns each node once, parents first, with those in AQE's stages and in subqueries. */
  public static List<SparkPlan> nodes(SparkPlan plan) {
    var nodes = new ArrayList<SparkPlan>();
    visit(plan, Collections.newSetFromMap(new IdentityHashMap<>()), nodes);
    return nodes;
  }

  private static void visit(SparkPlan node, Set<SparkPlan> seen, List<SparkPlan> nodes) {
    if (seen.add(node)) {
      nodes.add(node);
      inputs(node).forEach(input -> visit(input, seen, nodes));
      Scala.list(node.subqueries()).forEach(subquery -> visit(subquery, seen, nodes));
    }
  }

  private static List<SparkPlan> inputs(SparkPlan node) {
    if (node instanceof AdaptiveSparkPlanExec adaptive) {
      return List.of(adaptive.executedPlan());
    }
    if (node instanceof CommandResultExec result) {
      return List.of(result.commandPhysicalPlan());
    }
    if (node instanceof QueryStageExec stage) {
      return List.of(stage.plan());
    }
    if (node instanceof ReusedExchangeExec reused) {
      return List.of(reused.child());
    }
    if (node instanceof ReusedSubqueryExec reused) {
      return List.of(reused.child());
    }
    return Scala.list(node.children());
  }

  private static void addUpcalls(SparkPlan node, Metric metric, String kind, List<String> lines) {
    long rows = Scala.optional(node.metrics().get(metric.key())).map(SQLMetric::value).orElse(0L);
    if (rows > 0) {
      lines.add("%s: %d rows in %s".formatted(kind, rows, node.simpleString(MAX_FIELDS)));
    }
  }
}
