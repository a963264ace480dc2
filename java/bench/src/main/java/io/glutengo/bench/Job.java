package io.glutengo.bench;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/**
 * What one engine's JVM is to do.
 *
 * @param settings Spark's or DuckDB's
 * @param tables the directory of each table's Parquet files
 * @param out where each query's result and plan go
 * @param answers where to keep each answer as the right one; null if it is not to be trusted
 */
record Job(
    Engine engine,
    Map<String, String> settings,
    Map<String, Path> tables,
    List<Query> warmUps,
    List<Query> queries,
    int runs,
    Path out,
    Path answers) {

  Path resultFile(Query query) {
    return out.resolve(query.name() + ".json");
  }

  Job withSettings(Map<String, String> others) {
    return new Job(engine, others, tables, warmUps, queries, runs, out, answers);
  }

  Path log() {
    return out.resolve("stderr.log");
  }

  static Path planFile(Path out, String queryName) {
    return out.resolve(queryName + ".plan.txt");
  }
}
