package io.glutengo.runtime;

import java.io.Serializable;
import org.apache.spark.sql.internal.SQLConf;

/** The session's settings that a pipeline runs under. */
record EngineSettings(int batchRows) implements Serializable {

  static EngineSettings of(SQLConf conf) {
    return new EngineSettings(
        Integer.parseInt(conf.getConfString("spark.gluten.sql.columnar.maxBatchSize", "4096")));
  }
}
