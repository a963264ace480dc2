package io.glutengo.scan;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.glutengo.plan.Metric;
import io.glutengo.plan.NodeMetrics;
import io.glutengo.plan.Scala;
import io.glutengo.runtime.BatchSource;
import io.glutengo.runtime.ByteSink;
import io.glutengo.runtime.Port;
import io.glutengo.runtime.RowSource;
import io.glutengo.scan.HadoopSettings.Access;
import java.io.Serializable;
import java.net.URI;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.Partition;
import org.apache.spark.TaskContext;
import org.apache.spark.executor.InputMetrics;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.expressions.JoinedRow;
import org.apache.spark.sql.execution.datasources.FilePartition;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.execution.datasources.PartitionedFile;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.DataTypes;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.unsafe.types.UTF8String;
import org.apache.spark.util.TaskCompletionListener;
import org.slf4j.LoggerFactory;

/** Opens a scan's ports, in the order of these methods. Each task has its own copy. */
@SuppressWarnings("UnusedVariable") // Each method is a PortFactory.
final class ScanPorts implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final int NUMBERS_OF_SPLIT = 5;

  private final FileScanRDD sparkScan;
  private final HadoopSettings hadoop;
  private final List<DataType> storedTypes;
  private final List<DataType> splitTypes = new ArrayList<>();
  private final NodeMetrics metrics;
  // A coalesced task opens several partitions.
  private transient Deferrals deferrals;

  ScanPorts(
      FileScanRDD sparkScan,
      HadoopSettings hadoop,
      List<DataType> storedTypes,
      List<DataType> partitionTypes,
      NodeMetrics metrics) {
    this.sparkScan = sparkScan;
    this.hadoop = hadoop;
    this.storedTypes = List.copyOf(storedTypes);
    this.metrics = metrics;
    splitTypes.add(DataTypes.StringType);
    splitTypes.addAll(Collections.nCopies(NUMBERS_OF_SPLIT, DataTypes.LongType));
    splitTypes.addAll(partitionTypes);
  }

  Port splits(Partition partition, TaskContext task) {
    if (deferrals == null) {
      // Listeners run last to first, so the pipelines will have reported by then.
      task.addTaskCompletionListener((TaskCompletionListener) this::reportInput);
    }
    var files = (FilePartition) partition;
    deferrals = new Deferrals(files, task);
    return new RowSource(Arrays.stream(files.files()).map(this::row).iterator(), splitTypes);
  }

  Port files(Partition partition, TaskContext task) {
    return new HadoopFiles(hadoop);
  }

  Port deferrals(Partition partition, TaskContext task) {
    Deferrals current = deferrals;
    return (ByteSink) (split, reason) -> current.open(split, UTF_8.decode(reason).toString());
  }

  Port deferred(Partition partition, TaskContext task) {
    return new BatchSource(deferrals, storedTypes);
  }

  private InternalRow row(PartitionedFile split) {
    URI uri = split.pathUri();
    Access access = hadoop.access(uri);
    String path = access == Access.THROUGH_HADOOP ? split.urlEncodedPath() : uri.getPath();
    Object[] values = {
      UTF8String.fromString(path),
      access.code,
      split.start(),
      split.length(),
      split.fileSize(),
      split.modificationTime()
    };
    return new JoinedRow(new GenericInternalRow(values), split.partitionValues());
  }

  private void reportInput(TaskContext task) {
    InputMetrics input = task.taskMetrics().inputMetrics();
    input.incBytesRead(Math.max(metrics.get(Metric.STORED_BYTES).value(), 0));
    input.incRecordsRead(metrics.get(Metric.OUTPUT_ROWS).value());
  }

  /** The batches of whichever split the engine deferred last. */
  private final class Deferrals implements Iterator<ColumnarBatch> {
    private final FilePartition partition;
    private final TaskContext task;
    private Iterator<?> batches = Collections.emptyIterator();

    Deferrals(FilePartition partition, TaskContext task) {
      this.partition = partition;
      this.task = task;
    }

    void open(int index, String reason) {
      PartitionedFile split = partition.files()[index];
      LoggerFactory.getLogger(ScanPorts.class).info("{} is {}", split.urlEncodedPath(), reason);
      // Spark's RDD gives a failure the form that Spark's scan would.
      var alone = new FilePartition(partition.index(), new PartitionedFile[] {split});
      batches = Scala.iterator(sparkScan.compute(alone, task));
    }

    @Override
    public boolean hasNext() {
      return batches.hasNext();
    }

    @Override
    public ColumnarBatch next() {
      return (ColumnarBatch) batches.next();
    }
  }
}
