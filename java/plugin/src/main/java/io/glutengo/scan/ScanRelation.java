package io.glutengo.scan;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.NodeMetrics;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.scan.HadoopSettings.Access;
import io.substrait.proto.Rel;
import java.util.Arrays;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.FileScanRDD;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/** The read relation and the ports of one of Spark's scans in the {@link NativeParquetFormat}. */
record ScanRelation(FileSourceScanExec scan, NodeMetrics metrics) {

  Rel addTo(Fragment fragment) {
    var splits = (FileScanRDD) scan.inputRDD();
    SparkReader reader = ((NativeParquetFormat) scan.relation().fileFormat()).reader();
    HadoopSettings hadoop = reader.hadoop();
    if (hadoop.hasKeys() || readsThroughHadoop(splits, hadoop)) {
      hadoop.broadcast(splits.sparkContext());
    }
    List<Attribute> columns = Scala.list(scan.output());
    List<DataType> types = Relations.types(columns);
    int stored = scan.requiredSchema().size();
    var ports =
        new ScanPorts(
            splits, hadoop, types.subList(0, stored), types.subList(stored, types.size()), metrics);

    Rel.Builder named =
        Relations.read("parquet", fragment.port(splits, ports::splits), columns).toBuilder();
    ScanSupport.fields(scan.requiredSchema())
        .forEach(field -> named.getReadBuilder().getBaseSchemaBuilder().addNames(field.name()));
    SQLConf conf = scan.relation().sparkSession().sessionState().conf();
    Rel read = named.build();
    read = Relations.withOption(read, "filesPort", fragment.port(ports::files));
    read = Relations.withOption(read, "deferralsPort", fragment.port(ports::deferrals));
    read = Relations.withOption(read, "deferredPort", fragment.port(ports::deferred));
    read = Relations.withOption(read, "partitionColumns", types.size() - stored);
    read = Relations.withOption(read, "caseSensitive", conf.caseSensitiveAnalysis());
    read = Relations.withOption(read, "rebaseDatetimes", reader.rebasesDatetimes());
    read = Relations.withOption(read, "rebaseInt96", reader.rebasesInt96());
    return Relations.withOption(read, "convertInt96Zone", conf.isParquetINT96TimestampConversion());
  }

  private static boolean readsThroughHadoop(FileScanRDD splits, HadoopSettings hadoop) {
    return Scala.list(splits.filePartitions()).stream()
        .flatMap(partition -> Arrays.stream(partition.files()))
        .anyMatch(split -> hadoop.access(split.pathUri()) == Access.THROUGH_HADOOP);
  }
}
