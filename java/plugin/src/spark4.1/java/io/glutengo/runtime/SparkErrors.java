package io.glutengo.runtime;

import org.apache.spark.sql.errors.QueryExecutionErrors;
import org.apache.spark.sql.execution.datasources.v2.FileDataSourceV2$;

/** The error factories that differ between Spark lines. */
final class SparkErrors {
  private SparkErrors() {}

  static Throwable multipleRows() {
    return QueryExecutionErrors.scalarSubqueryReturnsMultipleRows();
  }

  static Throwable unreadableFile(String path, Throwable cause) {
    try {
      return FileDataSourceV2$.MODULE$.attachFilePath(() -> path, cause);
    } catch (scala.MatchError fatal) {
      return cause;
    } catch (Exception error) {
      return error;
    }
  }
}
