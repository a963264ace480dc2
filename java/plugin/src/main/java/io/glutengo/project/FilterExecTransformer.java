package io.glutengo.project;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.substrait.proto.FilterRel;
import io.substrait.proto.Rel;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;

/** Keeps the rows for which a condition is true. */
public final class FilterExecTransformer extends MirrorExec<FilterExec> {
  private static final long serialVersionUID = 1L;

  private final Expression condition;
  private final SparkPlan child;

  public FilterExecTransformer(Expression condition, SparkPlan child) {
    super(condition, child);
    this.condition = condition;
    this.child = child;
  }

  public static SparkPlan offload(FilterExec filter) {
    Supported.expression(filter.condition());
    return new FilterExecTransformer(filter.condition(), filter.child());
  }

  @Override
  protected FilterExec newOriginal() {
    return new FilterExec(condition, child);
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows || !condition.deterministic();
  }

  @Override
  protected Rel relation(Fragment fragment) {
    var filter =
        FilterRel.newBuilder()
            .setInput(fragment.input(child))
            .setCondition(fragment.condition(condition, Scala.list(child.output())));
    return Rel.newBuilder().setFilter(filter).build();
  }
}
