package io.glutengo.bench;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;

/** DuckDB in this process, reading the Parquet files through views. */
final class DuckDbSession implements Session {
  private final Connection connection;

  DuckDbSession(Job job) throws SQLException {
    Properties settings = new Properties();
    settings.putAll(job.settings());
    connection = DriverManager.getConnection("jdbc:duckdb:", settings);
    try (Statement statement = connection.createStatement()) {
      for (Map.Entry<String, Path> table : job.tables().entrySet()) {
        String files = statement.enquoteLiteral(table.getValue() + "/**/*.parquet");
        statement.execute("CREATE VIEW " + table.getKey() + " AS FROM read_parquet(" + files + ")");
      }
    }
  }

  @Override
  public Execution execute(Query query) throws SQLException {
    if (!query.cachedTables().isEmpty()) {
      throw new SQLException("DuckDB has no CACHE TABLE");
    }
    String sql = query.sql();
    long start = System.nanoTime();
    Answer answer = answer(sql);
    double seconds = (System.nanoTime() - start) / 1e9;
    return new Execution(seconds, answer, answer("EXPLAIN " + sql).rows().get(0).get(1), List.of());
  }

  private Answer answer(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      ResultSetMetaData schema = results.getMetaData();
      List<Answer.Column> columns = new ArrayList<>();
      for (int i = 1; i <= schema.getColumnCount(); i++) {
        int type = schema.getColumnType(i);
        boolean floating = type == Types.DOUBLE || type == Types.FLOAT;
        columns.add(new Answer.Column(floating, schema.getScale(i)));
      }
      List<List<String>> rows = new ArrayList<>();
      while (results.next()) {
        List<String> row = new ArrayList<>();
        for (int i = 1; i <= columns.size(); i++) {
          row.add(Answer.cell(results.getObject(i)));
        }
        rows.add(row);
      }
      return new Answer(columns, List.of(), rows);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
