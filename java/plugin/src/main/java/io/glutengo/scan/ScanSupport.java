package io.glutengo.scan;

import io.glutengo.arrow.StorageTypes;
import io.glutengo.plan.Scala;
import io.glutengo.plan.StaysOnSpark;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.catalyst.FileSourceOptions;
import org.apache.spark.sql.catalyst.plans.logical.LogicalPlan;
import org.apache.spark.sql.execution.FileSourceScanExec;
import org.apache.spark.sql.execution.datasources.HadoopFsRelation;
import org.apache.spark.sql.execution.datasources.parquet.ParquetFileFormat;
import org.apache.spark.sql.execution.datasources.parquet.ParquetUtils;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.MapType;
import org.apache.spark.sql.types.StringType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.types.UserDefinedType;

/** What can be known at planning of whether the engine reads a scan as Spark does. */
final class ScanSupport {
  private ScanSupport() {}

  /** Throws {@link StaysOnSpark} unless the scan can be native. */
  static void require(FileSourceScanExec scan) {
    HadoopFsRelation files = scan.relation();
    StructType schema = scan.requiredSchema();
    SQLConf conf = files.sparkSession().sessionState().conf();
    // A subclass, such as Delta's, reads the files in its own way.
    refuseIf(
        files.fileFormat().getClass() != ParquetFileFormat.class,
        "the engine reads Parquet's own format, not " + files.fileFormat().getClass().getName());
    refuseIf(
        Scala.optional(scan.logicalLink()).filter(LogicalPlan::isStreaming).isPresent(),
        "a stream counts its input in Spark's own scan");
    refuseIf(
        scan.output().size() != schema.size() + files.partitionSchema().size()
            || schema
                .getFieldIndex(ParquetFileFormat.ROW_INDEX_TEMPORARY_COLUMN_NAME())
                .isDefined(),
        "the _metadata column needs Spark's own scan");
    var options = new FileSourceOptions(files.options());
    refuseIf(options.ignoreCorruptFiles(), "ignoreCorruptFiles needs Spark's own scan");
    refuseIf(options.ignoreMissingFiles(), "ignoreMissingFiles needs Spark's own scan");
    refuseIf(
        !ParquetUtils.isBatchReadSupportedForSchema(conf, schema),
        "Spark's vectorized Parquet reader is turned off, or does not read these columns");
    refuseIf(
        conf.parquetFieldIdReadEnabled() && ParquetUtils.hasFieldIds(schema),
        "matching columns by field id needs Spark's own scan");
    for (StructField field : fields(schema)) {
      refuseIf(
          field.metadata().contains("EXISTS_DEFAULT"),
          "the default value of " + field.name() + " needs Spark's own scan");
      refuseIf(
          field.metadata().contains("__VARIANT_METADATA_KEY"), "variants need Spark's own scan");
    }
  }

  private static void refuseIf(boolean refused, String reason) {
    if (refused) {
      throw new StaysOnSpark(reason);
    }
  }

  /** Returns the fields of all the structs in a type, depth first. */
  static List<StructField> fields(DataType type) {
    var fields = new ArrayList<StructField>();
    if (type instanceof UserDefinedType<?> defined) {
      fields.addAll(fields(defined.sqlType()));
    } else if (type instanceof ArrayType array) {
      fields.addAll(fields(array.elementType()));
    } else if (type instanceof MapType map) {
      fields.addAll(fields(map.keyType()));
      fields.addAll(fields(map.valueType()));
    } else if (type instanceof StructType struct) {
      for (StructField field : struct.fields()) {
        fields.add(field);
        fields.addAll(fields(field.dataType()));
      }
    } else {
      DataType stored = StorageTypes.of(type);
      refuseIf(
          !stored.equals(type) && !(stored instanceof StringType),
          "the engine does not read " + type.simpleString() + " from Parquet");
    }
    return fields;
  }
}
