package io.glutengo.shuffle;

import io.glutengo.plan.Scala;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.apache.spark.RangePartitioner;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.BoundReference;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.catalyst.expressions.InterpretedOrdering;
import org.apache.spark.sql.catalyst.expressions.InterpretedUnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.SortOrder;
import org.apache.spark.sql.catalyst.expressions.UnsafeProjection;
import org.apache.spark.sql.catalyst.expressions.UnsafeRow;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.Tuple2;
import scala.collection.mutable.ArrayBuffer;

/**
 * Chooses range bounds from samples of the sizes that Spark's RangePartitioner takes. Only the keys
 * leave the engine, as batches, and only the sampled ones become rows.
 */
final class RangeBounds {
  private static final double LARGEST_SAMPLE = 1e6;
  private static final int OVERSAMPLING = 3;

  private RangeBounds() {}

  /** Returns fewer than {@code partitions} bounds, in order, given a column per sort key. */
  static List<InternalRow> choose(
      RDD<ColumnarBatch> keys, List<SortOrder> order, int partitions, int samplesPerPartition) {
    var columns = new ArrayList<Expression>();
    var boundOrder = new ArrayList<SortOrder>();
    for (SortOrder key : order) {
      var column = new BoundReference(columns.size(), key.dataType(), true);
      columns.add(column);
      boundOrder.add(new SortOrder(column, key.direction(), key.nullOrdering(), Scala.seqOf()));
    }
    double wanted = Math.min((double) samplesPerPartition * partitions, LARGEST_SAMPLE);
    var candidates = new ArrayBuffer<Tuple2<InternalRow, Object>>();
    for (Tuple2<Long, InternalRow[]> sample : sampleInProportion(keys, columns, wanted)) {
      float weight = (float) sample._1() / sample._2().length;
      for (InternalRow row : sample._2()) {
        candidates.$plus$eq(new Tuple2<>(row, weight));
      }
    }
    Object bounds =
        RangePartitioner.determineBounds(
            candidates,
            Math.min(partitions, candidates.size()),
            new InterpretedOrdering(Scala.seq(boundOrder)),
            Scala.classTag(InternalRow.class));
    return List.of((InternalRow[]) bounds);
  }

  /** Returns each partition's row count and sample. One far above its share is sampled again. */
  private static List<Tuple2<Long, InternalRow[]>> sampleInProportion(
      RDD<ColumnarBatch> keys, List<Expression> columns, double wanted) {
    int[] all = IntStream.range(0, keys.getNumPartitions()).toArray();
    int share = (int) Math.ceil(OVERSAMPLING * wanted / all.length);
    var sizes = new int[all.length];
    Arrays.fill(sizes, share);
    List<Tuple2<Long, InternalRow[]>> samples = sample(keys, columns, sizes, all);

    double fraction = Math.min(wanted / samples.stream().mapToLong(Tuple2::_1).sum(), 1);
    Arrays.setAll(sizes, i -> (int) Math.ceil(fraction * samples.get(i)._1()));
    int[] large = Arrays.stream(all).filter(i -> sizes[i] > share).toArray();
    Iterator<Tuple2<Long, InternalRow[]>> again = sample(keys, columns, sizes, large).iterator();
    for (int partition : large) {
      samples.set(partition, again.next());
    }
    return samples;
  }

  private static List<Tuple2<Long, InternalRow[]>> sample(
      RDD<ColumnarBatch> keys, List<Expression> columns, int[] sizes, int[] partitions) {
    var samples = new ArrayList<Tuple2<Long, InternalRow[]>>();
    if (partitions.length > 0) {
      var job =
          keys.toJavaRDD()
              .mapPartitionsWithIndex(
                  (index, batches) ->
                      List.of(reservoir(batches, columns, sizes[index], index)).iterator(),
                  false);
      Arrays.stream(job.collectPartitions(partitions)).forEach(samples::addAll);
    }
    return samples;
  }

  /** Li's Algorithm L, which draws how many rows to skip and so never touches them. */
  private static Tuple2<Long, InternalRow[]> reservoir(
      Iterator<ColumnarBatch> batches, List<Expression> columns, int size, long seed) {
    UnsafeProjection toRow = InterpretedUnsafeProjection.createProjection(Scala.seq(columns));
    var random = new SplittableRandom(seed);
    var rows = new ArrayList<UnsafeRow>();
    double threshold = 1;
    long seen = 0;
    long next = 0;
    while (batches.hasNext()) {
      ColumnarBatch batch = batches.next();
      while (next < seen + batch.numRows()) {
        UnsafeRow row = toRow.apply(batch.getRow((int) (next++ - seen))).copy();
        if (rows.size() < size) {
          rows.add(row);
        } else {
          rows.set(random.nextInt(size), row);
        }
        if (rows.size() == size) {
          threshold *= Math.pow(1 - random.nextDouble(), 1.0 / size);
          next += (long) (Math.log(1 - random.nextDouble()) / Math.log1p(-threshold));
        }
      }
      seen += batch.numRows();
    }
    // Spark registers no array of UnsafeRow with Kryo.
    return new Tuple2<>(seen, rows.toArray(InternalRow[]::new));
  }
}
