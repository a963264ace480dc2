package io.glutengo.plan;

import io.glutengo.plan.ZippedRDD.Input;
import io.glutengo.plan.ZippedRDD.OpenPort;
import io.glutengo.runtime.BatchSource;
import io.glutengo.runtime.ByteSource;
import io.glutengo.runtime.NativePlan;
import io.glutengo.runtime.RowSource;
import io.glutengo.substrait.ExpressionTranslator;
import io.substrait.proto.Plan;
import io.substrait.proto.PlanRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelRoot;
import io.substrait.proto.SetRel;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.spark.Partition;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.RowToColumnarExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/**
 * Adjacent native nodes on their way to being one pipeline. It is built on the driver at execution:
 * each node adds its relation, ports and metrics, and the top one turns the whole into an RDD.
 */
public final class Fragment {
  private final SparkPlan top;
  private final ExpressionTranslator translator = new ExpressionTranslator();
  private final List<NodeMetrics> metrics = new ArrayList<>();

  /** The inputs of the whole fragment, or of the union's branch that is being added. */
  private List<Input> inputs = new ArrayList<>();

  private int portCount;

  /** Starts the fragment that a node runs, in that node's session. */
  public Fragment(SparkPlan top) {
    this.top = top;
  }

  /** Returns a child's rows: its own relation if it is native, and a read of a port if not. */
  public Rel input(SparkPlan child) {
    if (child instanceof NativeExec node) {
      return inline(node);
    }
    if (child instanceof RowToColumnarExec transition) {
      var rows = Map.of(Metric.OUTPUT_ROWS, transition.longMetric("numInputRows"));
      return measure(readRows(transition.child()), new NodeMetrics(rows));
    }
    return child.supportsColumnar() ? readColumns(child) : readRows(child);
  }

  /** Returns a child's rows, ready to have keys computed from them. */
  public Projection projection(SparkPlan child) {
    return new Projection(this, input(child), Scala.list(child.output()));
  }

  Rel inline(NativeExec node) {
    // What SparkPlan does before it executes a node, which an inlined node never is.
    node.prepare();
    node.waitForSubqueries();
    return measure(node.relation(this), node.nodeMetrics());
  }

  private Rel readRows(SparkPlan child) {
    List<Attribute> output = Scala.list(child.output());
    List<DataType> types = Relations.types(output);
    RDD<InternalRow> rows = child.execute();
    PortFactory source =
        (partition, task) -> new RowSource(Scala.iterator(rows.iterator(partition, task)), types);
    return Relations.read("batches", port(rows, source), output);
  }

  private Rel readColumns(SparkPlan child) {
    return read(child.executeColumnar(), Scala.list(child.output()));
  }

  /** Returns a read of batches that are computed outside the fragment. */
  public Rel read(RDD<ColumnarBatch> batches, List<Attribute> output) {
    return read(batches, output, batches, partition -> partition);
  }

  /** Names the partition of some batches that a task reads. */
  @FunctionalInterface
  public interface PartitionChoice extends Serializable {
    Partition of(Partition task);
  }

  /** Returns a read of batches, in a task for each partition of an RDD that depends on them. */
  public Rel read(
      RDD<ColumnarBatch> batches, List<Attribute> output, RDD<?> tasks, PartitionChoice choice) {
    if (batches instanceof BlockRDD blocks) {
      PortFactory source = (partition, task) -> blocks.blocks(choice.of(partition), task);
      return Relations.read("blocks", port(tasks, source), output);
    }
    List<DataType> types = Relations.types(output);
    PortFactory source =
        (partition, task) ->
            new BatchSource(Scala.iterator(batches.iterator(choice.of(partition), task)), types);
    return Relations.read("batches", port(tasks, source), output);
  }

  /** Returns a child's batches, computed outside the fragment. */
  public RDD<ColumnarBatch> batchesOf(SparkPlan child) {
    if (child.supportsColumnar() && !(child instanceof RowToColumnarExec)) {
      return child.executeColumnar();
    }
    var rows = new Fragment(top);
    return rows.batches(rows.input(child), Scala.list(child.output()));
  }

  /** Returns a union that has the partitions of each child in turn. A task runs just one child. */
  public Rel unionOfPartitions(List<SparkPlan> children) {
    return unionOfBranches(
        children.stream()
            .<Supplier<Rel>>map(
                child -> () -> seesPartitionIndex(child) ? readColumns(child) : input(child))
            .toList());
  }

