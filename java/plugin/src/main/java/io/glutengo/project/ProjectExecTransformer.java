package io.glutengo.project;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.execution.ProjectExec;
import org.apache.spark.sql.execution.SparkPlan;
import scala.collection.Seq;

/** Computes columns. One that only picks them becomes the {@code emit} of the relation below. */
public final class ProjectExecTransformer extends MirrorExec<ProjectExec> {
  private static final long serialVersionUID = 1L;

  private final Seq<NamedExpression> columns;
  private final SparkPlan child;

  public ProjectExecTransformer(Seq<NamedExpression> columns, SparkPlan child) {
    super(columns, child);
    this.columns = columns;
    this.child = child;
  }

  public static SparkPlan offload(ProjectExec project) {
    Scala.expressions(project.projectList()).forEach(Supported::expression);
    return new ProjectExecTransformer(project.projectList(), project.child());
  }

  @Override
  protected ProjectExec newOriginal() {
    return new ProjectExec(Scala.seq(columns), child);
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows || !deterministic();
  }

  @Override
  protected Set<Metric> reported() {
    boolean onlyPicks =
        Scala.expressions(columns).stream()
            .map(value -> value instanceof Alias alias ? alias.child() : value)
            .allMatch(Attribute.class::isInstance);
    return onlyPicks ? Set.of() : Metric.STREAMING;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    List<Expression> values =
        Scala.expressions(columns).stream().map(ProjectExecTransformer::folded).toList();
    return fragment.projection(child).withRepeatedPartsOf(values).select(values);
  }

  /** AQE replaces an outer join's empty side with casts of null, and folds no constants. */
  private static Expression folded(Expression column) {
    return column instanceof Alias alias
            && alias.child() instanceof Cast cast
            && cast.child() instanceof Literal literal
            && literal.value() == null
        ? new Literal(null, cast.dataType())
        : column;
  }
}
