package io.glutengo.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.spark.launcher.JavaModuleOptions;

/** The directory that the build installs, and the JVMs started from it. */
record Installation(Path home) {
  static final Duration UNLIMITED = Duration.ofSeconds(Long.MAX_VALUE);

  static Installation current() {
    return new Installation(Path.of(System.getProperty("bench.home")));
  }

  Path tpcdsGenerator() {
    return installedFor("tpcds", "tpcgen/bin/tpcgen-cli");
  }

  Path pySpark() {
    return installedFor("etl", "python");
  }

  private Path installedFor(String suite, String name) {
    Path path = home.resolve(name);
    if (!Files.exists(path)) {
      throw new UsageException(
          path + " is missing: run 'make bench-install SUITE=" + suite + "' first");
    }
    return path;
  }

  Path sparkTestsJar() throws IOException {
    return onlyJar(home.resolve("queries"));
  }

  Path engineJar(Engine engine) throws IOException {
    return onlyJar(home.resolve("engines").resolve(engine.product));
  }

  private static Path onlyJar(Path directory) throws IOException {
    if (!Files.isDirectory(directory)) {
      throw new UsageException(directory + " is missing: run 'make bench-install' first");
    }
    try (Stream<Path> jars = Files.list(directory)) {
      return jars.findFirst().orElseThrow();
    }
  }

  /**
   * Runs a JVM in the log's directory, with its errors in the log, and kills it at the limit.
   * Returns whether it succeeded.
   */
  boolean run(
      Engine engine, List<String> flags, Class<?> main, List<String> args, Path log, Duration limit)
      throws IOException, InterruptedException {
    String classPath = home.resolve("jars").resolve("*").toString();
    if (engine != Engine.SPARK) {
      classPath += File.pathSeparator + engineJar(engine);
    }
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of(JavaModuleOptions.defaultModuleOptions().split(" ", -1)));
    command.add("-Dbench.home=" + home);
    command.addAll(flags);
    command.addAll(List.of("-cp", classPath, main.getName()));
    command.addAll(args);

    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(Files.createDirectories(log.getParent()).toFile())
            .redirectOutput(ProcessBuilder.Redirect.INHERIT)
            .redirectError(log.toFile());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    // local-cluster starts its executors from these.
    builder.environment().put("SPARK_HOME", home.toString());
    builder.environment().put("SPARK_SCALA_VERSION", scalaBinaryVersion());

    Process process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    if (!process.waitFor(limit.toSeconds(), TimeUnit.SECONDS)) {
      System.out.printf("  Stopped at its limit of %d s%n", limit.toSeconds());
      List<ProcessHandle> executors = process.descendants().toList();
      process.destroyForcibly();
      executors.forEach(ProcessHandle::destroyForcibly);
    }
    return process.waitFor() == 0;
  }

  private static String scalaBinaryVersion() {
    String version = scala.util.Properties.versionNumberString();
    return version.substring(0, version.lastIndexOf('.'));
  }
}
