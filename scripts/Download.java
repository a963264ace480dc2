import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;

/** Downloads and verifies a file with nothing but a JDK: java Download.java URL SHA256 FILE. */
final class Download {
  private static final int TIMEOUT_MILLIS = 60_000;

  private Download() {}

  public static void main(String[] args) throws NoSuchAlgorithmException {
    String url = args[0];
    String expected = args[1];
    Path file = Path.of(args[2]);
    try {
      URLConnection connection = URI.create(url).toURL().openConnection();
      connection.setConnectTimeout(TIMEOUT_MILLIS);
      connection.setReadTimeout(TIMEOUT_MILLIS);
      MessageDigest sha256 = MessageDigest.getInstance("SHA-256");
      try (InputStream body = new DigestInputStream(connection.getInputStream(), sha256)) {
        Files.copy(body, file);
      }
      String actual = HexFormat.of().formatHex(sha256.digest());
      if (!actual.equalsIgnoreCase(expected)) {
        Files.delete(file);
        throw new IOException("its SHA-256 is " + actual + ", not " + expected);
      }
    } catch (IOException e) {
      System.err.println("Cannot download " + url + ": " + e);
      System.exit(1);
    }
  }
}
