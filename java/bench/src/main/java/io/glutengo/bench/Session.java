package io.glutengo.bench;

import java.sql.SQLException;
import java.util.List;

/** A started engine that knows a job's tables. */
interface Session extends AutoCloseable {
  /** One run, timed from the SQL text to the last row. {@code planFaults} are failed checks. */
  record Execution(double seconds, Answer answer, String plan, List<String> planFaults) {}

  Execution execute(Query query) throws Exception;

  @Override
  void close() throws SQLException;
}
