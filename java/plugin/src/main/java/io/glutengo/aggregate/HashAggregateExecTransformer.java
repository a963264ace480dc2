package io.glutengo.aggregate;

import io.glutengo.expand.ExpandExecTransformer;
import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.plan.Supported;
import io.glutengo.sort.SortExecTransformer;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.Alias;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.BinaryOperator;
import org.apache.spark.sql.catalyst.expressions.Cast;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.NamedExpression;
import org.apache.spark.sql.catalyst.expressions.RoundBase;
import org.apache.spark.sql.catalyst.expressions.aggregate.AggregateExpression;
import org.apache.spark.sql.catalyst.expressions.aggregate.ApproximatePercentile;
import org.apache.spark.sql.catalyst.expressions.aggregate.Average;
import org.apache.spark.sql.catalyst.expressions.aggregate.BitAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.BloomFilterAggregate;
import org.apache.spark.sql.catalyst.expressions.aggregate.CentralMomentAgg;
import org.apache.spark.sql.catalyst.expressions.aggregate.Count;
import org.apache.spark.sql.catalyst.expressions.aggregate.Covariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.HyperLogLogPlusPlus;
import org.apache.spark.sql.catalyst.expressions.aggregate.Max;
import org.apache.spark.sql.catalyst.expressions.aggregate.Min;
import org.apache.spark.sql.catalyst.expressions.aggregate.Partial$;
import org.apache.spark.sql.catalyst.expressions.aggregate.PearsonCorrelation;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrIntercept;
import org.apache.spark.sql.catalyst.expressions.aggregate.RegrSlope;
import org.apache.spark.sql.catalyst.expressions.aggregate.Sum;
import org.apache.spark.sql.execution.SortExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.aggregate.BaseAggregateExec;
import org.apache.spark.sql.execution.aggregate.ObjectHashAggregateExec;
import org.apache.spark.sql.execution.aggregate.SortAggregateExec;
import org.apache.spark.sql.types.DecimalType;
import org.apache.spark.sql.types.NumericType;
import scala.Option;
import scala.collection.Seq;

/** Stands for any of Spark's three aggregates, in any mode. */
public final class HashAggregateExecTransformer extends MirrorExec<ObjectHashAggregateExec> {
  private static final long serialVersionUID = 1L;
  private static final Set<Class<?>> ORDER_FREE =
      Set.of(
          Sum.class,
          Count.class,
          Average.class,
          Min.class,
          Max.class,
          BitAggregate.class,
          CentralMomentAgg.class,
          Covariance.class,
          PearsonCorrelation.class,
          RegrSlope.class,
          RegrIntercept.class,
          HyperLogLogPlusPlus.class,
          BloomFilterAggregate.class);

  private final Option<? extends Seq<Expression>> distribution;
  private final Seq<NamedExpression> keys;
  private final Seq<AggregateExpression> functions;
  private final Seq<Attribute> functionResults;
  private final Seq<NamedExpression> results;
  private final SparkPlan child;

  /**
   * Takes the arguments of Spark's aggregates.
   *
   * @param distribution what the input must be clustered by, if this is a group's only aggregate
   */
  public HashAggregateExecTransformer(
      Option<? extends Seq<Expression>> distribution,
      Seq<NamedExpression> keys,
      Seq<AggregateExpression> functions,
      Seq<Attribute> functionResults,
      Seq<NamedExpression> results,
      SparkPlan child) {
    super(distribution, keys, functions, functionResults, results, child);
    this.distribution = distribution;
    this.keys = keys;
    this.functions = functions;
    this.functionResults = functionResults;
    this.results = results;
    this.child = child;
  }

