package io.glutengo.bench;

import com.google.common.collect.Iterators;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.file.FileSystem;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;

/** TPC-H, with data from Trino's port of dbgen. */
final class Tpch implements Suite {
  /** Rows at scale 1 of the tables that grow. */
  private static final Map<String, Integer> ROWS =
      Map.of(
          "lineitem", 6_000_000,
          "orders", 1_500_000,
          "partsupp", 800_000,
          "part", 200_000,
          "customer", 150_000,
          "supplier", 10_000);

  /** Gives files of about 100 MB. They come in pairs so that two cores share a small table. */
  private static final int ROWS_PER_FILE_PAIR = 6_000_000;

  private static final String Q11_FRACTION_AT_SCALE_1 = "0.0001000000";

  @Override
  public String title() {
    return "TPC-H";
  }

  @Override
  public List<String> tables() {
    return TpchTable.getTables().stream().map(TpchTable::getTableName).toList();
  }

  @Override
  public String warmUp() {
    return "q3";
  }

  @Override
  public List<Query> queries(FileSystem sparkTests, double scale) throws IOException {
    List<Query> queries = new ArrayList<>();
    for (int number = 1; number <= 22; number++) {
      String sql = Files.readString(sparkTests.getPath("tpch", "q" + number + ".sql"));
      queries.add(new Query("q" + number, number == 11 ? withScaledFraction(sql, scale) : sql));
    }
    return queries;
  }

  /** TPC-H divides Q11's fraction by the scale; otherwise its answer is empty from scale 10. */
  private static String withScaledFraction(String sql, double scale) {
    BigDecimal fraction =
        new BigDecimal(Q11_FRACTION_AT_SCALE_1)
            .divide(BigDecimal.valueOf(scale), RoundingMode.HALF_UP);
    return sql.replace(Q11_FRACTION_AT_SCALE_1, fraction.toPlainString());
  }

  @Override
  public Dataset<Row> generate(SparkSession spark, String table, double scale, Path scratch) {
    double rowCount = ROWS.getOrDefault(table, 0) * scale;
    int files = Math.max(1, 2 * (int) Math.ceil(rowCount / ROWS_PER_FILE_PAIR));
    JavaRDD<Row> rows =
        JavaSparkContext.fromSparkContext(spark.sparkContext())
            .parallelize(IntStream.rangeClosed(1, files).boxed().toList(), files)
            .flatMap(file -> rows(TpchTable.getTable(table), scale, file, files));
    StructType schema = new StructType();
    for (TpchColumn<?> column : TpchTable.getTable(table).getColumns()) {
      schema = schema.add(column.getColumnName(), type(column));
    }
    return spark.createDataFrame(rows, schema);
  }

  private static <E extends TpchEntity> Iterator<Row> rows(
      TpchTable<E> table, double scale, int file, int files) {
    List<TpchColumn<E>> columns = table.getColumns();
    return Iterators.transform(
        table.createGenerator(scale, file, files).iterator(),
        entity -> {
          Object[] values = new Object[columns.size()];
          for (int i = 0; i < values.length; i++) {
            values[i] = value(columns.get(i), entity);
          }
          return RowFactory.create(values);
        });
  }

  private static DataType type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> DataTypes.LongType;
      case INTEGER -> DataTypes.IntegerType;
      case DATE -> DataTypes.DateType;
      case DOUBLE -> DataTypes.createDecimalType(15, 2);
      case VARCHAR -> DataTypes.StringType;
    };
  }

  private static <E extends TpchEntity> Object value(TpchColumn<E> column, E entity) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> column.getIdentifier(entity);
      case INTEGER -> column.getInteger(entity);
      case DATE -> LocalDate.ofEpochDay(column.getDate(entity));
      case DOUBLE -> BigDecimal.valueOf(Math.round(column.getDouble(entity) * 100), 2);
      case VARCHAR -> column.getString(entity);
    };
  }
}
