package io.glutengo.scan;

import io.glutengo.plan.Scala;
import java.io.IOException;
import java.io.Serializable;
import java.time.ZoneId;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapred.FileSplit;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.parquet.HadoopReadOptions;
import org.apache.parquet.filter2.predicate.FilterApi;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.util.DateTimeUtils;
import org.apache.spark.sql.catalyst.util.RebaseDateTime.RebaseSpec;
import org.apache.spark.sql.execution.datasources.DataSourceUtils;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.execution.datasources.RecordReaderIterator;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFilters;
import org.apache.spark.sql.execution.datasources.parquet.ParquetOptions;
import org.apache.spark.sql.execution.datasources.parquet.VectorizedParquetRecordReader;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.sources.Filter;
import org.apache.spark.sql.types.StructType;
import scala.Function1;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/**
 * Opens Spark's vectorized reader on a split that the engine defers. As Spark's scans expect, it
 * yields batches under the type of rows. They have no partition columns.
 */
final class SparkReader extends AbstractFunction1<PartitionedFile, Iterator<InternalRow>>
    implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String AS_STORED = "CORRECTED";

  private final HadoopSettings hadoop;
  private final List<Filter> filters;
  private final String datetimeRebaseMode;
  private final String int96RebaseMode;
  private final boolean convertsInt96Zone;

  SparkReader(
      HadoopSettings hadoop,
      SQLConf conf,
      scala.collection.immutable.Map<String, String> options,
      List<Filter> filters) {
    var parquet = new ParquetOptions(options, conf);
    this.hadoop = hadoop;
    this.filters = conf.parquetFilterPushDown() ? filters : List.of();
    this.datetimeRebaseMode = parquet.datetimeRebaseModeInRead();
    this.int96RebaseMode = parquet.int96RebaseModeInRead();
    this.convertsInt96Zone = conf.isParquetINT96TimestampConversion();
  }

  HadoopSettings hadoop() {
    return hadoop;
  }

  boolean rebasesDatetimes() {
    return !datetimeRebaseMode.equals(AS_STORED);
  }

  boolean rebasesInt96() {
    return !int96RebaseMode.equals(AS_STORED);
  }

  @Override
  @SuppressWarnings("unchecked")
  public Iterator<InternalRow> apply(PartitionedFile split) {
    try {
      return (Iterator<InternalRow>) (Iterator<?>) open(split, hadoop.forReader());
    } catch (IOException | InterruptedException e) {
      throw Scala.<RuntimeException>raise(e);
    }
  }

  private RecordReaderIterator<Object> open(PartitionedFile split, Configuration conf)
      throws IOException, InterruptedException {
    FileMetaData footer = footer(split, conf);
    Function1<String, String> properties = footer.getKeyValueMetaData()::get;
    RebaseSpec datetimes = DataSourceUtils.datetimeRebaseSpec(properties, datetimeRebaseMode);
    RebaseSpec int96 = DataSourceUtils.int96RebaseSpec(properties, int96RebaseMode);
    pushFilters(footer, datetimes, conf);
    ZoneId int96Zone =
        convertsInt96Zone && !footer.getCreatedBy().startsWith("parquet-mr")
            ? DateTimeUtils.getZoneId(conf.get(SQLConf.SESSION_LOCAL_TIMEZONE().key()))
            : null;
    var reader =
        new VectorizedParquetRecordReader(
            int96Zone,
            datetimes.mode().toString(),
            datetimes.timeZone(),
            int96.mode().toString(),
            int96.timeZone(),
            /* useOffHeap= */ false,
            SQLConf.get().parquetVectorizedReaderBatchSize());
    try {
      reader.initialize(
          new FileSplit(split.toPath(), split.start(), split.length(), new String[0]),
          new TaskAttemptContextImpl(conf, new TaskAttemptID()));
      reader.initBatch(new StructType(), InternalRow.empty());
      reader.enableReturningBatches();
      return new RecordReaderIterator<>(reader);
    } catch (IOException | InterruptedException | RuntimeException e) {
      reader.close();
      throw e;
    }
  }

  private static FileMetaData footer(PartitionedFile split, Configuration conf) throws IOException {
    var options =
        HadoopReadOptions.builder(conf, split.toPath())
            .withMetadataFilter(ParquetMetadataConverter.SKIP_ROW_GROUPS)
            .build();
    try (var file =
        ParquetFileReader.open(HadoopInputFile.fromPath(split.toPath(), conf), options)) {
      return file.getFileMetaData();
    }
  }

  /** The engine filters the rows anyway, but Spark raises nothing for those that it skips. */
  private void pushFilters(FileMetaData footer, RebaseSpec datetimes, Configuration conf) {
    SQLConf sql = SQLConf.get();
    var translator =
        new ParquetFilters(
            footer.getSchema(),
            sql.parquetFilterPushDownDate(),
            sql.parquetFilterPushDownTimestamp(),
            sql.parquetFilterPushDownDecimal(),
            sql.parquetFilterPushDownStringPredicate(),
            sql.parquetFilterPushDownInFilterThreshold(),
            conf.getBoolean(SQLConf.CASE_SENSITIVE().key(), false),
            datetimes);
    filters.stream()
        .flatMap(filter -> Scala.optional(translator.createFilter(filter)).stream())
        .reduce(FilterApi::and)
        .ifPresent(predicate -> ParquetInputFormat.setFilterPredicate(conf, predicate));
  }
}
