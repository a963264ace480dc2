package io.glutengo.bench;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSInputStream;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RawLocalFileSystem;

/**
 * The local files under the scheme {@code flaky}. While a switch is set, reads from the first half
 * of a file fail, so a scan gets past the footer.
 */
public final class FlakyFileSystem extends RawLocalFileSystem {
  /** The setting that names the directory of the two switches. */
  static final String SWITCHES = "fs.flaky.switches";

  static final String FAIL_ONCE = "FAIL_ONCE";
  static final String FAIL_ALWAYS = "FAIL_ALWAYS";
  static final String MESSAGE = "the flaky file system is down";

  @Override
  public URI getUri() {
    return URI.create("flaky:///");
  }

  @Override
  public String getScheme() {
    return "flaky";
  }

  @Override
  public FSDataInputStream open(Path path, int bufferSize) throws IOException {
    long half = getFileStatus(path).getLen() / 2;
    var switches = java.nio.file.Path.of(getConf().get(SWITCHES));
    FSDataInputStream file = super.open(path, bufferSize);
    return new FSDataInputStream(
        new FSInputStream() {
          private void failIfSwitched() throws IOException {
            if (file.getPos() < half
                && (Files.exists(switches.resolve(FAIL_ALWAYS))
                    || Files.deleteIfExists(switches.resolve(FAIL_ONCE)))) {
              throw new IOException(MESSAGE);
            }
          }

          @Override
          public int read() throws IOException {
            failIfSwitched();
            return file.read();
          }

          @Override
          public int read(byte[] into, int offset, int length) throws IOException {
            failIfSwitched();
            return file.read(into, offset, length);
          }

          @Override
          public void seek(long position) throws IOException {
            file.seek(position);
          }

          @Override
          public long getPos() throws IOException {
            return file.getPos();
          }

          @Override
          public boolean seekToNewSource(long position) {
            return false;
          }

          @Override
          public void close() throws IOException {
            file.close();
          }
        });
  }
}
