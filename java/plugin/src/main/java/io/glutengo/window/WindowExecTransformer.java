package io.glutengo.window;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.glutengo.sort.SortRelations;
import io.substrait.proto.Rel;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.window.WindowExec;
import scala.collection.Seq;

/** Adds the results of window functions to rows that are sorted by partition and order. */
public final class WindowExecTransformer extends MirrorExec<WindowExec> {
  private static final long serialVersionUID = 1L;

  private final Seq<NamedExpression> results;
  private final Seq<Expression> partition;
  private final Seq<SortOrder> order;
  private final SparkPlan child;

  public WindowExecTransformer(
      Seq<NamedExpression> results,
      Seq<Expression> partition,
      Seq<SortOrder> order,
      SparkPlan child) {
    super(results, partition, order, child);
    this.results = results;
    this.partition = partition;
    this.order = order;
    this.child = child;
  }

  public static SparkPlan offload(WindowExec window) {
    Supported.keys(window.partitionSpec());
    SortRelations.requireSupported(window.orderSpec());
    WindowRelation.requireSupported(window);
    return new WindowExecTransformer(
        window.windowExpression(), window.partitionSpec(), window.orderSpec(), window.child());
  }

  @Override
  protected WindowExec newOriginal() {
    return new WindowExec(Scala.seq(results), Scala.seq(partition), Scala.seq(order), child);
  }

  @Override
  protected Set<Metric> reported() {
    return Metric.SPILLING;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return new WindowRelation(fragment, original()).build();
  }
}
