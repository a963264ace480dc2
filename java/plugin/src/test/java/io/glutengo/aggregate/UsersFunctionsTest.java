package io.glutengo.aggregate;

import static org.apache.spark.sql.functions.udaf;

import io.glutengo.testing.SparkComparison;
import io.glutengo.testing.TestSession;
import io.glutengo.testing.Variant;
import java.util.List;
import java.util.function.Function;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.aggregate.PandasCovar;
import org.apache.spark.sql.catalyst.expressions.aggregate.PandasKurtosis;
import org.apache.spark.sql.catalyst.expressions.aggregate.PandasSkewness;
import org.apache.spark.sql.catalyst.expressions.aggregate.PandasStddev;
import org.apache.spark.sql.catalyst.expressions.aggregate.PandasVariance;
import org.apache.spark.sql.catalyst.expressions.aggregate.Product;
import org.apache.spark.sql.expressions.Aggregator;
import org.apache.spark.sql.expressions.MutableAggregationBuffer;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.StructType;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import scala.collection.Seq;

/** Aggregate functions that SQL alone cannot name. */
class UsersFunctionsTest {
  private static final String JVM = "JVM expression";

  private final TestSession session = new TestSession();

  /** Its result shows the order of the rows, and where the parts were cut. */
  private static final class Trace extends Aggregator<Long, String, String> {
    private static final long serialVersionUID = 1L;

    @Override
    public String zero() {
      return "";
    }

    @Override
    public String reduce(String buffer, Long value) {
      return buffer + " " + value;
    }

    @Override
    public String merge(String buffer, String part) {
      return buffer + "[" + part + "]";
    }

    @Override
    public String finish(String buffer) {
      return buffer;
    }

    @Override
    public Encoder<String> bufferEncoder() {
      return Encoders.STRING();
    }

    @Override
    public Encoder<String> outputEncoder() {
      return Encoders.STRING();
    }
  }

  @SuppressWarnings("deprecation") // Jobs still have these.
  private static final class Longest
      extends org.apache.spark.sql.expressions.UserDefinedAggregateFunction {
    private static final long serialVersionUID = 1L;

    @Override
    public StructType inputSchema() {
      return StructType.fromDDL("text STRING, weight BIGINT");
    }

    @Override
    public StructType bufferSchema() {
      return inputSchema();
    }

    @Override
    public DataType dataType() {
      return DataTypes.StringType;
    }

    @Override
    public boolean deterministic() {
      return true;
    }

    @Override
    public void initialize(MutableAggregationBuffer buffer) {
      buffer.update(0, "");
      buffer.update(1, 0L);
    }

    @Override
    public void update(MutableAggregationBuffer buffer, Row row) {
      if (row.getString(0).length() > buffer.getString(0).length()) {
        buffer.update(0, row.getString(0));
      }
      buffer.update(1, buffer.getLong(1) * 31 + (row.isNullAt(1) ? -1 : row.getLong(1)));
    }

    @Override
    public void merge(MutableAggregationBuffer buffer, Row part) {
      update(buffer, part);
    }

    @Override
    public Object evaluate(Row buffer) {
      return buffer.mkString("/");
    }
  }

  @BeforeEach
  @SuppressWarnings("deprecation")
  void setUp() {
    session.spark().conf().set("spark.sql.objectHashAggregate.sortBased.fallbackThreshold", 9999);
    session.setUp(
        "CREATE TABLE t USING parquet AS SELECT id, nullif(id % 50, 0) n, id % 150 k,"
            + " repeat('é', int(id % 17)) s, 1 + id / 999 x FROM range(0, 600, 1, 2)");
    session.spark().udf().register("trace", udaf(new Trace(), Encoders.LONG()));
    session.spark().udf().register("longest", new Longest());
  }

  private void register(String name, Function<Seq<Expression>, Expression> builder) {
    session
        .spark()
        .sessionState()
        .functionRegistry()
        .createOrReplaceTempFunction(name, builder::apply, "scala_udf");
  }

  @AfterEach
  void close() {
    session.close();
  }

  private SparkComparison compare(String query) {
    return SparkComparison.of(session.sql(query));
  }

  @Test
  void aggregatorsAndUdafsSeeSparksRowsAndParts() {
    compare(
            "SELECT k, trace(n), trace(id * 2) FILTER (WHERE n > 9), longest(s, n + 1), sum(n)"
                + " FROM t GROUP BY k")
        .allow(JVM)
        .check();
    compare(
            "SELECT id, trace(n) OVER w, longest(s, n) OVER w FROM t"
                + " WINDOW w AS (PARTITION BY id % 3 ORDER BY id ROWS 2 PRECEDING)")
        .allow(JVM)
        .check();
  }

  @Test
  void aTypedAggregatorReadsObjects() {
    Dataset<Long> numbers = session.sql("SELECT n FROM t").as(Encoders.LONG());
    SparkComparison.of(numbers.select(new Trace().toColumn())).allow(JVM).check();
  }

  @Test
  void theFunctionsOfDataFramesAndPandas() {
    register("product", a -> new Product(a.head()));
    register("std2", a -> new PandasStddev(a.head(), 2));
    register("var0", a -> new PandasVariance(a.head(), 0));
    register("skew", a -> new PandasSkewness(a.head()));
    register("kurt", a -> new PandasKurtosis(a.head()));
    register("cov", a -> new PandasCovar(a.head(), a.last(), 1));
    compare("SELECT k, product(x * n) FROM t GROUP BY k").allow(JVM).check();
    compare(
            "SELECT std2(x), var0(x), skew(x * x), kurt(x), cov(x, x * n) FROM t"
                + " GROUP BY id % 4")
        .check();
  }

  /** A digest takes in its values 50,000 at a time. */
  @Test
  void largeGroupsHaveSparksEstimates() {
    session.setUp(
        "CREATE TABLE large USING parquet AS SELECT IF(id % 9 = 0, 1, 0) k, hash(id) / 7 x,"
            + " hash(id) % 5000 n FROM range(0, 250000, 1, 2)");
    compare(
            "SELECT k, approx_percentile(x, array(0.01, 0.5, 0.77)), mode(n),"
                + " approx_percentile(n, array(0.3, 0.999), 100), percentile(x, array(0.5, 0.9)),"
                + " approx_count_distinct(x) FROM large GROUP BY k")
        .check(List.of(Variant.DEFAULT, Variant.FORCED_SPILL));
  }
}
