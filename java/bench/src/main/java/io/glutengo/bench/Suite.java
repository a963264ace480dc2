package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.util.List;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** A set of tables and the queries over them. */
interface Suite {
  static Suite named(String name) {
    return switch (name) {
      case "tpch" -> new Tpch();
      default -> throw new UsageException("SUITE=" + name + " is unknown; the suites are: tpch");
    };
  }

  String title();

  List<String> tables();

  /** The table's rows, in one partition for each file to write. */
  Dataset<Row> generate(SparkSession spark, String table, double scale);

  /** All queries in running order, given the contents of Spark's {@code spark-sql} tests jar. */
  List<Query> queries(FileSystem sparkTests, double scale) throws IOException;

  /** The name of the query that each engine runs, untimed, before the others. */
  String warmUp();
}
