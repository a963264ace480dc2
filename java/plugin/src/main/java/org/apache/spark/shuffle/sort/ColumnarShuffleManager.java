package org.apache.spark.shuffle.sort;

import org.apache.spark.SparkConf;

/** Spark's own manager under the name in Gluten's launch line. gluten-go needs no other. */
public final class ColumnarShuffleManager extends SortShuffleManager {
  public ColumnarShuffleManager(SparkConf conf) {
    super(conf);
  }
}
