package io.glutengo.join;

import io.glutengo.plan.Lazy;
import io.glutengo.plan.Metric;
import io.glutengo.plan.NativeExchange;
import io.glutengo.plan.NodeMetrics;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import io.glutengo.plan.Supported;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.plans.logical.Statistics;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastMode;
import org.apache.spark.sql.catalyst.plans.physical.BroadcastPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.IdentityBroadcastMode$;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.adaptive.BroadcastQueryStageExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeExec$;
import org.apache.spark.sql.execution.exchange.BroadcastExchangeLike;
import org.apache.spark.sql.execution.exchange.ReusedExchangeExec;
import org.apache.spark.sql.execution.joins.HashedRelationBroadcastMode;
import org.apache.spark.sql.execution.metric.SQLMetric;
import org.apache.spark.util.SparkFatalException;
import scala.Option;
import scala.concurrent.Promise;
import scala.math.BigInt;

/**
 * Broadcasts its child's rows as blocks, for native joins.
 *
 * <p>To Spark it is an ordinary, row-based broadcast: {@code executeBroadcast} builds Spark's own
 * relation from the same blocks when first asked. So Spark's joins and its dynamic partition
 * pruning work on top of it, and AQE lets the columnar rule swap it in.
 */
public final class ColumnarBroadcastExchangeExec extends NativeExchange
    implements BroadcastExchangeLike {
  private static final long serialVersionUID = 1L;
  private static final long MAX_ROWS = 512_000_000;
  private static final Set<Metric> REPORTED =
      Set.of(Metric.OUTPUT_ROWS, Metric.TIME, Metric.ROW_BYTES, Metric.STORED_BYTES);

  private final BroadcastMode mode;
  private final transient Object lock = new Object();

  private final transient Promise<Broadcast<Object>> completion = Promise.apply();
  private transient UUID runId;
  private final Lazy<NodeMetrics> nodeMetrics = new Lazy<>();
  private final Lazy<Future<Broadcast<Object>>> job = new Lazy<>();
  private final Lazy<Broadcast<Object>> sparkRelation = new Lazy<>();

  public ColumnarBroadcastExchangeExec(BroadcastMode mode, SparkPlan child) {
    super(mode, child);
    this.mode = mode;
  }

  public static SparkPlan offload(BroadcastExchangeExec exchange) {
    if (exchange.mode() instanceof HashedRelationBroadcastMode hashed) {
      Supported.keys(hashed.key());
    } else if (!(exchange.mode() instanceof IdentityBroadcastMode$)) {
      throw new StaysOnSpark("its mode is neither a hash join's nor a nested-loop join's");
    }
    return new ColumnarBroadcastExchangeExec(exchange.mode(), exchange.child());
  }

  /** Returns the native broadcast that a join's input is, or stands for. */
  static Optional<ColumnarBroadcastExchangeExec> behind(SparkPlan input) {
    if (input instanceof BroadcastQueryStageExec stage) {
      return behind(stage.plan());
    }
    if (input instanceof ReusedExchangeExec reused) {
      return behind(reused.child());
    }
    return input instanceof ColumnarBroadcastExchangeExec exchange
        ? Optional.of(exchange)
        : Optional.empty();
  }

  /** Waits for the blocks, as long as {@code spark.sql.broadcastTimeout} allows. */
  @SuppressWarnings("unchecked")
  Broadcast<byte[][]> blocks() {
    long timeout = conf().broadcastTimeout();
    try {
      return (Broadcast<byte[][]>) (Broadcast<?>) relationFuture().get(timeout, TimeUnit.SECONDS);
    } catch (TimeoutException e) {
      sparkContext().cancelJobsWithTag(jobTag());
      relationFuture().cancel(true);
      throw Scala.raise(
          QueryExecutionErrors.executeBroadcastTimeoutError(timeout, Option.apply(e)));
    } catch (ExecutionException | InterruptedException e) {
      throw Scala.raise(e);
    }
  }

  @Override
  @SuppressWarnings("unchecked")
  public <T> Broadcast<T> doExecuteBroadcast() {
    Broadcast<byte[][]> blocks = blocks();
    return (Broadcast<T>)
        sparkRelation.get(
            () -> {
              var rows = BroadcastBlocks.decode(this, blocks);
              return broadcast(mode.transform(rows._2(), Option.apply(rows._1())));
            });
  }

  @Override
  public Future<Broadcast<Object>> relationFuture() {
    return job.get(
        () ->
            SQLExecution.withThreadLocalCaptured(
                session(), BroadcastExchangeExec$.MODULE$.executionContext(), this::complete));
  }

  private Broadcast<Object> complete() {
    try {
      Broadcast<Object> blocks = collectAndBroadcast();
      completion.trySuccess(blocks);
      return blocks;
    } catch (Throwable e) {
      Throwable cause =
          e instanceof OutOfMemoryError full
              ? QueryExecutionErrors.notEnoughMemoryToBuildAndBroadcastTableError(
                  full, Scala.seqOf())
              : e;
      // Scala's futures box or drop a fatal error, so it travels in Spark's wrapper.
      Throwable failure =
          scala.util.control.NonFatal.apply(e) ? cause : new SparkFatalException(cause);
      completion.tryFailure(failure);
      throw Scala.raise(failure);
    }
  }

  private Broadcast<Object> collectAndBroadcast() {
    sparkContext().addJobTag(jobTag());
    sparkContext().setInterruptOnCancel(true);
    byte[][] blocks = BroadcastBlocks.collect(this, nodeMetrics());
    long rows = nodeMetrics().get(Metric.OUTPUT_ROWS).value();
    if (rows >= MAX_ROWS) {
      throw Scala.raise(
          QueryExecutionErrors.cannotBroadcastTableOverMaxTableRowsError(MAX_ROWS, rows));
    }
    long bytes = nodeMetrics().get(Metric.ROW_BYTES).value();
    long maxBytes =
        JavaUtils.byteStringAsBytes(conf().getConfString("spark.sql.maxBroadcastTableSize", "8g"));
    if (bytes >= maxBytes) {
      throw Scala.raise(
          QueryExecutionErrors.cannotBroadcastTableOverMaxTableBytesError(maxBytes, bytes));
    }
    return broadcast(blocks);
  }

  private Broadcast<Object> broadcast(Object value) {
    return sparkContext().broadcastInternal(value, true, Scala.classTag(Object.class));
  }

  @Override
  public void doPrepare() {
    var unused = relationFuture();
  }

  @Override
  public scala.concurrent.Future<Broadcast<Object>> submitBroadcastJob() {
    doPrepare();
    return completionFuture();
  }

  @Override
  public scala.concurrent.Future<Broadcast<Object>> completionFuture() {
    return completion.future();
  }

  @Override
  public RDD<InternalRow> doExecute() {
    throw Scala.raise(QueryExecutionErrors.executeCodePathUnsupportedError(nodeName()));
  }

  @Override
  public UUID runId() {
    synchronized (lock) {
      if (runId == null) {
        runId = UUID.randomUUID();
      }
      return runId;
    }
  }

  /** Scala's initializer of the trait's field. */
  @Override
  public void org$apache$spark$sql$execution$exchange$BroadcastExchangeLike$_setter_$runId_$eq(
      UUID id) {
    synchronized (lock) {
      runId = id;
    }
  }

  @Override
  public Statistics runtimeStatistics() {
    return new Statistics(
        BigInt.apply(nodeMetrics().get(Metric.ROW_BYTES).value()),
        Option.apply(BigInt.apply(nodeMetrics().get(Metric.OUTPUT_ROWS).value())),
        Statistics.apply$default$3(),
        false);
  }

  private NodeMetrics nodeMetrics() {
    return nodeMetrics.get(() -> NodeMetrics.create(sparkContext(), REPORTED));
  }

  @Override
  public scala.collection.immutable.Map<String, SQLMetric> metrics() {
    return Scala.map(nodeMetrics().byKey());
  }

  /** A broadcast runs once, and AQE reads an empty table into a count of zero. */
  @Override
  public void resetMetrics() {}

  @Override
  public Partitioning outputPartitioning() {
    return new BroadcastPartitioning(mode);
  }

  @Override
  public SparkPlan doCanonicalize() {
    return new ColumnarBroadcastExchangeExec(mode.canonicalized(), child().canonicalized());
  }
}
