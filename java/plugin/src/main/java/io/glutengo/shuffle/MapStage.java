package io.glutengo.shuffle;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.FragmentTask;
import io.glutengo.plan.NodeMetrics;
import io.glutengo.plan.Projection;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.runtime.ByteSource;
import io.glutengo.runtime.RowSource;
import io.glutengo.sort.SortRelations;
import io.substrait.proto.ExchangeRel;
import io.substrait.proto.Rel;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.spark.PartitionIdPassthrough;
import org.apache.spark.ShuffleDependency;
import org.apache.spark.SparkContext;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.plans.physical.HashPartitioning;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.catalyst.plans.physical.RangePartitioning;
import org.apache.spark.sql.catalyst.types.DataTypeUtils;
import org.apache.spark.sql.execution.UnsafeRowSerializer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.random.XORShiftRandom;
import scala.Function2;
import scala.Option;
import scala.Product2;
import scala.Tuple2;
import scala.collection.Iterator;

/** Builds the fragment that ends in an exchange, and the dependency on what it writes. */
final class MapStage {
  /** Compressing costs about 3 ns a byte: less than a network, and more than the page cache. */
  private static final double LZ4_GAIN_ON_A_CLUSTER = 1.3;

  private static final double LZ4_GAIN_IN_ONE_PROCESS = 4;

  private final ColumnarExchange exchange;
  private final Fragment fragment;
  private final Projection input;
  private int partitions;
  private boolean orderSensitive;

  MapStage(ColumnarExchange exchange) {
    this.exchange = exchange;
    this.fragment = new Fragment(exchange);
    this.input = fragment.projection(exchange.child());
    this.partitions = exchange.outputPartitioning().numPartitions();
  }

  /** Returns what a partitioning computes from each row. */
  static List<Expression> keys(Partitioning partitioning) {
    if (partitioning instanceof RangePartitioning range) {
      return Scala.list(range.ordering()).stream().map(SortOrder::child).toList();
    }
    return partitioning instanceof HashPartitioning hash
        ? Scala.list(hash.expressions())
        : List.of();
  }

  /** The row types are what ShuffledRowRDD asks for. No row, and so no serializer, is involved. */
  ShuffleDependency<Object, InternalRow, InternalRow> dependency(
      NodeMetrics metrics, BlockWriteProcessor writer) {
    Rel rel = routing();
    rel = Relations.withOption(rel, "keyColumns", input.width() - exchange.output().size());
    rel = Relations.withOption(rel, "lz4Gain", lz4Gain(exchange.sparkContext()));
    rel = Relations.withOption(rel, "port", fragment.sinkPort());
    RDD<Product2<Object, InternalRow>> tasks =
        fragment.tasks(
            fragment.measure(rel, metrics),
            Product2.class,
            task -> List.of(record(task)).iterator());
    return new ShuffleDependency<>(
        orderSensitive ? markOrderSensitive(tasks) : tasks,
        new PartitionIdPassthrough(partitions),
        new UnsafeRowSerializer(0, null),
        Option.empty(),
        Option.empty(),
        false,
        writer,
        Scala.classTag(Object.class),
        Scala.classTag(InternalRow.class),
        Scala.classTag(InternalRow.class));
  }

  @SuppressWarnings("unchecked") // Only BlockWriteProcessor sees the record.
  private static Product2<Object, InternalRow> record(FragmentTask task) {
    return (Product2<Object, InternalRow>) (Product2<?, ?>) new Tuple2<>(0, task);
  }

  /** Tells the scheduler that retrying one task needs the whole stage run again. */
  private static <T> RDD<T> markOrderSensitive(RDD<T> tasks) {
    var unchanged =
        (Function2<Object, Iterator<T>, Iterator<T>> & Serializable) (index, records) -> records;
    return tasks.mapPartitionsWithIndexInternal(unchanged, false, true, tasks.elementClassTag());
  }

  private static double lz4Gain(SparkContext context) {
    if (!context.conf().getBoolean("spark.shuffle.compress", true)) {
      return 0;
    }
    return context.isLocal() ? LZ4_GAIN_IN_ONE_PROCESS : LZ4_GAIN_ON_A_CLUSTER;
  }

  private Rel routing() {
    Partitioning partitioning = exchange.outputPartitioning();
    if (partitioning instanceof HashPartitioning) {
      return byKeys();
    }
    if (partitions == 1) {
      return relation(
          ExchangeRel.newBuilder().setBroadcast(ExchangeRel.Broadcast.getDefaultInstance()));
    }
    return partitioning instanceof RangePartitioning range ? byRange(range) : inTurn();
  }

  private Rel relation(ExchangeRel.Builder kind) {
    kind.setInput(input.relation()).setPartitionCount(partitions);
    return Rel.newBuilder().setExchange(kind).build();
  }

  private Rel byKeys() {
    var fields = ExchangeRel.ScatterFields.newBuilder();
    for (Expression key : keys(exchange.outputPartitioning())) {
      fields.addFields(Relations.field(input.column(key)));
    }
    return relation(ExchangeRel.newBuilder().setScatterByFields(fields));
  }

  private Rel inTurn() {
    int count = partitions;
    int port =
        fragment.port(
            (partition, context) -> {
              int first = new XORShiftRandom(context.partitionId()).nextInt(count) + 1;
              return ByteSource.of(ByteBuffer.allocate(Integer.BYTES).putInt(first).array());
            });
    orderSensitive = !exchange.conf().sortBeforeRepartition();
    var kind = ExchangeRel.RoundRobin.newBuilder().setExact(!orderSensitive);
    return Relations.withOption(
        relation(ExchangeRel.newBuilder().setRoundRobin(kind)), "firstPort", port);
  }

  /** The bounds travel as rows, since the driver may have no engine to encode them. */
  private Rel byRange(RangePartitioning range) {
    List<SortOrder> order = Scala.list(range.ordering());
    List<DataType> types = order.stream().map(SortOrder::dataType).toList();
    var schema = new StructType();
    for (DataType type : types) {
      schema = schema.add("key", type);
    }
    var sampling = new Fragment(exchange);
    Rel keys = sampling.projection(exchange.child()).select(keys(range));
    List<InternalRow> bounds =
        RangeBounds.choose(
            sampling.batches(keys, Scala.<Attribute>list(DataTypeUtils.toAttributes(schema))),
            order,
            partitions,
            exchange.conf().rangeExchangeSampleSizePerPartition());
    partitions = bounds.size() + 1;
    int port = fragment.port((partition, context) -> new RowSource(bounds.iterator(), types));
    String directions =
        order.stream()
            .map(key -> SortRelations.direction(key).name())
            .collect(Collectors.joining(","));
    return Relations.withOption(
        Relations.withOption(byKeys(), "boundsPort", port), "directions", directions);
  }
}
