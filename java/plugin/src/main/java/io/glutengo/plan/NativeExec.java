package io.glutengo.plan;

import io.substrait.proto.Rel;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.ColumnarToRowExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Seq;

/**
 * An operator that the engine runs. Adjacent ones form one {@link Fragment}. A subclass gives its
 * arguments (see {@link NativeNode}), its output, any ordering and partitioning, and its relation.
 */
public abstract class NativeExec extends SparkPlan implements NativeNode {
  private static final long serialVersionUID = 1L;

  private final List<Object> arguments;
  private final scala.collection.immutable.List<SparkPlan> children;
  private final Lazy<NodeMetrics> nodeMetrics = new Lazy<>();

  // AQE describes the whole plan to the UI again whenever it starts a stage.
  private final Lazy<String> name = new Lazy<>();
  private final Lazy<String> line = new Lazy<>();
  private final Lazy<String> details = new Lazy<>();
  private final Lazy<scala.collection.immutable.Map<String, SQLMetric>> metrics = new Lazy<>();

  /** Takes the subclass's arguments. The plans among them, alone or in a Seq, are its children. */
  protected NativeExec(Object... arguments) {
    this.arguments = List.of(arguments);
    var plans = new ArrayList<SparkPlan>();
    for (Object argument : arguments) {
      if (argument instanceof SparkPlan plan) {
        plans.add(plan);
      } else if (isPlans(argument)) {
        Scala.list((Seq<?>) argument).forEach(plan -> plans.add((SparkPlan) plan));
      }
    }
    this.children = Scala.seq(plans);
  }

  /**
   * Returns the relation that yields {@link #output}, over {@link Fragment#input} of each child.
   * Called on the driver at execution, when the node's subqueries have their results.
   */
  protected abstract Rel relation(Fragment fragment);

  /** Returns what the node shows in the UI. Each metric costs every task a little. */
  protected Set<Metric> reported() {
    return Metric.STREAMING;
  }

  /**
   * Tells whether the order of the children's rows can show in the query's result.
   *
   * @param ownOrderShows whether the order of this node's rows can
   */
  protected boolean inputOrderShows(boolean ownOrderShows) {
    return true;
  }

  protected final NodeMetrics nodeMetrics() {
    return nodeMetrics.get(() -> NodeMetrics.create(sparkContext(), reported()));
  }

  /** Returns the entry of one of Spark's nodes in EXPLAIN FORMATTED, under this node's heading. */
  protected final String explainedAs(SparkPlan node, Supplier<String> moreLines) {
    return "\n" + formattedNodeName() + details.get(() -> withoutHeading(node) + moreLines.get());
  }

  private static String withoutHeading(SparkPlan node) {
    String entry = node.verboseStringWithOperatorId();
    return entry.substring(entry.indexOf('\n', 1));
  }

  @Override
  public String nodeName() {
    return name.get(super::nodeName);
  }

  /** Returns the node's line in EXPLAIN. */
  protected String describe(int maxFields) {
    return super.simpleString(maxFields);
  }

  @Override
  public final String simpleString(int maxFields) {
    return maxFields == conf().maxToStringFields()
        ? line.get(() -> describe(maxFields))
        : describe(maxFields);
  }

  /** Returns the metrics that the driver sets, by their keys. */
  protected Map<String, SQLMetric> driverMetrics() {
    return Map.of();
  }

  @Override
  public final scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return metrics.get(
        () -> {
          Map<String, SQLMetric> all = nodeMetrics().byKey();
          all.putAll(driverMetrics());
          return Scala.map(all);
        });
  }

  @Override
  public final boolean supportsColumnar() {
    return true;
  }

  @Override
  public RDD<ColumnarBatch> doExecuteColumnar() {
    var fragment = new Fragment(this);
    return fragment.batches(fragment.inline(this), Scala.list(output()));
  }

  /** Serves the callers that run a child as rows whatever it supports, as file writes do. */
  @Override
  public RDD<InternalRow> doExecute() {
    return new ColumnarToRowExec(this).doExecute();
  }

  @Override
  public final List<Object> arguments() {
    return arguments;
  }

  @Override
  public final scala.collection.immutable.List<SparkPlan> children() {
    return children;
  }

  /** Overrides Spark's method under Scala 2.12. */
  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(scala.collection.IndexedSeq<SparkPlan> plans) {
    return withChildren(plans);
  }

  /** Overrides Spark's method under Scala 2.13. */
  @SuppressWarnings("MissingOverride")
  public final SparkPlan withNewChildrenInternal(
      scala.collection.immutable.IndexedSeq<SparkPlan> plans) {
    return withChildren(plans);
  }

  private SparkPlan withChildren(Seq<SparkPlan> plans) {
    Iterator<SparkPlan> next = Scala.iterator(plans.iterator());
    Object[] copy = arguments.toArray();
    for (int i = 0; i < copy.length; i++) {
      if (copy[i] instanceof SparkPlan) {
        copy[i] = next.next();
      } else if (isPlans(copy[i])) {
        List<Object> replaced = Scala.list((Seq<?>) copy[i]);
        replaced.replaceAll(old -> next.next());
        copy[i] = Scala.seq(replaced);
      }
    }
    return makeCopy(copy);
  }

  private static boolean isPlans(Object argument) {
    return argument instanceof Seq<?> seq && !seq.isEmpty() && seq.head() instanceof SparkPlan;
  }

  /**
   * Some of Spark's operators travel to their tasks with all the plan below them, and ask it there
   * for its columns. They get just those.
   */
  protected final Object writeReplace() {
    return new Columns(output());
  }

  private static final class Columns extends NativeExec {
    private static final long serialVersionUID = 1L;

    private final Seq<Attribute> output;

    Columns(Seq<Attribute> output) {
      super(output);
      this.output = output;
    }

    @Override
    public scala.collection.immutable.List<Attribute> output() {
      return Scala.seq(output);
    }

    @Override
    protected Rel relation(Fragment fragment) {
      throw new IllegalStateException("A native node cannot run once it has been serialized");
    }
  }

  @Override
  public final boolean equals(Object other) {
    return sameArguments(other);
  }

  @Override
  public final int hashCode() {
    return super.hashCode();
  }
}
