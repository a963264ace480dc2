package io.glutengo.shuffle;

import org.apache.spark.shuffle.FetchFailedException;
import org.apache.spark.storage.BlockId;
import org.apache.spark.storage.BlockManagerId;
import org.apache.spark.storage.ShuffleBlockBatchId;
import org.apache.spark.storage.ShuffleBlockId;

/** The reduce partitions from {@code start} up to {@code end} in one map task's output. */
record MapSegment(
    BlockManagerId address, int shuffleId, long mapId, int mapIndex, int start, int end) {

  static MapSegment of(BlockManagerId address, ShuffleBlockId id, int mapIndex) {
    return new MapSegment(
        address, id.shuffleId(), id.mapId(), mapIndex, id.reduceId(), id.reduceId() + 1);
  }

  /** Extends the segment over a later one of the same map. Only empty partitions lie between. */
  MapSegment through(MapSegment later) {
    return new MapSegment(address, shuffleId, mapId, mapIndex, start, later.end);
  }

  BlockId blockId() {
    return new ShuffleBlockBatchId(shuffleId, mapId, start, end);
  }

  /** Returns the exception that makes Spark run the map task again. */
  FetchFailedException failure(Throwable cause) {
    String message = "Cannot read %s from %s: %s".formatted(blockId(), address, cause.getMessage());
    return new FetchFailedException(address, shuffleId, mapId, mapIndex, start, message, cause);
  }
}
