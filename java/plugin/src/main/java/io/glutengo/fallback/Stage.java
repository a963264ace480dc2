package io.glutengo.fallback;

import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.AQEShuffleReadExec;
import org.apache.spark.sql.execution.adaptive.ExchangeQueryStageExec;
import org.apache.spark.sql.execution.exchange.Exchange;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;

/**
 * The nodes that run in one task, parents first. The first is the exchange that the stage writes,
 * or the root of the plan.
 */
record Stage(List<SparkPlan> nodes) {

  /** Returns the stages that a plan has yet to run, each after those that it reads. */
  static List<Stage> of(SparkPlan plan) {
    var stages = new ArrayList<Stage>();
    if (plan instanceof Exchange || !isInput(plan)) {
      addStage(plan, stages);
    }
    return stages;
  }

  private static void addStage(SparkPlan root, List<Stage> stages) {
    var nodes = new ArrayList<SparkPlan>();
    addNodes(root, nodes, stages);
    stages.add(new Stage(nodes));
  }

  private static void addNodes(SparkPlan node, List<SparkPlan> nodes, List<Stage> stages) {
    nodes.add(node);
    for (SparkPlan child : Scala.list(node.children())) {
      if (child instanceof Exchange) {
        addStage(child, stages);
      } else if (!isInput(child)) {
        addNodes(child, nodes, stages);
      }
    }
  }

  /** Tells whether a node's child stands for another stage. */
  static boolean isInput(SparkPlan child) {
    return child instanceof Exchange
        || child instanceof ExchangeQueryStageExec
        || child instanceof AQEShuffleReadExec
        || child instanceof ReusedExchangeExec;
  }

  SparkPlan root() {
    return nodes.get(0);
  }
}
