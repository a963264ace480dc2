package io.glutengo.testing;

import static org.apache.spark.sql.functions.udf;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.api.java.UDF1;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.SQLUserDefinedType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/**
 * A table with an {@code id} and a column of each of Spark's types. Each row comes twice, and
 * differs from one common row in a single column, so a key of many columns tests every one of them.
 */
public final class EveryType {
  /** What may be done with a type's values. */
  public enum Use {
    /** The engine compares them. */
    KEY,
    /** Only Spark compares them. */
    SPARKS_KEY,
    /** They have no order. */
    PAYLOAD
  }

  /** A column, whose SQL gives a different value for each {@code V} from 0 to 2. */
  public record Column(String name, Use use, String sql) {}

  private static final List<Column> COLUMNS =
      List.of(
          key("bool", "V = 1"),
          key("tiny", "tinyint(V * 127 - 127)"),
          key("small", "smallint(1 - V)"),
          key("int", "V * 70000 - 70000"),
          key("long", "(V - 1) * 9000000000000000000"),
          key("float", "array(1.5F, float('NaN'), -0.0F)[V]"),
          key("double", "array(0.0D, -0.0D, double('NaN'))[V]"),
          key("short_decimal", "cast(V - 1.25 as decimal(7, 2))"),
          key("long_decimal", "cast(V - 1.25 as decimal(18, 4))"),
          key("wide_decimal", "cast(V - 1 as decimal(1)) * 123456789012345678901234567890.12"),
          key("text", "repeat('é', V * 5)"),
          key("bytes", "array(X'00', X'', X'ff00ff00ff00ff00ff00ff00ff00')[V]"),
          key("fixed_char", "cast(repeat('c', V) as char(3))"),
          key("varying_char", "cast(repeat('v', V) as varchar(3))"),
          key("day", "date_from_unix_date(1 - V)"),
          key("instant", "timestamp_micros(1 - V)"),
          key("local_time", "cast(timestamp_seconds(V) as timestamp_ntz)"),
          key("months", "make_ym_interval(1 - V)"),
          key("seconds", "make_dt_interval(1 - V)"),
          key("nothing", "null"),
          key("list", "array(array(1, null), array(), array(1))[V]"),
          key("record", "named_struct('a', nullif(V, 1), 'b', array(string(V)), 'c', null)"),
          key("deep", "array(struct(".repeat(5) + "V" + "))".repeat(5)),
          new Column("entries", Use.PAYLOAD, "map(V, array(map('k', V)), 9, null)"),
          new Column("calendar", Use.PAYLOAD, "make_interval(0, V, 0, 2, 0, 0, 3)"),
          new Column("point", Use.SPARKS_KEY, "point(V)"));

  private static final List<Column> OF_SPARK_4 =
      List.of(
          key("clock", "make_time(V * 11, 59, 59.999999)"),
          key("clocks", "array(make_time(23 - V, 0, 0), null)"),
          new Column("document", Use.PAYLOAD, "parse_json(concat('{\"a\": [', V, ']}'))"),
          new Column("collated", Use.SPARKS_KEY, "array('a', 'A', 'B')[V] COLLATE UTF8_LCASE"));

  @SQLUserDefinedType(udt = PointType.class)
  public record Point(int x, double y) implements Serializable {}

  /** A user's type. */
  public static final class PointType extends UserDefinedType<Point> {
    private static final long serialVersionUID = 1L;

    @Override
    public DataType sqlType() {
      return StructType.fromDDL("x int, y double");
    }

    @Override
    public Object serialize(Point point) {
      return new GenericInternalRow(new Object[] {point.x, point.y});
    }

    @Override
    public Point deserialize(Object row) {
      return new Point(((InternalRow) row).getInt(0), ((InternalRow) row).getDouble(1));
    }

    @Override
    public Class<Point> userClass() {
      return Point.class;
    }
  }

  private EveryType() {}

  private static Column key(String name, String sql) {
    return new Column(name, Use.KEY, sql);
  }

  private static List<Column> columns(SparkSession spark) {
    var columns = new ArrayList<>(COLUMNS);
    if (!spark.version().startsWith("3.")) {
      columns.addAll(OF_SPARK_4);
    }
    return columns;
  }

  public static List<String> names(SparkSession spark, Use use) {
    return columns(spark).stream().filter(c -> c.use == use).map(Column::name).toList();
  }

  /** Returns a {@code Scan ExistingRDD} of an {@code id}, and of a number within so many arrays. */
  public static Dataset<Row> nested(SparkSession spark, int depth) {
    DataType type = DataTypes.IntegerType;
    Object value = 7;
    for (int level = 0; level < depth; level++) {
      type = DataTypes.createArrayType(type);
      value = new Object[] {value};
    }
    List<Row> rows = List.of(RowFactory.create(1, value), RowFactory.create(2, null));
    return spark.createDataFrame(
        new JavaSparkContext(spark.sparkContext()).parallelize(rows, 1),
        new StructType().add("id", "int").add("nested", type));
  }

  /** Returns the table, which is a {@code Scan ExistingRDD} of two partitions. */
  public static Dataset<Row> rows(SparkSession spark) {
    spark.conf().set("spark.sql.timeType.enabled", true);
    spark
        .udf()
        .register("point", udf((UDF1<Integer, Point>) v -> new Point(v, -v), new PointType()));
    List<Column> columns = columns(spark);
    var values = new ArrayList<>(List.of("id"));
    for (int i = 0; i < columns.size(); i++) {
      String mine = "id div 3 %% %d = %d".formatted(columns.size(), i);
      String value =
          columns.get(i).sql.replace("V", "int(if(%s, (id + 1) %% 3, 0))".formatted(mine));
      values.add("if(%s and id %% 3 = 2, null, %s) %s".formatted(mine, value, columns.get(i).name));
    }
    return TestSession.with(
        spark,
        Map.of(
            "spark.gluten.enabled", "false",
            "spark.sql.codegen.wholeStage", "false",
            "spark.sql.codegen.factoryMode", "NO_CODEGEN"),
        () ->
            spark
                .range(0, 6L * columns.size(), 1, 2)
                .selectExpr(values.toArray(String[]::new))
                .localCheckpoint());
  }
}
