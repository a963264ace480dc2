package io.glutengo.runtime;

import io.glutengo.Settings;
import java.io.Serializable;
import java.nio.file.Path;
import org.apache.spark.sql.internal.SQLConf;

/**
 * The session's settings that a pipeline runs under.
 *
 * @param vectorLevel the highest {@code kernel.Level} to use
 * @param dumpStage the stage to dump, or -1 for all; {@code dumpPartition} likewise
 */
record EngineSettings(
    int batchRows,
    long spillThreshold,
    int vectorLevel,
    String saveDirectory,
    int dumpStage,
    int dumpPartition)
    implements Serializable {

  static EngineSettings of(SQLConf conf) {
    return new EngineSettings(
        Settings.MAX_BATCH_SIZE.get(conf),
        Settings.SPILL_THRESHOLD.get(conf),
        Settings.VECTOR_LEVELS.indexOf(Settings.VECTOR_INSTRUCTIONS.get(conf)),
        Settings.SAVE_DIRECTORY.get(conf),
        Settings.DUMP_STAGE.get(conf),
        Settings.DUMP_PARTITION.get(conf));
  }

  /** Returns where the task's next pipeline is to be dumped, or the empty string. */
  String dumpDirectory(NativeTask task) {
    boolean chosen =
        !saveDirectory.isEmpty()
            && (dumpStage < 0 || dumpStage == task.context.stageId())
            && (dumpPartition < 0 || dumpPartition == task.context.partitionId());
    return chosen ? Path.of(saveDirectory, task.nextDumpName()).toString() : "";
  }
}
