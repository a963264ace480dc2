package io.glutengo.scan;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Lazy;
import io.glutengo.plan.Metric;
import io.glutengo.plan.NativeExec;
import io.glutengo.plan.Scala;
import io.substrait.proto.Rel;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.spark.sql.catalyst.expressions.And;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.AttributeSet;
import org.apache.spark.sql.catalyst.expressions.AttributeSet$;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.package$;
import org.apache.spark.sql.catalyst.plans.QueryPlan;
import org.apache.spark.sql.catalyst.plans.physical.Partitioning;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.FilterExec;
import org.apache.spark.sql.execution.SparkPlan;
import org.apache.spark.sql.execution.metric.SQLMetric;
import scala.collection.Seq;

/** Reads the Parquet files of a V1 table, and keeps the rows that meet some conditions. */
public final class FileSourceScanExecTransformer extends NativeExec {
  private static final long serialVersionUID = 1L;
  private static final Set<Metric> METRICS =
      Metric.with(Metric.STREAMING, Metric.PEAK_MEMORY, Metric.STORED_BYTES, Metric.SKIPPED_ROWS);

  private final ScannedTable table;
  private final Seq<Attribute> columns;
  private final Seq<Expression> partitionFilters;
  private final Seq<Expression> dataFilters;
  private final Seq<Expression> conditions;
  private final Lazy<FileSourceScanExec> sparkScan = new Lazy<>();
  private final Lazy<scala.collection.immutable.List<Attribute>> output = new Lazy<>();

  /**
   * Takes the expressions of Spark's scan apart from the rest of it, so that Spark can rewrite
   * them.
   *
   * @param dataFilters hints for listing files and for Spark's reader, as in Spark's scan
   * @param conditions applied exactly, in any order
   */
  public FileSourceScanExecTransformer(
      ScannedTable table,
      Seq<Attribute> columns,
      Seq<Expression> partitionFilters,
      Seq<Expression> dataFilters,
      Seq<Expression> conditions) {
    super(table, columns, partitionFilters, dataFilters, conditions);
    this.table = table;
    this.columns = columns;
    this.partitionFilters = partitionFilters;
    this.dataFilters = dataFilters;
    this.conditions = conditions;
  }

  public static SparkPlan offload(FileSourceScanExec scan) {
    ScanSupport.require(scan);
    return of(new ScannedTable(scan), scan, Scala.<Expression>seqOf());
  }

  private static FileSourceScanExecTransformer of(
      ScannedTable table, FileSourceScanExec scan, Seq<Expression> conditions) {
    return new FileSourceScanExecTransformer(
        table, scan.output(), scan.partitionFilters(), scan.dataFilters(), conditions);
  }

  FileSourceScanExecTransformer withConditions(List<Expression> more) {
    List<Expression> all = Scala.list(conditions);
    all.addAll(more);
    return new FileSourceScanExecTransformer(
        table, columns, partitionFilters, dataFilters, Scala.seq(all));
  }

  /** Returns Spark's scan of the same files. It lists, prunes and splits them, and counts them. */
  private FileSourceScanExec sparkScan() {
    return sparkScan.get(() -> table.scan(columns, partitionFilters, dataFilters));
  }

  private Optional<Expression> condition() {
    return Scala.<Expression>list(conditions).stream().reduce(And::new);
  }

  @Override
  public scala.collection.immutable.List<Attribute> output() {
    return output.get(this::filteredColumns);
  }

  /** A filter knows which columns it leaves with no nulls. */
  private scala.collection.immutable.List<Attribute> filteredColumns() {
    return condition()
        .map(condition -> Scala.<Attribute>seq(new FilterExec(condition, sparkScan()).output()))
        .orElseGet(() -> Scala.<Attribute>seq(columns));
  }

  @Override
  public AttributeSet producedAttributes() {
    return AttributeSet$.MODULE$.apply(Scala.<Expression>seq(columns));
  }

  @Override
  public Partitioning outputPartitioning() {
    return sparkScan().outputPartitioning();
  }

  @Override
  public scala.collection.immutable.List<SortOrder> outputOrdering() {
    return Scala.seq(sparkScan().outputOrdering());
  }

  @Override
  public SparkPlan doCanonicalize() {
    var input = package$.MODULE$.AttributeSeq(Scala.<Attribute>seq(columns));
    return of(
        table,
        (FileSourceScanExec) sparkScan().canonicalized(),
        QueryPlan.normalizePredicates(Scala.<Expression>seq(conditions), input));
  }

  @Override
  protected Set<Metric> reported() {
    return METRICS;
  }

  @Override
  protected Map<String, SQLMetric> driverMetrics() {
    return Scala.map(sparkScan().driverMetrics());
  }

  @Override
  protected String describe(int maxFields) {
    // Spark's scan knows how to shorten and redact its details.
    return "%s %s, Filters: %s"
        .formatted(
            nodeName(),
            sparkScan().simpleString(maxFields).replaceFirst("^FileScan ", ""),
            conditions.mkString("[", ", ", "]"));
  }

  @Override
  public String verboseStringWithOperatorId() {
    return explainedAs(
        sparkScan(), () -> condition().map("Condition : %s\n"::formatted).orElse(""));
  }

  @Override
  protected Rel relation(Fragment fragment) {
    List<Attribute> input = Scala.list(columns);
    Rel read = new ScanRelation(sparkScan(), nodeMetrics()).addTo(fragment);
    if (conditions.isEmpty()) {
      return read;
    }
    var filter = fragment.expression(condition().orElseThrow(), input);
    return Rel.newBuilder().setRead(read.getRead().toBuilder().setFilter(filter)).build();
  }
}
