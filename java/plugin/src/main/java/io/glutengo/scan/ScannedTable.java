package io.glutengo.scan;

import io.glutengo.plan.Scala;
import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import scala.collection.Seq;

/**
 * The arguments of Spark's scan that hold no expression. They are taken by position, so that one
 * which a Spark line adds still counts towards equality.
 */
public final class ScannedTable implements Serializable {
  private static final long serialVersionUID = 1L;
  // Counted from the last argument, because Spark 4 has one more near the front.
  private static final int OUTPUT = 8;
  private static final int PARTITION_FILTERS = 6;
  private static final int DATA_FILTERS = 3;
  private static final int TABLE_NAME = 2;

  private final transient FileSourceScanExec scan;

  ScannedTable(FileSourceScanExec scan) {
    this.scan = scan;
  }

  /** Returns Spark's scan of the table, in the {@link NativeParquetFormat}. */
  FileSourceScanExec scan(
      Seq<Attribute> output, Seq<Expression> partitionFilters, Seq<Expression> dataFilters) {
    HadoopFsRelation files = scan.relation();
    Object[] arguments = Scala.arguments(scan);
    arguments[0] =
        new HadoopFsRelation(
            files.location(),
            files.partitionSchema(),
            files.dataSchema(),
            files.bucketSpec(),
            new NativeParquetFormat(),
            files.options(),
            files.sparkSession());
    arguments[arguments.length - OUTPUT] = output;
    arguments[arguments.length - PARTITION_FILTERS] = partitionFilters;
    arguments[arguments.length - DATA_FILTERS] = dataFilters;
    return (FileSourceScanExec) scan.makeCopy(arguments);
  }

  private List<Object> identity() {
    Object[] arguments = Scala.arguments(scan);
    for (int ignored : new int[] {OUTPUT, PARTITION_FILTERS, DATA_FILTERS, TABLE_NAME}) {
      arguments[arguments.length - ignored] = "";
    }
    return List.of(arguments);
  }

  @Override
  public boolean equals(Object other) {
    return other instanceof ScannedTable table && identity().equals(table.identity());
  }

  @Override
  public int hashCode() {
    return identity().hashCode();
  }

  @Override
  public String toString() {
    return scan.nodeName().strip();
  }
}
