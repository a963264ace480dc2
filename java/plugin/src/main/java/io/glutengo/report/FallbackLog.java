package io.glutengo.report;

import io.glutengo.Settings;
import java.util.List;
import org.apache.spark.sql.execution.CommandResultExec;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.util.QueryExecutionListener;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what did not run natively in each query that succeeds. */
public final class FallbackLog implements QueryExecutionListener {
  private static final Logger LOG = LoggerFactory.getLogger(FallbackLog.class);

  @Override
  public void onSuccess(String action, QueryExecution query, long nanos) {
    // A command was logged when it ran, before its result was asked for.
    if (!LOG.isInfoEnabled()
        || !Settings.ENABLED.get(query.sparkSession().sessionState().conf())
        || query.executedPlan() instanceof CommandResultExec) {
      return;
    }
    List<String> violations = NativeCoverage.violations(query.executedPlan());
    if (!violations.isEmpty()) {
      LOG.info("This {} was not wholly native:\n  {}", action, String.join("\n  ", violations));
    }
  }

  /** A query that failed may have stages that were never offloaded. */
  @Override
  public void onFailure(String action, QueryExecution query, Exception failure) {}
}
