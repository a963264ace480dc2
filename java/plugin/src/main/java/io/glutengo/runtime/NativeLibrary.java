package io.glutengo.runtime;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.UUID;

/** Loads {@code libgluten-go.so}, once per JVM. */
public final class NativeLibrary {
  private static final String FILE_NAME = "libgluten-go.so";
  private static final String OVERRIDE = "glutengo.library";
  private static final String CPU_PROFILE = "glutengo.cpuProfile";

  /** Tells the copies of this class in other class loaders which file is loaded. */
  private static final String LOADED = "glutengo.library.loaded";

  private static volatile boolean loaded;

  private NativeLibrary() {}

  /** Returns at once if the library is loaded, and throws if it cannot be. */
  @SuppressWarnings("LockOnNonEnclosingClassLiteral")
  public static void load() {
    if (loaded) {
      return;
    }
    // The lock must be one that all class loaders share.
    synchronized (System.class) {
      try {
        if (!loaded) {
          String earlier = System.getProperty(LOADED);
          if (earlier == null) {
            loadFirst();
          } else {
            loadAgain(Path.of(earlier));
          }
          loaded = true;
        }
      } catch (IOException | UnsatisfiedLinkError e) {
        throw new EngineException(
            "gluten-go cannot load its native library (%s). Set spark.gluten.enabled=false to run on Spark alone."
                .formatted(e),
            e);
      }
    }
  }

  private static void loadFirst() throws IOException {
    Path directory = deletedOnExit(Files.createTempDirectory("gluten-go-"));
    String override = System.getProperty(OVERRIDE);
    Path library = override == null ? extract(directory) : Path.of(override).toAbsolutePath();
    System.load(library.toString());
    System.setProperty(LOADED, library.toString());

    // A crash skips the deletion, so the log stays only when it has something to say.
    Path crashLog = deletedOnExit(Files.createFile(directory.resolve("crash.log")));
    String cpuProfile = System.getProperty(CPU_PROFILE, "");
    Engine.start(Engine.utf8(crashLog), Engine.utf8(cpuProfile));
    if (!cpuProfile.isEmpty()) {
      Runtime.getRuntime().addShutdownHook(new Thread(Engine::finishProfile));
    }
  }

  /**
   * The JVM lets only one class loader load a path, and a second copy of the file would start a
   * second Go runtime. A hard link is a new path to the JVM and the same library to the linker.
   */
  private static void loadAgain(Path library) throws IOException {
    Path link = Files.createLink(library.resolveSibling(FILE_NAME + UUID.randomUUID()), library);
    try {
      System.load(link.toString());
    } finally {
      Files.delete(link);
    }
  }

  private static Path extract(Path directory) throws IOException {
    String arch = System.getProperty("os.arch").replace("aarch64", "arm64");
    String platform = System.getProperty("os.name").toLowerCase(Locale.ROOT) + "-" + arch;
    String resource = "/io/glutengo/native/" + platform + "/" + FILE_NAME;
    try (InputStream bytes = NativeLibrary.class.getResourceAsStream(resource)) {
      if (bytes == null) {
        throw new FileNotFoundException("the jar has no library for " + platform);
      }
      Path library = deletedOnExit(directory.resolve(FILE_NAME));
      Files.copy(bytes, library);
      return library;
    }
  }

  private static Path deletedOnExit(Path path) {
    path.toFile().deleteOnExit();
    return path;
  }
}
