package io.glutengo.scan;

import io.glutengo.memory.Budget;
import io.glutengo.plan.Scala;
import io.glutengo.runtime.ExecutorState;
import io.glutengo.runtime.FileSource;
import java.io.IOException;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.PrivilegedExceptionAction;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.spark.util.ThreadUtils;

/**
 * Reads files through Hadoop. Like Spark, it holds the wanted bytes of one row group on the heap;
 * unlike Spark, it reserves them, and lets the task start before the last has arrived. What is
 * refused is read when it is needed.
 */
final class HadoopFiles implements FileSource {
  /** Ranges this close are read as one, because a request costs more than the bytes between. */
  private static final int MAX_GAP = 256 << 10;

  private static final int MAX_REQUEST = 8 << 20;

  private final HadoopSettings hadoop;

  HadoopFiles(HadoopSettings hadoop) {
    this.hadoop = hadoop;
  }

  @Override
  public OpenFile open(String encodedPath) throws IOException {
    var path = new Path(URI.create(encodedPath));
    return new ReadAheadFile(path.getFileSystem(hadoop.shared()).open(path));
  }

  private record Request(int length, Future<byte[]> bytes) {}

  static final class ReadAheadFile implements OpenFile {
    private static final ExecutorService THREADS =
        ThreadUtils.newDaemonCachedThreadPool(
            "gluten-go-read-ahead", 4 * Runtime.getRuntime().availableProcessors(), 60);

    private final FSDataInputStream stream;
    private final Budget budget = ExecutorState.heapStorage();
    private final NavigableMap<Long, Request> requests = new TreeMap<>();

    ReadAheadFile(FSDataInputStream stream) {
      this.stream = stream;
    }

    @Override
    public void prefetch(long[] ranges) throws IOException {
      cancelRequests();
      UserGroupInformation user = UserGroupInformation.getCurrentUser();
      int next = 0;
      while (next < ranges.length) {
        long start = ranges[next];
        long end = start;
        for (; next < ranges.length && ranges[next] <= end + MAX_GAP; next += 2) {
          end = Math.max(end, ranges[next] + ranges[next + 1]);
        }
        for (; start < end; start += MAX_REQUEST) {
          request(user, start, (int) Math.min(end - start, MAX_REQUEST));
        }
      }
    }

    private void request(UserGroupInformation user, long position, int length) {
      if (!requests.containsKey(position) && budget.reserve(length) > 0) {
        PrivilegedExceptionAction<byte[]> read = () -> readNow(position, length);
        var bytes = new FutureTask<>(() -> user.doAs(read));
        requests.put(position, new Request(length, bytes));
        THREADS.execute(bytes);
      }
    }

    private byte[] readNow(long position, int length) throws IOException {
      var bytes = new byte[length];
      stream.readFully(position, bytes);
      return bytes;
    }

    @Override
    public int read(long position, ByteBuffer into) throws IOException {
      int wanted = into.remaining();
      while (into.hasRemaining()) {
        long next = position + wanted - into.remaining();
        Map.Entry<Long, Request> entry = requests.floorEntry(next);
        if (entry == null || next - entry.getKey() >= entry.getValue().length) {
          into.put(readNow(next, Math.min(into.remaining(), MAX_REQUEST)));
        } else {
          byte[] bytes = await(entry.getValue());
          int from = (int) (next - entry.getKey());
          into.put(bytes, from, Math.min(bytes.length - from, into.remaining()));
        }
      }
      return wanted;
    }

    private static byte[] await(Request request) {
      try {
        return request.bytes.get();
      } catch (ExecutionException e) {
        throw Scala.<RuntimeException>raise(e.getCause());
      } catch (InterruptedException e) {
        throw Scala.<RuntimeException>raise(e);
      }
    }

    // An interrupt could close the stream, or a connection that other tasks share.
    private void cancelRequests() {
      for (Request request : requests.values()) {
        request.bytes.cancel(false);
        budget.release(request.length);
      }
      requests.clear();
    }

    @Override
    public void close() throws IOException {
      cancelRequests();
      stream.close();
    }
  }
}
