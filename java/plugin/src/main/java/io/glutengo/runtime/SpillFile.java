package io.glutengo.runtime;

import java.io.Closeable;
import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.ClosedByInterruptException;
import java.nio.channels.ReadableByteChannel;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Files;
import org.apache.spark.SparkEnv;
import org.apache.spark.executor.TaskMetrics;
import org.apache.spark.serializer.SerializerManager;

/** A file in Spark's local directories, encrypted if Spark's own are. Closing deletes it. */
final class SpillFile implements Closeable {
  private final File file;
  private final SerializerManager encryption;
  private final TaskMetrics metrics;
  private final WritableByteChannel output;

  static SpillFile create(TaskMetrics metrics) throws IOException {
    SparkEnv env = SparkEnv.get();
    File file = env.blockManager().diskBlockManager().createTempLocalBlock()._2();
    return new SpillFile(file, env.serializerManager(), metrics);
  }

  SpillFile(File file, SerializerManager encryption, TaskMetrics metrics) throws IOException {
    this.file = file;
    this.encryption = encryption;
    this.metrics = metrics;
    var stream = new FileOutputStream(file);
    try {
      // Without encryption this is the file's own channel, which takes native memory as it is.
      output = Channels.newChannel(encryption.wrapForEncryption(stream));
    } catch (Throwable failure) {
      // Encryption writes its header at once, which a full disk refuses.
      stream.close();
      Files.deleteIfExists(file.toPath());
      throw failure;
    }
  }

  void write(ByteBuffer bytes) throws IOException {
    metrics.incDiskBytesSpilled(bytes.remaining());
    try {
      while (bytes.hasRemaining()) {
        output.write(bytes);
      }
    } catch (ClosedByInterruptException cancellation) {
      throw cancellation;
    } catch (IOException e) {
      throw new IOException(
          "Cannot write the spill file %s: %s".formatted(file, e.getMessage()), e);
    }
  }

  /** Ends the writing. */
  ByteSource open() throws IOException {
    output.close();
    ReadableByteChannel input =
        Channels.newChannel(encryption.wrapForEncryption(new FileInputStream(file)));
    return new ByteSource() {
      @Override
      public int read(ByteBuffer into) throws IOException {
        return input.read(into);
      }

      @Override
      public void close() throws IOException {
        input.close();
      }
    };
  }

  @Override
  public void close() throws IOException {
    try {
      output.close();
    } finally {
      Files.deleteIfExists(file.toPath());
    }
  }
}
