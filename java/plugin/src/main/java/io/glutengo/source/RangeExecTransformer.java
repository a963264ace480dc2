package io.glutengo.source;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Metric;
import io.glutengo.plan.MirrorExec;
import io.glutengo.plan.PortFactory;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.runtime.ByteSource;
import io.substrait.proto.Rel;
import java.math.BigInteger;
import java.util.Set;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.plans.logical.Range;
import org.apache.spark.sql.execution.RangeExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.TaskCompletionListener;
import scala.Option;
import scala.collection.Seq;

/** Yields evenly spaced numbers, in the partitions that Spark would put them in. */
public final class RangeExecTransformer extends MirrorExec<RangeExec> {
  private static final long serialVersionUID = 1L;

  private final long start;
  private final long end;
  private final long step;
  private final int slices;
  private final Seq<Attribute> columns;

  public RangeExecTransformer(long start, long end, long step, int slices, Seq<Attribute> columns) {
    super(start, end, step, slices, columns);
    this.start = start;
    this.end = end;
    this.step = step;
    this.slices = slices;
    this.columns = columns;
  }

  public static SparkPlan offload(RangeExec range) {
    if (range.numSlices() < 1) {
      throw new StaysOnSpark("the number of partitions is not positive");
    }
    // Spark's generated code overflows on such a range, and its rows then depend on its settings.
    BigInteger span = range.numElements().bigInteger().multiply(BigInteger.valueOf(range.step()));
    if (span.abs().bitLength() >= Long.SIZE) {
      throw new StaysOnSpark("the range spans more than a BIGINT holds");
    }
    return new RangeExecTransformer(
        range.start(), range.end(), range.step(), range.numSlices(), range.output());
  }

  @Override
  protected RangeExec newOriginal() {
    return new RangeExec(
        new Range(start, end, step, Option.apply(slices), Scala.seq(columns), false));
  }

  @Override
  protected String describe(int maxFields) {
    return "%s (%d, %d, step=%d, splits=%d)".formatted(nodeName(), start, end, step, slices);
  }

  @Override
  protected Set<Metric> reported() {
    return Set.of(Metric.OUTPUT_ROWS, Metric.TIME);
  }

  @Override
  protected Rel relation(Fragment fragment) {
    var type = Scala.classTag(Object.class);
    RDD<Object> partitions =
        original().isEmptyRange()
            ? sparkContext().emptyRDD(type)
            : sparkContext().parallelize(Scala.seqOf(), slices, type);
    BigInteger count = original().numElements().bigInteger();
    var ports = new Slices(start, step, count, slices, nodeMetrics().get(Metric.OUTPUT_ROWS));
    return Relations.read("range", fragment.port(partitions, ports), Scala.list(columns));
  }

  /** Gives each partition its first number, the step and its count. A task has its own copy. */
  private static final class Slices implements PortFactory {
    private static final long serialVersionUID = 1L;

    private final long start;
    private final long step;
    private final BigInteger count;
    private final int slices;
    private final SQLMetric rows;
    // A coalesced task opens several partitions.
    private transient boolean reportsInput;

    Slices(long start, long step, BigInteger count, int slices, SQLMetric rows) {
      this.start = start;
      this.step = step;
      this.count = count;
      this.slices = slices;
      this.rows = rows;
    }

    @Override
    public ByteSource open(Partition partition, TaskContext context) {
      if (!reportsInput) {
        reportsInput = true;
        context.addTaskCompletionListener(
            (TaskCompletionListener)
                task -> task.taskMetrics().inputMetrics().incRecordsRead(rows.value()));
      }
      long first = countBefore(partition.index());
      return ByteSource.ofLongs(
          start + first * step, step, countBefore(partition.index() + 1) - first);
    }

    private long countBefore(int slice) {
      return count
          .multiply(BigInteger.valueOf(slice))
          .divide(BigInteger.valueOf(slices))
          .longValueExact();
    }
  }
}
