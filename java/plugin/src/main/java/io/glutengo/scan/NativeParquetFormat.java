package io.glutengo.scan;

import io.glutengo.plan.Scala;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.collection.immutable.Map;

/**
 * Lets one of Spark's scans plan its splits without the broadcast of Hadoop's configuration that
 * its own format makes, which costs more than reading a small table.
 */
final class NativeParquetFormat extends ParquetFileFormat {
  private static final long serialVersionUID = 1L;

  private SparkReader reader;

  /** Returns the reader that the scan was given when it made its RDD. */
  SparkReader reader() {
    return reader;
  }

  /** Overrides Spark's method under Scala 2.12. */
  @SuppressWarnings({"MissingOverride", "UnusedVariable"})
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession session,
      StructType dataSchema,
      StructType partitionSchema,
      StructType requiredSchema,
      scala.collection.Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    SQLConf conf = session.sessionState().conf();
    var settings = new HadoopSettings(conf, requiredSchema, options, hadoop);
    reader = new SparkReader(settings, conf, options, Scala.list(filters));
    return reader;
  }

  /** Overrides Spark's method under Scala 2.13. */
  @SuppressWarnings("MissingOverride")
  public Function1<PartitionedFile, Iterator<InternalRow>> buildReaderWithPartitionValues(
      SparkSession session,
      StructType dataSchema,
      StructType partitionSchema,
      StructType requiredSchema,
      scala.collection.immutable.Seq<Filter> filters,
      Map<String, String> options,
      Configuration hadoop) {
    scala.collection.Seq<Filter> anySeq = filters;
    return buildReaderWithPartitionValues(
        session, dataSchema, partitionSchema, requiredSchema, anySeq, options, hadoop);
  }
}
