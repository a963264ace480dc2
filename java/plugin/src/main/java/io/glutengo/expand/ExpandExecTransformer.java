package io.glutengo.expand;

import io.glutengo.Settings;
import io.glutengo.plan.Fragment;
import io.glutengo.plan.NativeExec;
import io.glutengo.plan.Offloader;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.Supported;
import io.glutengo.project.FilterExecTransformer;
import io.glutengo.project.ProjectExecTransformer;
import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.Literal;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.UserDefinedExpression;
import org.apache.spark.sql.execution.ExpandExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.types.DataTypes;
import scala.collection.Seq;

/** Yields each row once per projection. */
public final class ExpandExecTransformer extends NativeExec {
  private static final long serialVersionUID = 1L;

  /** How the engine makes the rows. */
  public enum Method {
    BY_ROW,
    /**
     * Each batch passes once per projection, uncopied. Only a projection's rows keep their order.
     */
    BY_BATCH,
    /** It does not: the aggregate above makes each grouping set from a finer one. */
    REAGGREGATED
  }

  private final Seq<? extends Seq<Expression>> projections;
  private final Seq<Attribute> columns;
  private final Method method;
  private final SparkPlan child;

  /** Takes the arguments of Spark's node, and a method. */
  public ExpandExecTransformer(
      Seq<? extends Seq<Expression>> projections,
      Seq<Attribute> columns,
      Method method,
      SparkPlan child) {
    super(projections, columns, method, child);
    this.projections = projections;
    this.columns = columns;
    this.method = method;
    this.child = child;
  }

  public static SparkPlan offload(ExpandExec expand) {
    var offloaded =
        new ExpandExecTransformer(
            expand.projections(), expand.output(), Method.BY_ROW, expand.child());
    offloaded.values().forEach(projection -> projection.forEach(Supported::expression));
    return offloaded;
  }

  /** Has the expansion that feeds an aggregate go by batch, if no group mixes its projections. */
  public static SparkPlan belowAggregate(SparkPlan input, BaseAggregateExec aggregate) {
    if (!isDeterministic(aggregate)) {
      return input;
    }
    if (input instanceof ProjectExecTransformer || input instanceof FilterExecTransformer) {
      return isDeterministic(input)
          ? Offloader.mapChildren(input, child -> belowAggregate(child, aggregate))
          : input;
    }
    if (input instanceof ExpandExecTransformer expand
        && expand.isSeparatedBy(Scala.expressions(aggregate.groupingExpressions()))) {
      return expand.by(Method.BY_BATCH);
    }
    return input;
  }

  /** Leaves grouping sets to an aggregate that may take its rows in any order, and may flush. */
  public static SparkPlan belowFlushingAggregate(SparkPlan input, BaseAggregateExec aggregate) {
    return onTop(input)
        .filter(expand -> Settings.GROUPING_SETS.get(input.conf()) && isDeterministic(aggregate))
        .filter(expand -> GroupingSets.find(expand, aggregate).isPresent())
        .map(expand -> expand.by(Method.REAGGREGATED))
        .orElseGet(() -> belowAggregate(input, aggregate));
  }

  /** Returns the same rows as a plan from an expansion, if it is one or a projection of one. */
  private static Optional<ExpandExecTransformer> onTop(SparkPlan plan) {
    if (plan instanceof ProjectExecTransformer && isDeterministic(plan)) {
      return onTop(plan.children().head())
          .flatMap(expand -> expand.above(Scala.list(plan.expressions())));
    }
    return plan instanceof ExpandExecTransformer expand ? Optional.of(expand) : Optional.empty();
  }

  /** Takes over a projection of its rows, if all that it computes is the same in a row's copies. */
  private Optional<ExpandExecTransformer> above(List<Expression> projection) {
    List<Expression> computed = projection.stream().filter(Alias.class::isInstance).toList();
    if (!computed.stream().allMatch(this::isAlikeInAllCopies)) {
      return Optional.empty();
    }
    List<Attribute> names =
        projection.stream().map(value -> ((NamedExpression) value).toAttribute()).toList();
    var rows = new ArrayList<Seq<Expression>>();
    for (List<Expression> row : values()) {
      rows.add(Scala.seq(names.stream().map(name -> valueOf(name, row)).toList()));
    }
    List<NamedExpression> inputs = Scala.list(child.output());
    computed.forEach(value -> inputs.add((NamedExpression) value));
    var input = new ProjectExecTransformer(Scala.seq(inputs), child);
    Object[] arguments = {Scala.seq(rows), Scala.seq(names), method, input};
    return Optional.of((ExpandExecTransformer) makeCopy(arguments));
  }

  /** A UDF would show that it was called less often. */
  private boolean isAlikeInAllCopies(Expression value) {
    return !value.exists(UserDefinedExpression.class::isInstance)
        && Scala.list(value.references().toSeq()).stream()
            .allMatch(c -> values().stream().allMatch(row -> c.semanticEquals(valueOf(c, row))));
  }

  /** Returns what a projection puts in a column, or the column if it is not one of this node's. */
  private Expression valueOf(Attribute column, List<Expression> projection) {
    int position =
        Scala.list(columns).stream().map(Attribute::exprId).toList().indexOf(column.exprId());
    return position < 0 ? column : projection.get(position);
  }

  private SparkPlan by(Method other) {
    return makeCopy(new Object[] {projections, columns, other, child});
  }

  boolean isReaggregated() {
    return method == Method.REAGGREGATED;
  }

  private static boolean isDeterministic(Object node) {
    return Scala.list(((SparkPlan) node).expressions()).stream()
        .allMatch(Expression::deterministic);
  }

  /** Tells whether the keys hold numbers, such as a grouping id, that differ by projection. */
  private boolean isSeparatedBy(List<Expression> keys) {
    List<List<Expression>> values = values();
    List<Integer> ids =
        IntStream.range(0, columns.size())
            .filter(i -> keys.stream().anyMatch(columns.apply(i)::semanticEquals))
            .filter(i -> values.stream().allMatch(projection -> isId(projection.get(i))))
            .boxed()
            .toList();
    return values.size()
        == values.stream().map(row -> ids.stream().map(row::get).toList()).distinct().count();
  }

  private static boolean isId(Expression value) {
    return value instanceof Literal
        && List.of(DataTypes.IntegerType, DataTypes.LongType).contains(value.dataType());
  }

  List<List<Expression>> values() {
    return Scala.<Seq<Expression>>list(projections).stream().map(Scala::<Expression>list).toList();
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return Scala.seq(columns);
  }

  @Override
  public AttributeSet producedAttributes() {
    return outputSet();
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return ownOrderShows || !deterministic();
  }

  @Override
  protected Rel relation(Fragment fragment) {
    Rel expand = ExpandRelation.of(fragment.projection(child), values());
    return Relations.withOption(expand, "byBatch", method != Method.BY_ROW);
  }
}
