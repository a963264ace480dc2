package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Gives an engine its settings and a JVM of its own. */
record Launcher(Installation installation, Options options, Resources resources) {
  private static final int CLUSTER_DRIVER_HEAP_MIB = 2048;

  /** Runs a class whose first argument is the job's file, and returns whether it succeeded. */
  boolean run(Job job, Class<?> main, List<String> moreArgs, Duration limit)
      throws IOException, InterruptedException {
    Path jobFile = job.out().resolve("job.json");
    Json.write(jobFile, job);
    List<String> flags = new ArrayList<>();
    int heapMib = resources.local() ? resources.heapMib(job.engine()) : CLUSTER_DRIVER_HEAP_MIB;
    flags.add("-Xmx" + heapMib + "m");
    if (resources.watched()) {
      flags.addAll(ResidentMemory.jvmFlags(heapMib));
    }
    flags.addAll(options.jvmFlags());
    List<String> args = new ArrayList<>(List.of(jobFile.toString()));
    args.addAll(moreArgs);
    return installation.run(job.engine(), flags, main, args, job.log(), limit);
  }

  /** Returns a map that the caller may change. */
  Map<String, String> settings(Engine engine) throws IOException {
    Map<String, String> settings = new LinkedHashMap<>();
    if (engine == Engine.DUCKDB) {
      settings.put("threads", Integer.toString(resources.threads()));
      settings.put("memory_limit", resources.memoryMib() + "MiB");
      // No engine may keep data from one query to the next.
      settings.put("enable_external_file_cache", "false");
      settings.put("default_null_order", "nulls_first_on_asc_last_on_desc");
      return settings;
    }

    settings.put("spark.master", resources.master());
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
