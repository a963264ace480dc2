package io.glutengo.testing;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutionException;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.spark.SparkException;
import org.apache.spark.SparkThrowable;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.execution.QueryExecution;
import org.apache.spark.sql.execution.SQLExecution;
import org.apache.spark.sql.types.StructType;
import scala.Option;

/** What running a query gave. */
public sealed interface Outcome {

  /** Rows of the plain values that {@link Values} makes. */
  record Rows(List<List<Object>> rows) implements Outcome {
    @Override
    public String toString() {
      return rows.size() + " rows";
    }
  }

  /** An exception, without the wrappers that say only that a job, stage or thread failed. */
  record Failure(Throwable error) implements Outcome {

    /** Returns Spark's name for the error, or an empty string if it has none. */
    @SuppressWarnings("deprecation") // Spark 3.5 has only getErrorClass.
    public String condition() {
      return error instanceof SparkThrowable known && known.getErrorClass() != null
          ? known.getErrorClass()
          : "";
    }

    public boolean isLike(Failure other) {
      return error.getClass() == other.error.getClass() && condition().equals(other.condition());
    }

    private boolean isWrapper() {
      if (error instanceof ExecutionException) {
        return error.getCause() != null;
      }
      return error.getClass() == SparkException.class
          && error.getCause() != null
          && (condition().isEmpty() || error.getMessage().startsWith("Multiple failures in stage"));
    }

    @Override
    public String toString() {
      return error.toString().lines().findFirst().orElseThrow();
    }
  }

  /** Runs a query as {@code collect} does, but keeps Catalyst's values, which lose nothing. */
  static Outcome of(QueryExecution query) {
    StructType schema = query.analyzed().schema();
    InternalRow[] rows;
    try {
      rows =
          SQLExecution.withNewExecutionId(
              query, Option.apply("collect"), () -> query.executedPlan().executeCollect());
    } catch (Exception | OutOfMemoryError e) {
      return ExceptionUtils.getThrowableList(e).stream()
          .map(Failure::new)
          .filter(failure -> !failure.isWrapper())
          .findFirst()
          .orElseThrow();
    }
    var values = new ArrayList<List<Object>>();
    for (InternalRow row : rows) {
      values.add(Values.fields(row, schema));
    }
    return new Rows(values);
  }
}
