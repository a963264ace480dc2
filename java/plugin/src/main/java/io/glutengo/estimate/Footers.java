package io.glutengo.estimate;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.util.HadoopInputFile;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.slf4j.LoggerFactory;

/** Reads what the footers of Parquet files say of their rows, and keeps the latest in a cache. */
final class Footers {
  private static final int CACHED_FILES = 512;
  private static final int PAGE_HEADER_BYTES = 18;

  private record FileVersion(String path, long length, long modified) {}

  private static final Map<FileVersion, Footer> CACHE =
      new LinkedHashMap<>(CACHED_FILES, 0.75f, true) {
        private static final long serialVersionUID = 1L;

        @Override
        protected boolean removeEldestEntry(Map.Entry<FileVersion, Footer> eldest) {
          return size() > CACHED_FILES;
        }
      };

  /** The rows of some row groups, and their flat columns by lower-case name. */
  record Footer(double rows, Map<String, Chunks> columns) {
    static final Footer EMPTY = new Footer(0, Map.of());

    Footer plus(Footer other) {
      var both = new HashMap<>(columns);
      other.columns.forEach((name, chunks) -> both.merge(name, chunks, Chunks::plus));
      return new Footer(rows + other.rows, both);
    }
  }

  /**
   * One column of some row groups. NaN stands for what the writer did not record.
   *
   * @param entries the most values in a dictionary, or infinity if a chunk outgrew its dictionary
   * @param valueBytes the bytes of all values, decoded
   */
  record Chunks(
      double rows, double nulls, double min, double max, double entries, double valueBytes) {

    Chunks plus(Chunks other) {
      return new Chunks(
          rows + other.rows,
          nulls + other.nulls,
          Math.min(min, other.min),
          Math.max(max, other.max),
          Math.max(entries, other.entries),
          valueBytes + other.valueBytes);
    }
  }

  private Footers() {}

  /** Returns nothing for a file that cannot be read: reporting that is the scan's job. */
  static Optional<Footer> of(FileStatus file, Supplier<Configuration> hadoop) {
    var version =
        new FileVersion(file.getPath().toString(), file.getLen(), file.getModificationTime());
    synchronized (CACHE) {
      if (CACHE.containsKey(version)) {
        return Optional.of(CACHE.get(version));
      }
    }
    try (var reader = ParquetFileReader.open(HadoopInputFile.fromStatus(file, hadoop.get()))) {
      Footer footer =
          reader.getRowGroups().stream().map(Footers::rowGroup).reduce(Footer.EMPTY, Footer::plus);
      synchronized (CACHE) {
        CACHE.put(version, footer);
      }
      return Optional.of(footer);
    } catch (IOException | RuntimeException e) {
      LoggerFactory.getLogger(Footers.class).info("No statistics for {}", file.getPath(), e);
      return Optional.empty();
    }
  }

  private static Footer rowGroup(BlockMetaData group) {
    var columns = new HashMap<String, Chunks>();
    for (ColumnChunkMetaData chunk : group.getColumns()) {
      if (chunk.getPath().size() == 1) {
        columns.put(chunk.getPath().toDotString().toLowerCase(Locale.ROOT), chunk(chunk));
      }
    }
    return new Footer(group.getRowCount(), columns);
  }

  private static Chunks chunk(ColumnChunkMetaData chunk) {
    Statistics<?> statistics = chunk.getStatistics();
    double rows = chunk.getValueCount();
    double nulls = Math.max(0, statistics.getNumNulls());
    double entries = Double.POSITIVE_INFINITY;
    double valueBytes = chunk.getTotalUncompressedSize();
    if (!statistics.hasNonNullValue()) {
      return new Chunks(rows, nulls, Double.NaN, Double.NaN, entries, Double.NaN);
    }
    if (chunk.getEncodingStats() != null
        && !chunk.getEncodingStats().hasNonDictionaryEncodedPages()) {
      // The count is in the page's header, which would be one more request for each column.
      double typical = (statistics.getMinBytes().length + statistics.getMaxBytes().length) / 2.0;
      double stored = chunk.getFirstDataPageOffset() - chunk.getStartingPos() - PAGE_HEADER_BYTES;
      entries = Math.max(2, stored / (typical / 2 + 2));
      valueBytes = rows * typical;
    }
    double min = number(statistics.genericGetMin(), chunk);
    double max = number(statistics.genericGetMax(), chunk);
    return new Chunks(rows, nulls, min, max, entries, valueBytes);
  }

  private static double number(Object bound, ColumnChunkMetaData chunk) {
    if (chunk.getPrimitiveType().getLogicalTypeAnnotation()
        instanceof DecimalLogicalTypeAnnotation decimal) {
      BigInteger unscaled =
          bound instanceof Binary bytes
              ? new BigInteger(bytes.getBytes())
              : BigInteger.valueOf(((Number) bound).longValue());
      return new BigDecimal(unscaled, decimal.getScale()).doubleValue();
    }
    return bound instanceof Number number ? number.doubleValue() : Double.NaN;
  }
}
