package io.glutengo.cache;

import io.glutengo.Settings;
import io.glutengo.plan.Relations;
import io.glutengo.plan.Scala;
import io.glutengo.runtime.BatchSource;
import io.glutengo.runtime.NativePlan;
import io.glutengo.runtime.Pipeline;
import io.glutengo.runtime.Port;
import io.glutengo.runtime.RowSource;
import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.Plan;
import io.substrait.proto.PlanRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelRoot;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.execution.columnar.DefaultCachedBatchSerializer;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.storage.StorageLevel;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.Seq;

/**
 * Caches rows as the engine's blocks. A session that has the plugin off, or a type that the engine
 * cannot hold, fills its caches in Spark's format, and any session reads both.
 */
public final class BlockCacheSerializer extends PortableSerializer {
  /** The static setting that names this class. */
  public static final String SETTING = "spark.sql.cache.serializer";

  private static final long serialVersionUID = 1L;

  /** A cache is decoded many times, so lz4 has to save a good deal. */
  private static final double LZ4_GAIN = 1.5;

  private final DefaultCachedBatchSerializer spark = new DefaultCachedBatchSerializer();

  /** Spark keeps its first serializer for as long as the JVM runs, whatever later contexts say. */
  static boolean isInstalled(SQLConf conf) {
    return BlockCacheSerializer.class.getName().equals(conf.getConfString(SETTING));
  }

  private static boolean fillsNatively(Seq<Attribute> schema, SQLConf conf) {
    return isInstalled(conf)
        && Settings.ENABLED.get(conf)
        && Settings.TABLE_CACHE.get(conf)
        && types(schema).stream().allMatch(SubstraitTypes::isSupported);
  }

  @Override
  public boolean supportsColumnarInput(Seq<Attribute> schema) {
    return fillsNatively(schema, SQLConf.get());
  }

  @Override
  public RDD<CachedBatch> convertInternalRowToCachedBatch(
      RDD<InternalRow> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
    if (!fillsNatively(schema, conf)) {
      return spark.convertInternalRowToCachedBatch(input, Scala.seq(schema), level, conf);
    }
    NativePlan plan = fillPlan(schema, conf);
    List<DataType> types = types(schema);
    return new CacheRDD<>(
        input,
        CachedBatch.class,
        (partition, rows) ->
            fill(plan, partition, new RowSource(Scala.iterator(rows), types), types));
  }

  @Override
  public RDD<CachedBatch> convertColumnarBatchToCachedBatch(
      RDD<ColumnarBatch> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf) {
    NativePlan plan = fillPlan(schema, conf);
    List<DataType> types = types(schema);
    return new CacheRDD<>(
        input,
        CachedBatch.class,
        (partition, batches) ->
            fill(plan, partition, new BatchSource(Scala.iterator(batches), types), types));
  }

  private static NativePlan fillPlan(Seq<Attribute> schema, SQLConf conf) {
    Rel fill = Relations.read("batches-to-cache", 0, Scala.list(schema));
    fill = Relations.withOption(fill, "lz4Gain", conf.useCompression() ? LZ4_GAIN : 0);
    return plan(fill, CachedBlocks.entryTypes(types(schema)), conf);
  }

  private static Iterator<CachedBatch> fill(
      NativePlan plan, int partition, Port input, List<DataType> types) {
    return open(plan, partition, input).map(entry -> CachedBlocks.of(entry.getRow(0), types));
  }

  /** The engine's bounds mean nothing for a type that it only carries, as a collated string. */
  @Override
  public Function2<Object, Iterator<CachedBatch>, Iterator<CachedBatch>> buildFilter(
      Seq<Expression> predicates, Seq<Attribute> schema) {
    List<Expression> usable = Scala.list(predicates);
    usable.removeIf(
        predicate ->
            !types(predicate.references().toSeq()).stream().allMatch(SubstraitTypes::isUnderstood));
    return spark.buildFilter(Scala.seq(usable), Scala.seq(schema));
  }

  @Override
  public boolean supportsColumnarOutput(StructType schema) {
    return spark.supportsColumnarOutput(schema);
  }

  @Override
  public RDD<ColumnarBatch> convertCachedBatchToColumnarBatch(
      RDD<CachedBatch> input, Seq<Attribute> schema, Seq<Attribute> selected, SQLConf conf) {
    if (!CacheRDD.hasBlocks(input)) {
      return spark.convertCachedBatchToColumnarBatch(
          input, Scala.seq(schema), Scala.seq(selected), conf);
    }
    NativePlan plan = plan(Relations.read("cache", 0, Scala.list(selected)), types(selected), conf);
    int[] columns = CachedBlocks.positions(selected, schema);
    return new CacheRDD<>(
        input,
        ColumnarBatch.class,
        (partition, batches) -> open(plan, partition, CachedBlocks.source(batches, columns)));
  }

  @Override
  public RDD<InternalRow> convertCachedBatchToInternalRow(
      RDD<CachedBatch> input, Seq<Attribute> schema, Seq<Attribute> selected, SQLConf conf) {
    if (!CacheRDD.hasBlocks(input)) {
      return spark.convertCachedBatchToInternalRow(
          input, Scala.seq(schema), Scala.seq(selected), conf);
    }
    DataType[] types = types(selected).toArray(DataType[]::new);
    return new CacheRDD<>(
        convertCachedBatchToColumnarBatch(input, schema, selected, conf),
        InternalRow.class,
        (partition, batches) -> rows(batches, UnsafeProjection.create(types)));
  }

  private static Iterator<InternalRow> rows(
      Iterator<ColumnarBatch> batches, UnsafeProjection unsafe) {
    Iterator<InternalRow> rows = batches.flatMap(batch -> Scala.iterator(batch.rowIterator()));
    return rows.map(row -> unsafe.apply(row));
  }

  private static List<DataType> types(Seq<Attribute> columns) {
    return Relations.types(Scala.list(columns));
  }

  private static NativePlan plan(Rel root, List<DataType> output, SQLConf conf) {
    var relation = PlanRel.newBuilder().setRoot(RelRoot.newBuilder().setInput(root));
    byte[] substrait = Plan.newBuilder().addRelations(relation).build().toByteArray();
    return new NativePlan(substrait, List.of(), output, conf);
  }

  private static Iterator<ColumnarBatch> open(NativePlan plan, int partition, Port input) {
    return Scala.iterator(Pipeline.open(plan, partition, List.of(input), counters -> {}));
  }
}