  /** Returns a union that has the partitions of each relation in turn, which add their ports. */
  public Rel unionOfBranches(List<Supplier<Rel>> relations) {
    int choice = portCount++;
    var union = SetRel.newBuilder().setOp(SetRel.SetOp.SET_OP_UNION_ALL);
    var branches = new ArrayList<RDD<List<OpenPort>>>();
    for (Supplier<Rel> relation : relations) {
      int index = branches.size();
      branches.add(
          branch(
              () -> {
                inputs.add(Input.of(choice, null, (partition, task) -> ByteSource.ofLongs(index)));
                union.addInputs(relation.get());
              }));
    }
    inputs.add(Input.of(top.sparkContext().union(Scala.seq(branches), Scala.classTag(List.class))));
    return Relations.withOption(Rel.newBuilder().setSet(union).build(), "port", choice);
  }

  /** A pipeline has one partition index, and a union's child numbers its partitions from 0. */
  private static boolean seesPartitionIndex(SparkPlan plan) {
    return plan instanceof NativeExec
        && (!Scala.list(plan.expressions()).stream().allMatch(Expression::deterministic)
            || Scala.list(plan.children()).stream().anyMatch(Fragment::seesPartitionIndex));
  }

  /** Returns a union of children that are partitioned alike. A task runs each child in turn. */
  public Rel unionInPartitions(List<SparkPlan> children) {
    var relations = new ArrayList<Rel>();
    var branches = new ArrayList<BranchRDD>();
    children.forEach(child -> branches.add(branch(() -> relations.add(input(child)))));
    int partitions = branches.stream().mapToInt(RDD::getNumPartitions).max().orElseThrow();
    var union = SetRel.newBuilder().setOp(SetRel.SetOp.SET_OP_UNION_ALL);
    for (int i = 0; i < branches.size(); i++) {
      if (branches.get(i).getNumPartitions() > 0 || partitions == 0) {
        inputs.add(Input.of(branches.get(i)));
        union.addInputs(relations.get(i));
      }
    }
    return Rel.newBuilder().setSet(union).build();
  }

  private BranchRDD branch(Runnable addInputs) {
    List<Input> outer = inputs;
    inputs = new ArrayList<>();
    addInputs.run();
    var branch = new BranchRDD(top.sparkContext(), inputs);
    inputs = outer;
    return branch;
  }

  /**
   * Adds a port that differs by partition, and returns its number. The fragment zips the RDD with
   * its others and takes its locality, but leaves it to the factory to read the partition.
   */
  public int port(RDD<?> rdd, PortFactory factory) {
    inputs.add(Input.of(portCount, rdd, factory));
    return portCount++;
  }

  /** Adds a port that is the same for all partitions, and returns its number. */
  public int port(PortFactory factory) {
    return port(null, factory);
  }

  /** Returns the port of {@link FragmentTask#writeTo}'s sink. Ask once all others are added. */
  public int sinkPort() {
    return portCount;
  }

  /** Translates an expression over the given columns. Its subqueries must have finished. */
  public io.substrait.proto.Expression expression(Expression expression, List<Attribute> input) {
    return translator.translate(Subqueries.withValues(expression), input);
  }

  /** Translates a filter's condition, whose parts Spark tests in an order of its own. */
  public io.substrait.proto.Expression condition(Expression condition, List<Attribute> input) {
    return translator.translateFilter(Subqueries.withValues(condition), input);
  }

  SQLConf conf() {
    return top.conf();
  }

  public ExpressionTranslator translator() {
    return translator;
  }

  /**
   * Has a relation, and those below it down to the next measured one, report to some metrics. A
   * node that only passes on another's relation has nothing to measure.
   */
  public Rel measure(Rel rel, NodeMetrics node) {
    if (Relations.hasOption(rel, "node")) {
      return rel;
    }
    metrics.add(node);
    return Relations.withOption(rel, "node", metrics.size() - 1);
  }

  /** Returns the batches of a root relation. */
  public RDD<ColumnarBatch> batches(Rel root, List<Attribute> output) {
    return new FragmentRDD<>(
        top.sparkContext(),
        plan(root, output),
        inputs,
        portCount,
        metrics,
        ColumnarBatch.class,
        FragmentTask::open);
  }

  /** Returns what a body makes of each task of a fragment whose root is an exchange. */
  public <T> RDD<T> tasks(Rel exchange, Class<? super T> type, FragmentTask.Body<T> body) {
    return new FragmentRDD<>(
        top.sparkContext(), plan(exchange, List.of()), inputs, portCount, metrics, type, body);
  }

  NativePlan plan(Rel root, List<Attribute> output) {
    Plan plan =
        Plan.newBuilder()
            .addAllExtensions(translator.extensions())
            .addRelations(PlanRel.newBuilder().setRoot(RelRoot.newBuilder().setInput(root)))
            .build();
    return new NativePlan(
        plan.toByteArray(), translator.catalystExpressions(), Relations.types(output), top.conf());
  }
}
