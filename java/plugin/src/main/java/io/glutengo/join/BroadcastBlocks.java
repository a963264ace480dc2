package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.FragmentTask;
import io.glutengo.plan.Metric;
import io.glutengo.plan.NativeExec;
import io.glutengo.plan.NodeMetrics;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.runtime.ByteSource;
import io.substrait.proto.ExchangeRel;
import io.substrait.proto.Rel;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import scala.Tuple2;
import scala.collection.Seq;
import scala.runtime.AbstractFunction2;

/** The jobs that turn a broadcast's rows into blocks and back. The driver needs no engine. */
final class BroadcastBlocks {
  private BroadcastBlocks() {}

  /** Runs the exchange's child, and returns its blocks in the order of its partitions. */
  static byte[][] collect(ColumnarBroadcastExchangeExec exchange, NodeMetrics metrics) {
    var fragment = new Fragment(exchange);
    var write =
        ExchangeRel.newBuilder()
            .setInput(fragment.input(exchange.child()))
            .setPartitionCount(1)
            .setBroadcast(ExchangeRel.Broadcast.getDefaultInstance());
    Rel root = Rel.newBuilder().setExchange(write).build();
    root = fragment.measure(Relations.withOption(root, "port", fragment.sinkPort()), metrics);
    RDD<byte[][]> tasks = fragment.tasks(root, byte[][].class, BroadcastBlocks::write);
    List<Object> partitions =
        IntStream.range(0, tasks.getNumPartitions()).<Object>mapToObj(i -> i).toList();
    Object results =
        tasks
            .context()
            .runJob(
                tasks, new OnlyElement(), Scala.seq(partitions), Scala.classTag(byte[][].class));
    return Arrays.stream((byte[][][]) results).flatMap(Arrays::stream).toArray(byte[][]::new);
  }

  private static Iterator<byte[][]> write(FragmentTask task) {
    var chunks = new ArrayList<byte[]>();
    task.writeTo(
        (partition, bytes) -> {
          var chunk = new byte[bytes.remaining()];
          bytes.get(chunk);
          chunks.add(chunk);
        });
    return List.<byte[][]>of(chunks.toArray(byte[][]::new)).iterator();
  }

  /** Returns the number of rows in the blocks, and the rows. */
  static Tuple2<Object, scala.collection.Iterator<InternalRow>> decode(
      ColumnarBroadcastExchangeExec exchange, Broadcast<byte[][]> blocks) {
    return exchange
        .session()
        .withActive(() -> new Read(exchange.output(), blocks).executeCollectIterator());
  }

  /** Not a lambda, whose class Spark would parse for every job to clean the closure. */
  private static final class OnlyElement
      extends AbstractFunction2<TaskContext, scala.collection.Iterator<byte[][]>, byte[][]>
      implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public byte[][] apply(TaskContext context, scala.collection.Iterator<byte[][]> elements) {
      return elements.next();
    }
  }

  /** Reads the blocks in one task. */
  private static final class Read extends NativeExec {
    private static final long serialVersionUID = 1L;

    private final Seq<Attribute> output;
    private final Broadcast<byte[][]> blocks;

    Read(Seq<Attribute> output, Broadcast<byte[][]> blocks) {
      super(output, blocks);
      this.output = output;
      this.blocks = blocks;
    }

    @Override
    public scala.collection.immutable.List<Attribute> output() {
      return Scala.seq(output);
    }

    @Override
    protected Set<Metric> reported() {
      return Set.of();
    }

    @Override
    protected Rel relation(Fragment fragment) {
      Broadcast<byte[][]> source = blocks;
      int port = fragment.port((partition, task) -> ByteSource.of(source.value()));
      return Relations.read("blocks", port, Scala.list(output));
    }
  }
}
