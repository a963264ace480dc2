package io.glutengo.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.glutengo.report.NativeCoverage;
import java.util.List;
import org.apache.spark.sql.execution.SparkPlan;

/** Finds nodes in an executed plan, its stages and its subqueries. A reused node counts once. */
public final class PlanNodes {
  private PlanNodes() {}

  public static <T> List<T> all(SparkPlan plan, Class<T> type) {
    return NativeCoverage.nodes(plan).stream().filter(type::isInstance).map(type::cast).toList();
  }

  /** Asserts that the plan has one node of a class, and returns it. */
  public static <T> T only(SparkPlan plan, Class<T> type) {
    List<T> nodes = all(plan, type);
    assertEquals(1, nodes.size(), () -> type.getSimpleName() + " nodes in\n" + plan);
    return nodes.get(0);
  }
}
