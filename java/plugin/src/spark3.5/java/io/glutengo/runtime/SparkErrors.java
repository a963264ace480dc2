package io.glutengo.runtime;

import java.io.FileNotFoundException;
import org.apache.spark.sql.errors.QueryExecutionErrors;

/** The error factories that differ between Spark lines. */
final class SparkErrors {
  private SparkErrors() {}

  static Throwable multipleRows() {
    return QueryExecutionErrors.multipleRowSubqueryError(null);
  }

  static Throwable unreadableFile(String path, Throwable cause) {
    return cause instanceof FileNotFoundException missing
        ? QueryExecutionErrors.readCurrentFileNotFoundError(missing)
        : QueryExecutionErrors.cannotReadFilesError(cause, path);
  }
}
