package io.glutengo.estimate;

import io.glutengo.Settings;
import io.glutengo.estimate.Footers.Chunks;
import io.glutengo.estimate.Footers.Footer;
import io.glutengo.plan.Lazy;
import io.glutengo.plan.Scala;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.PartitionDirectory;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.internal.SessionState;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.types.IntegralType;
import org.apache.spark.sql.types.StructField;

/** A table's rows and its columns by name, scaled up from the footers of a few of its files. */
record ParquetTable(double rows, Map<String, Column> columns) {
  private static final int SAMPLED_FILES = 3;
  private static final int SCALED_ROWS = 1000;

  /** Bucketed tables are left out, so that their joins stay as the user laid them out. */
  static Optional<ParquetTable> of(HadoopFsRelation table) {
    if (table.fileFormat().getClass() != ParquetFileFormat.class
        || table.bucketSpec().isDefined()) {
      return Optional.empty();
    }
    List<PartitionDirectory> partitions =
        Scala.list(
            table.location().listFiles(Scala.<Expression>seqOf(), Scala.<Expression>seqOf()));
    List<FileStatus> files =
        partitions.stream()
            .flatMap(partition -> Scala.list(partition.files()).stream())
            .map(file -> file.fileStatus())
            .sorted(Comparator.comparing(FileStatus::getPath))
            .toList();
    SessionState session = table.sparkSession().sessionState();
    var hadoop = new Lazy<Configuration>();
    Footer sample = Footer.EMPTY;
    double sampledBytes = 0;
    for (FileStatus file : sample(files)) {
      Optional<Footer> footer =
          Footers.of(
              file, () -> hadoop.get(() -> session.newHadoopConfWithOptions(table.options())));
      if (footer.isEmpty()) {
        return Optional.empty();
      }
      sample = sample.plus(footer.get());
      sampledBytes += file.getLen();
    }
    if (sample.rows() == 0) {
      return Optional.empty();
    }

    double bytes = files.stream().mapToDouble(FileStatus::getLen).sum();
    double stored = sample.rows() * bytes / sampledBytes;
    double rows =
        stored * (stored < SCALED_ROWS ? 1 : Settings.STATISTICS_SCALE.get(session.conf()));
    var columns = new HashMap<String, Column>();
    for (StructField field : table.dataSchema().fields()) {
      Chunks chunks = sample.columns().get(field.name().toLowerCase(Locale.ROOT));
      if (chunks != null) {
        columns.put(field.name(), column(field.dataType(), chunks, rows));
      }
    }
    StructField[] keys = table.partitionSchema().fields();
    for (int i = 0; i < keys.length; i++) {
      DataType type = keys[i].dataType();
      columns.put(keys[i].name(), column(type, values(partitions, i, type), rows));
    }
    return Optional.of(new ParquetTable(rows, columns));
  }

  /** Takes the first and the last file, since keys often ascend with the names. */
  private static List<FileStatus> sample(List<FileStatus> files) {
    if (files.size() <= SAMPLED_FILES) {
      return files;
    }
    // The largest file keeps a table of mostly empty files from looking small.
    FileStatus largest = files.stream().max(Comparator.comparing(FileStatus::getLen)).orElseThrow();
    return List.of(files.get(0), largest, files.get(files.size() - 1)).stream().distinct().toList();
  }

  /** Describes a partition column as a footer would. */
  private static Chunks values(List<PartitionDirectory> partitions, int position, DataType type) {
    List<Object> values =
        partitions.stream()
            .filter(partition -> !partition.values().isNullAt(position))
            .map(partition -> partition.values().get(position, type))
            .distinct()
            .toList();
    var range = values.stream().mapToDouble(Selectivity::number).summaryStatistics();
    double bytes = values.stream().mapToDouble(value -> value.toString().length()).sum();
    int count = Math.max(1, values.size());
    return new Chunks(count, 0, range.getMin(), range.getMax(), count, bytes);
  }

  private static Column column(DataType type, Chunks chunks, double rows) {
    double distinct = Math.min(rows, chunks.entries());
    double span = chunks.max() - chunks.min() + 1;
    if ((type instanceof IntegralType || type.equals(DataTypes.DateType)) && span >= 1) {
      // A dictionary has one row group's values, so it counts only if the values are sparse.
      distinct = span <= rows ? span : distinct;
    }
    double width = Column.fixedWidth(type);
    if (Double.isNaN(width)) {
      width = Column.SLOT + chunks.valueBytes() / chunks.rows();
    }
    double nullShare = chunks.nulls() / chunks.rows();
    return new Column(distinct, distinct, rows, chunks.min(), chunks.max(), nullShare, width);
  }
}