  public static SparkPlan offload(BaseAggregateExec aggregate) {
    if (aggregate.isStreaming()) {
      throw new StaysOnSpark("streaming aggregates are not supported");
    }
    Supported.keys(Scala.seq(Scala.expressions(aggregate.groupingExpressions())));
    boolean grouped = aggregate.groupingExpressions().nonEmpty();
    Scala.list(aggregate.aggregateExpressions())
        .forEach(call -> Measures.requireSupported(call, grouped));
    Scala.expressions(aggregate.resultExpressions()).forEach(Supported::expression);
    requireScalesHidden(aggregate);
    SparkPlan input =
        aggregate instanceof SortAggregateExec sorted ? unsorted(sorted) : aggregate.child();
    boolean flushesInAnyOrder =
        aggregate.requiredChildDistributionExpressions().isEmpty()
            && Scala.list(aggregate.aggregateExpressions()).stream()
                .allMatch(
                    call ->
                        call.mode() instanceof Partial$
                            && isOrderFree(call)
                            && !(call.aggregateFunction() instanceof BloomFilterAggregate));
    return of(
        aggregate,
        flushesInAnyOrder
            ? ExpandExecTransformer.belowFlushingAggregate(input, aggregate)
            : ExpandExecTransformer.belowAggregate(input, aggregate));
  }

  /**
   * Spark's estimate of a decimal percentile has a scale of its own until it is written to a row.
   * Only what takes it as a number is sure not to notice.
   */
  private static void requireScalesHidden(BaseAggregateExec aggregate) {
    for (int i = 0; i < aggregate.aggregateExpressions().size(); i++) {
      AggregateExpression call = aggregate.aggregateExpressions().apply(i);
      if (Measures.finishes(call)
          && call.aggregateFunction() instanceof ApproximatePercentile percentile
          && percentile.child().dataType() instanceof DecimalType) {
        Attribute value = aggregate.aggregateAttributes().apply(i);
        if (Scala.expressions(aggregate.resultExpressions()).stream()
            .anyMatch(result -> result.exists(node -> showsScale(node, value)))) {
          throw new StaysOnSpark("an expression may show the scale of an approximate percentile");
        }
      }
    }
  }

  private static boolean showsScale(Expression node, Expression value) {
    return !(node instanceof Alias
            || node instanceof BinaryOperator
            || node instanceof RoundBase
            || (node instanceof Cast && node.dataType() instanceof NumericType))
        && Scala.<Expression>list(node.children()).stream().anyMatch(value::semanticEquals);
  }

  private static SparkPlan of(BaseAggregateExec aggregate, SparkPlan child) {
    return new HashAggregateExecTransformer(
        aggregate.requiredChildDistributionExpressions(),
        aggregate.groupingExpressions(),
        aggregate.aggregateExpressions(),
        aggregate.aggregateAttributes(),
        aggregate.resultExpressions(),
        child);
  }

  /** Returns the input without its sort, if that sort only brings each group's rows together. */
  private static SparkPlan unsorted(SortAggregateExec aggregate) {
    SparkPlan input = aggregate.child();
    boolean groupsOnly =
        (input instanceof SortExecTransformer || input instanceof SortExec)
            && input.outputOrdering().equals(aggregate.requiredChildOrdering().head());
    return groupsOnly ? input.children().head() : input;
  }

  /** This one of Spark's aggregates accepts every buffer type and promises no ordering. */
  @Override
  protected ObjectHashAggregateExec newOriginal() {
    return new ObjectHashAggregateExec(
        distribution.isEmpty() ? Option.empty() : Option.apply(Scala.seq(distribution.get())),
        false,
        Option.empty(),
        Scala.seq(keys),
        Scala.seq(functions),
        Scala.seq(functionResults),
        0,
        Scala.seq(results),
        child);
  }

  @Override
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return !deterministic()
        || !Scala.list(functions).stream().allMatch(HashAggregateExecTransformer::isOrderFree);
  }

  private static boolean isOrderFree(AggregateExpression call) {
    return ORDER_FREE.stream().anyMatch(type -> type.isInstance(call.aggregateFunction()))
        && !Measures.isFolded(call);
  }

  /** Spark's node knows how to number the buffers, without which no aggregate would be reused. */
  @Override
  public SparkPlan doCanonicalize() {
    var canonical = (ObjectHashAggregateExec) original().canonicalized();
    return of(canonical, canonical.child());
  }

  @Override
  public scala.collection.Iterator<Object> stringArgs() {
    return Scala.iterator(
        List.<Object>of("keys=" + keys.mkString("[", ", ", "]"), functions, output()).iterator());
  }

  @Override
  protected Set<Metric> reported() {
    return Metric.SPILLING;
  }

  @Override
  protected Rel relation(Fragment fragment) {
    return new AggregateRelation(fragment, original()).build();
  }
}
