package io.glutengo.cache;

import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.columnar.CachedBatch;
import org.apache.spark.sql.columnar.CachedBatchSerializer;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import org.apache.spark.storage.StorageLevel;
import scala.Function2;
import scala.collection.Iterator;
import scala.collection.Seq;

/** Sends the methods that Spark calls under Scala 2.13 to those that it calls under 2.12. */
@SuppressWarnings("MissingOverride")
abstract class PortableSerializer implements CachedBatchSerializer {
  private static final long serialVersionUID = 1L;

  public abstract boolean supportsColumnarInput(Seq<Attribute> schema);

  public final boolean supportsColumnarInput(scala.collection.immutable.Seq<Attribute> schema) {
    return supportsColumnarInput(general(schema));
  }

  public abstract RDD<CachedBatch> convertInternalRowToCachedBatch(
      RDD<InternalRow> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf);

  public final RDD<CachedBatch> convertInternalRowToCachedBatch(
      RDD<InternalRow> input,
      scala.collection.immutable.Seq<Attribute> schema,
      StorageLevel level,
      SQLConf conf) {
    return convertInternalRowToCachedBatch(input, general(schema), level, conf);
  }

  public abstract RDD<CachedBatch> convertColumnarBatchToCachedBatch(
      RDD<ColumnarBatch> input, Seq<Attribute> schema, StorageLevel level, SQLConf conf);

  public final RDD<CachedBatch> convertColumnarBatchToCachedBatch(
      RDD<ColumnarBatch> input,
      scala.collection.immutable.Seq<Attribute> schema,
      StorageLevel level,
      SQLConf conf) {
    return convertColumnarBatchToCachedBatch(input, general(schema), level, conf);
  }

  public abstract Function2<Object, Iterator<CachedBatch>, Iterator<CachedBatch>> buildFilter(
      Seq<Expression> predicates, Seq<Attribute> schema);

  public final Function2<Object, Iterator<CachedBatch>, Iterator<CachedBatch>> buildFilter(
      scala.collection.immutable.Seq<Expression> predicates,
      scala.collection.immutable.Seq<Attribute> schema) {
    return buildFilter(general(predicates), general(schema));
  }

  public abstract RDD<ColumnarBatch> convertCachedBatchToColumnarBatch(
      RDD<CachedBatch> input, Seq<Attribute> schema, Seq<Attribute> selected, SQLConf conf);

  public final RDD<ColumnarBatch> convertCachedBatchToColumnarBatch(
      RDD<CachedBatch> input,
      scala.collection.immutable.Seq<Attribute> schema,
      scala.collection.immutable.Seq<Attribute> selected,
      SQLConf conf) {
    return convertCachedBatchToColumnarBatch(input, general(schema), general(selected), conf);
  }

  public abstract RDD<InternalRow> convertCachedBatchToInternalRow(
      RDD<CachedBatch> input, Seq<Attribute> schema, Seq<Attribute> selected, SQLConf conf);

  public final RDD<InternalRow> convertCachedBatchToInternalRow(
      RDD<CachedBatch> input,
      scala.collection.immutable.Seq<Attribute> schema,
      scala.collection.immutable.Seq<Attribute> selected,
      SQLConf conf) {
    return convertCachedBatchToInternalRow(input, general(schema), general(selected), conf);
  }

  private static <T> Seq<T> general(Seq<T> values) {
    return values;
  }
}
