package io.glutengo.bench;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Prepares the data, and runs queries on each engine in a JVM of its own. */
final class Runner {
  private static final int CLUSTER_DRIVER_HEAP_MIB = 2048;

  private final Installation installation;
  private final Options options;
  private final Suite suite;
  private final Resources resources;

  Runner(Installation installation, Options options, Suite suite) {
    this.installation = installation;
    this.options = options;
    this.suite = suite;
    this.resources = Resources.of(options);
  }

  /** Generates what is missing, then reads it all so that no engine meets a cold page cache. */
  void prepareData() throws IOException, InterruptedException {
    if (!Generator.missingTables(suite, options.data()).isEmpty()) {
      System.out.println("Generating " + options.data());
      List<String> args =
          List.of(options.suite(), options.scale().toPlainString(), options.data().toString());
      Path log = options.out().resolve("generator.log");
      if (!installation.run(Engine.SPARK, List.of("-Xmx3g"), Generator.class, args, log)) {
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
    Path jobFile = job.out().resolve("job.json");
    Path log = job.out().resolve("stderr.log");
    Json.write(jobFile, job);
    List<String> flags = new ArrayList<>();
    int heapMib = resources.local() ? resources.heapMib(job.engine()) : CLUSTER_DRIVER_HEAP_MIB;
    flags.add("-Xmx" + heapMib + "m");
    flags.addAll(options.jvmFlags());
    boolean succeeded =
        installation.run(job.engine(), flags, Worker.class, List.of(jobFile.toString()), log);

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
    suite.tables().forEach(table -> tables.put(table, options.data().resolve(table)));
    return tables;
  }

  private Map<String, String> settings(Engine engine) throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    if (engine == Engine.DUCKDB) {
      settings.put("threads", Integer.toString(resources.threads()));
      settings.put("memory_limit", resources.memoryMib() + "MiB");
      // No engine may keep data from one query to the next.
      settings.put("enable_external_file_cache", "false");
      settings.put("default_null_order", "nulls_first_on_asc_last_on_desc");
      return settings;
    }

    settings.putAll(suite.sparkSettings());
    settings.put("spark.master", options.master());
    settings.put("spark.sql.shuffle.partitions", Integer.toString(options.partitions()));
    settings.put("spark.ui.enabled", "false");
    settings.put("spark.executor.memory", resources.heapMib(engine) + "m");
    List<String> properties = options.jvmFlags().stream().filter(f -> f.startsWith("-D")).toList();
    settings.put("spark.executor.extraJavaOptions", String.join(" ", properties));
    if (engine == Engine.SPARK) {
      return settings;
    }

    settings.put("spark.memory.offHeap.enabled", "true");
    settings.put("spark.memory.offHeap.size", resources.offHeapMib(engine) + "m");
    Path jar = installation.engineJar(engine);
    if (engine == Engine.GLUTEN_GO) {
      settings.put("spark.plugins", "io.glutengo.GlutenGoPlugin");
      settings.put("spark.jars", jar.toUri().toString());
    } else {
      settings.put("spark.plugins", "org.apache.spark.CometPlugin");
      settings.put("spark.executor.extraClassPath", jar.toString());
      settings.put(
          "spark.shuffle.manager",
          "org.apache.spark.sql.comet.execution.shuffle.CometShuffleManager");
      settings.put("spark.comet.expression.Cast.allowIncompatible", "true");
      settings.put(
          "spark.comet.exec.forceShuffledHashJoin",
          Boolean.toString(engine == Engine.COMET_HASH_JOIN));
    }
    return settings;
  }
}
