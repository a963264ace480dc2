package io.glutengo.join;

import io.glutengo.plan.Fragment;
import io.glutengo.plan.Scala;
import io.glutengo.runtime.ByteSource;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.List;
import org.apache.spark.rdd.RDD;
import org.apache.spark.sql.vectorized.ColumnarBatch;
import scala.collection.Iterator;
import scala.runtime.AbstractFunction1;

/** Gathers which rows of a broadcast have a match in any partition, a bit for each. */
final class MatchedRows {
  private MatchedRows() {}

  /**
   * Gives a fragment one partition, and returns a port that has a byte for each row of the
   * broadcast: 1 if whether it has a match is as wanted.
   *
   * @param numbers the positions of the rows that each partition matches
   */
  static int port(Fragment fragment, RDD<ColumnarBatch> numbers, boolean wanted) {
    RDD<byte[]> gathered =
        numbers
            .mapPartitions(new ToBits(), false, Scala.<byte[]>classTag(byte[].class))
            .toJavaRDD()
            .repartition(1)
            .rdd();
    return fragment.port(
        gathered,
        (partition, task) -> {
          var matched = new BitSet();
          Scala.iterator(gathered.iterator(partition, task))
              .forEachRemaining(bits -> matched.or(BitSet.valueOf(bits)));
          return flags(matched, wanted);
        });
  }

  private static ByteSource flags(BitSet matched, boolean wanted) {
    return new ByteSource() {
      private int row;

      @Override
      public int read(ByteBuffer into) {
        int count = into.remaining();
        while (into.hasRemaining()) {
          into.put((byte) (matched.get(row++) == wanted ? 1 : 0));
        }
        return count;
      }
    };
  }

  private static final class ToBits
      extends AbstractFunction1<Iterator<ColumnarBatch>, Iterator<byte[]>> implements Serializable {
    private static final long serialVersionUID = 1L;

    @Override
    public Iterator<byte[]> apply(Iterator<ColumnarBatch> batches) {
      var matched = new BitSet();
      while (batches.hasNext()) {
        ColumnarBatch batch = batches.next();
        for (int row = 0; row < batch.numRows(); row++) {
          matched.set(Math.toIntExact(batch.column(0).getLong(row)));
        }
      }
      return Scala.iterator(List.of(matched.toByteArray()).iterator());
    }
  }
}
