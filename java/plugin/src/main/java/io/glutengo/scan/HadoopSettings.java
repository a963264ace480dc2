package io.glutengo.scan;

import io.glutengo.plan.Scala;
import java.io.IOException;
import java.io.Serializable;
import java.net.URI;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.apache.parquet.hadoop.ParquetInputFormat;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkEnv;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.deploy.SparkHadoopUtil;
import org.apache.spark.sql.execution.datasources.parquet.ParquetReadSupport;
import org.apache.spark.sql.execution.datasources.parquet.ParquetWriteSupport;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.util.SerializableConfiguration;

/**
 * A scan's Hadoop configuration. The whole of it is broadcast only if a task may need it. Otherwise
 * just the settings of the Parquet reader travel, with the task.
 */
final class HadoopSettings implements Serializable {
  private static final long serialVersionUID = 1L;
  private static final String HIVE_LOCAL_FILE_SYSTEM =
      "org.apache.hadoop.hive.ql.io.ProxyLocalFileSystem";

  /** How the engine reads a file, with the number by which it knows each way. */
  enum Access {
    THROUGH_HADOOP(0),
    LOCAL(1),
    LOCAL_WITH_CHECKSUMS(2);

    final long code;

    Access(long code) {
      this.code = code;
    }
  }

  private final transient Configuration onDriver;
  private final Map<String, String> readerSettings = new HashMap<>();
  private final Access localAccess;
  private Broadcast<SerializableConfiguration> broadcast;

  HadoopSettings(
      SQLConf conf,
      StructType schema,
      scala.collection.immutable.Map<String, String> options,
      Configuration hadoop) {
    onDriver = hadoop;
    localAccess = localAccess(hadoop);
    for (Map<String, String> given : List.of(Scala.map(conf.getAllConfs()), Scala.map(options))) {
      given.forEach(
          (key, value) -> {
            if (key.contains("parquet.") && value != null) {
              readerSettings.put(key, value);
            }
          });
    }
    set(ParquetInputFormat.READ_SUPPORT_CLASS, ParquetReadSupport.class.getName());
    set(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA(), schema.json());
    set(SQLConf.SESSION_LOCAL_TIMEZONE().key(), conf.sessionLocalTimeZone());
    set(SQLConf.NESTED_SCHEMA_PRUNING_ENABLED().key(), conf.nestedSchemaPruningEnabled());
    set(SQLConf.CASE_SENSITIVE().key(), conf.caseSensitiveAnalysis());
    set(SQLConf.PARQUET_BINARY_AS_STRING().key(), conf.isParquetBinaryAsString());
    set(SQLConf.PARQUET_INT96_AS_TIMESTAMP().key(), conf.isParquetINT96AsTimestamp());
    set(
        SQLConf.PARQUET_INFER_TIMESTAMP_NTZ_ENABLED().key(),
        conf.parquetInferTimestampNTZEnabled());
    set(SQLConf.LEGACY_PARQUET_NANOS_AS_LONG().key(), conf.legacyParquetNanosAsLong());
  }

  private void set(String key, Object value) {
    readerSettings.put(key, value.toString());
  }

  private static Access localAccess(Configuration hadoop) {
    try {
      FileSystem local = FileSystem.get(URI.create("file:///"), hadoop);
      Class<?> type = local.getClass();
      if (type == LocalFileSystem.class || type.getName().equals(HIVE_LOCAL_FILE_SYSTEM)) {
        // Hadoop 3.3 has a setter for this and no getter.
        boolean verifies = (Boolean) FieldUtils.readField(local, "verifyChecksum", true);
        return verifies ? Access.LOCAL_WITH_CHECKSUMS : Access.LOCAL;
      }
      return type == RawLocalFileSystem.class ? Access.LOCAL : Access.THROUGH_HADOOP;
    } catch (IOException | IllegalAccessException e) {
      throw Scala.<RuntimeException>raise(e);
    }
  }

  Access access(URI file) {
    return "file".equals(file.getScheme()) ? localAccess : Access.THROUGH_HADOOP;
  }

  /** Tells whether the driver's configuration says how to decrypt files. */
  boolean hasKeys() {
    return onDriver.get("parquet.crypto.factory.class") != null;
  }

  void broadcast(SparkContext context) {
    if (broadcast == null) {
      broadcast =
          context.broadcast(
              new SerializableConfiguration(onDriver),
              Scala.<SerializableConfiguration>classTag(SerializableConfiguration.class));
    }
  }

  /** Returns the configuration that was broadcast, which all tasks of an executor share. */
  Configuration shared() {
    return broadcast.value().value();
  }

  /** Returns a configuration for Spark's reader, which the caller may change. */
  Configuration forReader() {
    Configuration hadoop =
        broadcast == null
            ? SparkHadoopUtil.get().newConfiguration(SparkEnv.get().conf())
            : new Configuration(shared());
    readerSettings.forEach(hadoop::set);
    hadoop.set(
        ParquetWriteSupport.SPARK_ROW_SCHEMA(),
        readerSettings.get(ParquetReadSupport.SPARK_ROW_REQUESTED_SCHEMA()));
    return hadoop;
  }
}
