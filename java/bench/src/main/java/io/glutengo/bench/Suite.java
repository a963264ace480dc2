package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A set of tables and the queries over them. */
interface Suite {
  static Suite named(String name) {
    return switch (name) {
      case "tpch" -> new Tpch();
      case "tpcds" -> new Tpcds(false);
      case "tpcds-partitioned" -> new Tpcds(true);
      case "clicks" -> new Clicks();
      case "operators" -> new Operators();
      case "functions" -> new Functions();
      case "etl" -> new Etl();
      default ->
          throw new UsageException(
              "SUITE="
                  + name
                  + " is not one of: tpch, tpcds, tpcds-partitioned, clicks, operators, functions,"
                  + " etl");
    };
  }

  String title();

  List<String> tables();

  /** The tables to generate for the warm-up and some queries. */
  default List<String> tablesFor(List<Query> queries) {
    return tables();
  }

  /** The table's rows, in one partition for each file to write. May fill {@code scratch}. */
  Dataset<Row> generate(SparkSession spark, String table, double scale, Path scratch)
      throws IOException, InterruptedException;

  default List<String> partitionColumns(String table) {
    return List.of();
  }

  /** What the queries need of Spark, with or without a plugin. */
  default Map<String, String> sparkSettings() {
    return Map.of();
  }

  /** All queries in running order, given the contents of Spark's {@code spark-sql} tests jar. */
  List<Query> queries(FileSystem sparkTests, double scale) throws IOException;

  /** The name of the query that each engine runs, untimed, before the others. */
  String warmUp();
}
