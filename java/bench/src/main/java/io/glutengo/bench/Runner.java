package io.glutengo.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Prepares the data, and runs queries on each engine in a JVM of its own. */
final class Runner {
  /** Comet can take hours in little memory, where its time is only reported. */
  private static final Duration WATCHED_COMET_LIMIT = Duration.ofMinutes(4);

  private final Installation installation;
  private final Options options;
  private final Suite suite;
  private final List<String> tableNames;
  private final Launcher launcher;

  Runner(
      Installation installation,
      Options options,
      Suite suite,
      List<Query> queries,
      Resources resources) {
    this.installation = installation;
    this.options = options;
    this.suite = suite;
    this.tableNames = suite.tablesFor(queries);
    this.launcher = new Launcher(installation, options, resources);
  }

  /** Generates what is missing, then reads it all so that no engine meets a cold page cache. */
  void prepareData() throws IOException, InterruptedException {
    List<String> missing =
        tableNames.stream()
            .filter(table -> !Files.exists(options.data().resolve(table).resolve("_SUCCESS")))
            .toList();
    if (!missing.isEmpty()) {
      System.out.println("Generating " + options.data());
      List<String> args =
          List.of(
              options.suite(),
              options.scale().toPlainString(),
              options.data().toString(),
              String.join(",", missing));
      Path log = options.out().resolve("generator.log");
      if (!installation.run(
          Engine.SPARK, List.of("-Xmx3g"), Generator.class, args, log, Installation.UNLIMITED)) {
        throw new UsageException("Generating the data failed; see " + log);
      }
    }
    for (Path table : tables().values()) {
      try (Stream<Path> files = Files.walk(table)) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          Files.copy(file, OutputStream.nullOutputStream());
        }
      }
    }
  }

  /** Times the queries as the options say. */
  Map<Query, Result> measure(Engine engine, Query warmUp, List<Query> queries)
      throws IOException, InterruptedException {
    System.out.println(engine.title);
    Map<String, String> settings = settings(engine);
    if (engine != Engine.DUCKDB) {
      settings.putAll(options.conf());
    }
    Path out = options.out().resolve(engine.id);
    Path answers = engine == Engine.SPARK && options.conf().isEmpty() ? options.answers() : null;
    return run(
        new Job(
            engine, settings, tables(), List.of(warmUp), queries, options.runs(), out, answers));
  }

  /** Runs the queries once on plain Spark, without the user's settings. */
  Map<Query, Result> askSpark(List<Query> queries) throws IOException, InterruptedException {
    System.out.println("Spark, for its answers only");
    Path out = options.out().resolve("answers");
    Map<String, String> settings = settings(Engine.SPARK);
    return run(
        new Job(Engine.SPARK, settings, tables(), List.of(), queries, 1, out, options.answers()));
  }

  private Map<Query, Result> run(Job job) throws IOException, InterruptedException {
    for (Query query : job.queries()) {
      Files.deleteIfExists(job.resultFile(query));
      Files.deleteIfExists(Job.planFile(job.out(), query.name()));
    }
    Files.deleteIfExists(ResidentMemory.file(job.out()));
    Path log = job.log();
    boolean limited = launcher.resources().watched() && job.engine().product.equals("comet");
    boolean succeeded =
        launcher.run(
            job, Worker.class, List.of(), limited ? WATCHED_COMET_LIMIT : Installation.UNLIMITED);

    Map<Query, Result> results = new LinkedHashMap<>();
    for (Query query : job.queries()) {
      Path file = job.resultFile(query);
      Result result =
          Files.exists(file)
              ? Json.read(file, Result.class)
              : Result.failure("its JVM ended early; see " + log);
      results.put(query, result);
    }
    Query last = job.queries().get(job.queries().size() - 1);
    if (!succeeded && Files.exists(job.resultFile(last))) {
      results.put(last, results.get(last).withFault("its JVM failed while stopping; see " + log));
    }
    return results;
  }

  private Map<String, Path> tables() {
    Map<String, Path> tables = new LinkedHashMap<>();
    tableNames.forEach(table -> tables.put(table, options.data().resolve(table)));
    return tables;
  }

  private Map<String, String> settings(Engine engine) throws IOException {
    Map<String, String> settings = launcher.settings(engine);
    if (engine != Engine.DUCKDB) {
      settings.putAll(suite.sparkSettings());
    }
    return settings;
  }
}
