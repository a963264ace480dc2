package io.glutengo.shuffle;

import io.glutengo.plan.Scala;
import io.glutengo.runtime.ByteSource;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.ReadableByteChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.internal.config.package$;
import org.apache.spark.network.buffer.FileSegmentManagedBuffer;
import org.apache.spark.network.buffer.ManagedBuffer;
import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.shuffle.ShuffleReadMetricsReporter;
import org.apache.spark.shuffle.sort.SortShuffleManager;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.storage.ShuffleBlockBatchId;
import org.apache.spark.storage.ShuffleBlockFetcherIterator;
import org.apache.spark.storage.ShuffleBlockId;
import org.apache.spark.unsafe.Platform;
import org.apache.spark.util.SystemClock;
import scala.Tuple2;
import scala.Tuple3;
import scala.collection.Seq;

/**
 * The blocks of one reduce task. This executor's are read from their files into native memory,
 * while Spark's fetcher brings the others. One read never spans two maps' outputs, so the engine
 * finds a corrupt block in the segment that was read last.
 */
final class ShuffleSource implements ByteSource {
  /** Which map outputs and reduce partitions to read. The ends are exclusive. */
  record Range(int startMap, int endMap, int startPartition, int endPartition) {}

  private final SparkEnv env = SparkEnv.get();
  private final TaskContext context;
  private final ShuffleReadMetricsReporter metrics;
  private final BlockCounter blocks = new BlockCounter();
  private final Deque<MapSegment> local = new ArrayDeque<>();
  private final Map<Long, MapSegment> fetchedByMapId = new HashMap<>();
  private final Iterator<Tuple2<BlockId, InputStream>> fetched;

  private MapSegment segment;
  private ReadableByteChannel channel;
  private long unread; // in a local segment; a fetched one ends with its stream

  ShuffleSource(
      int shuffleId, Range range, TaskContext context, ShuffleReadMetricsReporter metrics) {
    this.context = context;
    this.metrics = metrics;
    boolean encrypted = env.serializerManager().encryptionEnabled();
    var remote = new ArrayList<Tuple2<BlockManagerId, Seq<Tuple3<BlockId, Object, Object>>>>();
    var outputs =
        env.mapOutputTracker()
            .getMapSizesByExecutorId(
                shuffleId, range.startMap, range.endMap, range.startPartition, range.endPartition);
    while (outputs.hasNext()) {
      var executor = outputs.next();
      boolean direct = !encrypted && executor._1().executorId().equals(env.executorId());
      for (var block : Scala.list(executor._2())) {
        var next = MapSegment.of(executor._1(), (ShuffleBlockId) block._1(), (Integer) block._3());
        if (!direct) {
          fetchedByMapId.merge(next.mapId(), next, MapSegment::through);
        } else if (!local.isEmpty() && local.getLast().mapId() == next.mapId()) {
          local.add(local.removeLast().through(next));
        } else {
          local.add(next);
        }
      }
      if (!direct) {
        remote.add(executor);
      }
    }
    // Each partition is encrypted as a stream of its own.
    boolean inBatches =
        !encrypted
            && SortShuffleManager.canUseBatchFetch(
                range.startPartition, range.endPartition, context);
    this.fetched = remote.isEmpty() ? Collections.emptyIterator() : fetch(remote, inBatches);
  }

  private Iterator<Tuple2<BlockId, InputStream>> fetch(
      List<Tuple2<BlockManagerId, Seq<Tuple3<BlockId, Object, Object>>>> outputs,
      boolean inBatches) {
    SparkConf conf = env.conf();
    package$ keys = package$.MODULE$;
    var fetcher =
        new ShuffleBlockFetcherIterator(
            context,
            env.blockManager().blockStoreClient(),
            env.blockManager(),
            env.mapOutputTracker(),
            Scala.iterator(outputs.iterator()),
            (id, stream) -> env.serializerManager().wrapForEncryption(new WholeSegment(stream)),
            (long) conf.get(keys.REDUCER_MAX_SIZE_IN_FLIGHT()) << 20,
            (int) conf.get(keys.REDUCER_MAX_REQS_IN_FLIGHT()),
            (int) conf.get(keys.REDUCER_MAX_BLOCKS_IN_FLIGHT_PER_ADDRESS()),
            (long) conf.get(keys.MAX_REMOTE_BLOCK_SIZE_FETCH_TO_MEM()),
            (int) conf.get(keys.SHUFFLE_MAX_ATTEMPTS_ON_NETTY_OOM()),
            // Blocks have their own checksums, so the fetcher neither checks nor diagnoses.
            false,
            false,
            false,
            conf.get(keys.SHUFFLE_CHECKSUM_ALGORITHM()),
            metrics,
            inBatches && !(boolean) conf.get(keys.SHUFFLE_USE_OLD_FETCH_PROTOCOL()),
            new SystemClock());
    return Scala.iterator(fetcher.toCompletionIterator());
  }

  @Override
  public int read(ByteBuffer into) {
    try {
      while (channel != null || openLocal() || openFetched()) {
        int start = into.position();
        if (readSegment(into) >= 0) {
          blocks.count(into, start, into.position());
          return into.position() - start;
        }
        if (!blocks.isBetweenBlocks()) {
          throw new EOFException("it ends inside a block");
        }
        closeSegment();
      }
      return -1;
    } catch (IOException e) {
      // An interrupt closes the channel, and is no fault of the map's.
      context.killTaskIfInterrupted();
      Platform.throwException(segment.failure(e));
      throw new AssertionError(e);
    }
  }

  private boolean openLocal() throws IOException {
    if (local.isEmpty()) {
      return false;
    }
    segment = local.remove();
    ManagedBuffer data = env.blockManager().getLocalBlockData(segment.blockId());
    if (data instanceof FileSegmentManagedBuffer range) {
      if (range.getOffset() < 0) {
        throw new IOException("its index file has a negative offset");
      }
      FileChannel file = FileChannel.open(range.getFile().toPath());
      channel = file;
      file.position(range.getOffset());
    } else {
      channel = Channels.newChannel(data.createInputStream());
    }
    unread = data.size();
    if (unread <= 0) {
      throw new IOException("its index file has no bytes for it");
    }
    metrics.incLocalBlocksFetched(1);
    metrics.incLocalBytesRead(unread);
    return true;
  }

  private boolean openFetched() {
    if (!fetched.hasNext()) {
      return false;
    }
    Tuple2<BlockId, InputStream> next = fetched.next();
    long mapId =
        next._1() instanceof ShuffleBlockBatchId batch
            ? batch.mapId()
            : ((ShuffleBlockId) next._1()).mapId();
    segment = fetchedByMapId.get(mapId);
    channel = Channels.newChannel(next._2());
    unread = -1;
    return true;
  }

  private int readSegment(ByteBuffer into) throws IOException {
    if (unread <= 0) {
      return unread == 0 ? -1 : channel.read(into);
    }
    int limit = into.limit();
    int count =
        channel.read(into.limit(into.position() + (int) Math.min(into.remaining(), unread)));
    into.limit(limit);
    if (count < 0) {
      throw new EOFException("its file ends " + unread + " bytes short");
    }
    unread -= count;
    return count;
  }

  private void closeSegment() throws IOException {
    if (channel != null) {
      channel.close();
      channel = null;
    }
  }

  @Override
  public void corrupted(IOException cause) throws FetchFailedException {
    throw segment.failure(cause);
  }

  @Override
  public void close() throws IOException {
    metrics.incRecordsRead(blocks.rows());
    context.taskMetrics().mergeShuffleReadMetrics();
    closeSegment();
  }
}
