package io.glutengo.bench;

import java.io.IOException;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** TPC-DS, with data from tpcgen-cli, a port of dsdgen. */
final class Tpcds implements Suite {
  /** A fact table's date column, and roughly its rows at scale 1. */
  private record Fact(String date, int rows) {}

  private static final Map<String, Fact> FACTS =
      Map.of(
          "store_sales", new Fact("ss_sold_date_sk", 2_880_000),
          "store_returns", new Fact("sr_returned_date_sk", 288_000),
          "catalog_sales", new Fact("cs_sold_date_sk", 1_440_000),
          "catalog_returns", new Fact("cr_returned_date_sk", 144_000),
          "web_sales", new Fact("ws_sold_date_sk", 720_000),
          "web_returns", new Fact("wr_returned_date_sk", 72_000),
          "inventory", new Fact("inv_date_sk", 12_000_000));

  private static final List<String> DIMENSIONS =
      List.of(
          "call_center",
          "catalog_page",
          "customer",
          "customer_address",
          "customer_demographics",
          "date_dim",
          "household_demographics",
          "income_band",
          "item",
          "promotion",
          "reason",
          "ship_mode",
          "store",
          "time_dim",
          "warehouse",
          "web_page",
          "web_site");

  private static final Set<Integer> TWO_PART_QUERIES = Set.of(14, 23, 24, 39);

  /** Gives sales files of about 100 MB, in pairs so that two cores share a table. */
  private static final int ROWS_PER_FILE_PAIR = 5_000_000;

  private final boolean partitioned;

  Tpcds(boolean partitioned) {
    this.partitioned = partitioned;
  }

  @Override
  public String title() {
    return partitioned ? "TPC-DS, partitioned by date," : "TPC-DS";
  }

  @Override
  public List<String> tables() {
    List<String> tables = new ArrayList<>(DIMENSIONS);
    FACTS.keySet().stream().sorted().forEach(tables::add);
    return tables;
  }

  @Override
  public List<String> partitionColumns(String table) {
    return partitioned && FACTS.containsKey(table) ? List.of(FACTS.get(table).date()) : List.of();
  }

  @Override
  public String warmUp() {
    return "q3";
  }

  @Override
  public List<Query> queries(FileSystem sparkTests, double scale) throws IOException {
    List<Query> queries = new ArrayList<>();
    for (int number = 1; number <= 99; number++) {
      for (String part : TWO_PART_QUERIES.contains(number) ? List.of("a", "b") : List.of("")) {
        String name = "q" + number + part;
        queries.add(new Query(name, Files.readString(sparkTests.getPath("tpcds", name + ".sql"))));
      }
    }
    return queries;
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale, Path scratch)
      throws IOException, InterruptedException {
    double rows = FACTS.containsKey(table) ? FACTS.get(table).rows() * scale : 0;
    int files = Math.max(1, 2 * (int) Math.ceil(rows / ROWS_PER_FILE_PAIR));
    Process generator =
        new ProcessBuilder(
                Installation.current().tpcdsGenerator().toString(),
                "tpcds",
                "parquet",
                "--quiet",
                "--field-ids=false",
                "--scale-factor=" + scale,
                "--tables=" + table,
                "--parts=" + files,
                "--output-dir=" + scratch)
            .inheritIO()
            .start();
    if (generator.waitFor() != 0) {
      throw new IOException("tpcgen-cli failed to generate " + table);
    }
    return spark
        .read()
        .parquet(scratch.resolve(table).toString())
        // Spark's Q30 uses this column's name from an older edition of TPC-DS.
        .withColumnRenamed("c_last_review_date_sk", "c_last_review_date");
  }
}
