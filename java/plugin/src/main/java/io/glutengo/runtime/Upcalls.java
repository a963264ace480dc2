package io.glutengo.runtime;

import io.glutengo.arrow.Allocator;
import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * What the engine calls, by name, on behalf of one pipeline. So that one C function can make every
 * call, each method takes longs and perhaps a direct buffer, and returns a long.
 *
 * <p>Spill files may be used by a second thread, which Spark has asked to free memory.
 */
final class Upcalls {
  private static final long NOTHING = 0;

  private final NativeTask task;
  private final List<Port> ports;
  private final BatchInput[] inputs;
  private final CatalystExpressions expressions;
  private final Consumer<long[][]> metrics;
  private final Allocator allocator;
  private final int batchRows;

  private final Map<Long, Closeable> resources = new ConcurrentHashMap<>();
  private final AtomicLong lastHandle = new AtomicLong();

  Upcalls(
      NativeTask task,
      NativePlan plan,
      int partition,
      List<Port> ports,
      Consumer<long[][]> metrics,
      Allocator allocator) {
    this.task = task;
    this.ports = ports;
    this.metrics = metrics;
    this.allocator = allocator;
    inputs = new BatchInput[ports.size()];
    expressions = new CatalystExpressions(plan, partition, task.context, allocator);
    batchRows = plan.settings().batchRows();
  }

  private <T> T port(long number, Class<T> kind) {
    return kind.cast(ports.get((int) number));
  }

  private <T> T resource(long handle, Class<T> kind) throws IOException {
    Closeable resource = resources.get(handle);
    if (resource == null) {
      throw new IOException("The engine used a " + kind.getSimpleName() + " that it had closed");
    }
    return kind.cast(resource);
  }

  private long register(Closeable resource) {
    long handle = lastHandle.incrementAndGet();
    resources.put(handle, resource);
    return handle;
  }

  /** Returns the address of the port's next batch, or 0 at its end. */
  long readBatch(long port) {
    if (inputs[(int) port] == null) {
      inputs[(int) port] = BatchInput.of(port(port, Port.class), allocator, batchRows);
    }
    return inputs[(int) port].next();
  }

  /** Returns the address of the results of the first rows of the arguments. */
  long evaluate(long expression, long arguments) {
    return expressions.get((int) expression).evaluate(arguments);
  }

  /** Returns the next row of the arguments on which the expression failed, or -1. */
  long nextFailedRow(long expression) {
    return expressions.get((int) expression).nextFailedRow();
  }

  /** Throws the exception of that row, and moves on to the next. */
  long throwFailure(long expression) throws Exception {
    throw expressions.get((int) expression).takeFailure();
  }

  /** Returns a handle to read. A broadcast starts again from its first byte. */
  long openSource(long port) {
    if (port(port, Port.class) instanceof BroadcastSource broadcast) {
      return register(broadcast.blocks().get());
    }
    // The wrapper keeps the port from being closed twice.
    ByteSource wrapper = into -> port(port, ByteSource.class).read(into);
    return register(wrapper);
  }

  long read(long source, ByteBuffer into) throws IOException {
    return resource(source, ByteSource.class).read(into);
  }

  long write(long port, long partition, ByteBuffer bytes) throws IOException {
    port(port, ByteSink.class).write((int) partition, bytes);
    return NOTHING;
  }

  long broadcastKey(long port) {
    return task.executor.broadcastIdBase + port(port, BroadcastSource.class).id();
  }

  long openFile(long port, ByteBuffer path) throws IOException {
    return register(
        port(port, FileSource.class).open(StandardCharsets.UTF_8.decode(path).toString()));
  }

  long readFile(long file, long position, ByteBuffer into) throws IOException {
    return resource(file, FileSource.OpenFile.class).read(position, into);
  }

  long prefetch(long file, ByteBuffer ranges) throws IOException {
    LongBuffer longs = longsOf(ranges);
    resource(file, FileSource.OpenFile.class).prefetch(take(longs, longs.remaining()));
    return NOTHING;
  }

  long createSpillFile() throws IOException {
    return register(SpillFile.create(task.context.taskMetrics()));
  }

  long writeSpillFile(long file, ByteBuffer bytes) throws IOException {
    resource(file, SpillFile.class).write(bytes);
    return NOTHING;
  }

  /** Returns a handle to read. */
  long openSpillFile(long file) throws IOException {
    return register(resource(file, SpillFile.class).open());
  }

  long closeResource(long handle) throws IOException {
    Closeable resource = resources.remove(handle);
    if (resource != null) {
      resource.close();
    }
    return NOTHING;
  }

  long reportMetrics(long perNode, long spilledBytes, ByteBuffer counters) {
    task.context.taskMetrics().incMemoryBytesSpilled(spilledBytes);
    LongBuffer longs = longsOf(counters);
    var nodes = new long[longs.remaining() / (int) perNode][];
    for (int i = 0; i < nodes.length; i++) {
      nodes[i] = take(longs, (int) perNode);
    }
    // A plan that could not be opened has no counters.
    if (nodes.length > 0) {
      metrics.accept(nodes);
    }
    return NOTHING;
  }

  private static LongBuffer longsOf(ByteBuffer bytes) {
    return bytes.order(ByteOrder.nativeOrder()).asLongBuffer();
  }

  private static long[] take(LongBuffer longs, int count) {
    var taken = new long[count];
    longs.get(taken);
    return taken;
  }

  /** Lets the source of a corrupt block put a better exception in the place of a failure. */
  Throwable explain(Throwable failure) {
    if (failure instanceof Faults.CorruptBlock corrupt && !corrupt.reported) {
      corrupt.reported = true;
      try {
        if (ports.get(corrupt.port) instanceof ByteSource source) {
          source.corrupted(corrupt);
        }
      } catch (Throwable better) {
        return better;
      }
    }
    return failure;
  }

  void closeAll() {
    var closer = new Closer();
    resources.values().forEach(closer::close);
    resources.clear();
    ports.forEach(closer::close);
    closer.throwIfFailed();
  }
}
