package io.glutengo.shuffle;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import io.glutengo.runtime.ByteSink;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.zip.Checksum;
import org.apache.spark.SparkEnv;
import org.apache.spark.scheduler.MapStatus;
import org.apache.spark.shuffle.IndexShuffleBlockResolver;
import org.apache.spark.shuffle.ShuffleWriteMetricsReporter;
import org.apache.spark.shuffle.checksum.ShuffleChecksumSupport;

/** One map task's blocks, on their way to the data, index and checksum files that Spark serves. */
final class MapOutputFile implements ShuffleChecksumSupport, AutoCloseable {
  /** About what Spark's compressed rows weigh against decoded columns. */
  private static final double SPARK_BYTES_PER_DECODED_BYTE = 0.5;

  /** Gathers the small blocks of many partitions into few system calls. */
  private static final ThreadLocal<ByteBuffer> STAGING =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(128 << 10));

  private final SparkEnv env = SparkEnv.get();
  private final IndexShuffleBlockResolver resolver =
      (IndexShuffleBlockResolver) env.shuffleManager().shuffleBlockResolver();
  private final ByteBuffer staging = STAGING.get().clear();
  private final BlockCounter blocks = new BlockCounter();
  private final int shuffleId;
  private final long mapId;
  private final ShuffleWriteMetricsReporter metrics;
  private final long[] lengths;
  private final long[] footprints;
  private final Checksum[] checksums;
  private final File file;
  private final FileChannel channel;

  private int partition = -1;
  private WritableByteChannel cipher;

  MapOutputFile(int shuffleId, long mapId, int partitions, ShuffleWriteMetricsReporter metrics)
      throws IOException {
    this.shuffleId = shuffleId;
    this.mapId = mapId;
    this.metrics = metrics;
    this.lengths = new long[partitions];
    this.footprints = new long[partitions];
    this.checksums = createPartitionChecksums(partitions, env.conf());
    this.file = resolver.createTempFile(resolver.getDataFile(shuffleId, mapId));
    this.channel = FileChannel.open(file.toPath(), CREATE, WRITE);
  }

  ByteSink sink() {
    return this::write;
  }

  private void write(int target, ByteBuffer bytes) throws IOException {
    long start = System.nanoTime();
    if (target != partition) {
      endPartition();
      partition = target;
      if (env.serializerManager().encryptionEnabled()) {
        cipher = Channels.newChannel(env.serializerManager().wrapForEncryption(new Ciphertext()));
      }
    }
    long before = blocks.footprint();
    blocks.count(bytes, bytes.position(), bytes.limit());
    footprints[partition] += blocks.footprint() - before;
    if (cipher == null) {
      store(bytes);
    } else {
      cipher.write(bytes);
    }
    metrics.incWriteTime(System.nanoTime() - start);
  }

  private void endPartition() throws IOException {
    if (cipher != null) {
      cipher.close();
      cipher = null;
    }
  }

  private void store(ByteBuffer bytes) throws IOException {
    lengths[partition] += bytes.remaining();
    if (checksums.length > 0) {
      checksums[partition].update(bytes.duplicate());
    }
    if (bytes.remaining() > staging.remaining()) {
      flush();
    }
    if (bytes.remaining() > staging.remaining()) {
      writeFully(bytes);
    } else {
      staging.put(bytes);
    }
  }

  private void flush() throws IOException {
    writeFully(staging.flip());
    staging.clear();
  }

  private void writeFully(ByteBuffer bytes) throws IOException {
    while (bytes.hasRemaining()) {
      channel.write(bytes);
    }
  }

  /** Publishes the files. */
  MapStatus commit() throws IOException {
    long start = System.nanoTime();
    endPartition();
    flush();
    channel.close();
    resolver.writeMetadataFileAndCommit(
        shuffleId, mapId, lengths, getChecksumValues(checksums), file);
    metrics.incBytesWritten(Arrays.stream(lengths).sum());
    metrics.incRecordsWritten(blocks.rows());
    metrics.incWriteTime(System.nanoTime() - start);
    return SparkLineExchange.mapStatus(env.blockManager().shuffleServerId(), plannedSizes(), mapId);
  }

  /**
   * Returns the sizes that AQE coalesces and splits by. Its thresholds are meant for Spark's rows,
   * and a skewed key packs to almost nothing. Fetches take the true sizes from the index file.
   */
  private long[] plannedSizes() {
    var sizes = new long[lengths.length];
    for (int i = 0; i < sizes.length; i++) {
      long asRows = (long) (footprints[i] * SPARK_BYTES_PER_DECODED_BYTE);
      sizes[i] = lengths[i] == 0 ? 0 : Math.max(lengths[i], asRows);
    }
    return sizes;
  }

  /** Discards whatever was not committed. */
  @Override
  public void close() throws IOException {
    try (channel) {
      endPartition();
    } finally {
      Files.deleteIfExists(file.toPath());
    }
  }

  private final class Ciphertext extends OutputStream {
    @Override
    public void write(int value) throws IOException {
      write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
      store(ByteBuffer.wrap(bytes, offset, length));
    }
  }
}
