package io.glutengo.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import py4j.GatewayServer;

/** A Python process that builds the jobs of etl/jobs.py in this JVM's session. */
final class PySpark implements AutoCloseable {
  /** Ends the name of a query that Python builds. Its SQL is then only its identity. */
  static final String SUFFIX = ".pyspark";

  /** Holds the session for Python to take, and then each DataFrame that it gives back. */
  private final AtomicReference<Object> handOver = new AtomicReference<>();

  private final GatewayServer gateway;
  private final Process python;
  private final Writer requests;
  private final BufferedReader replies;

  PySpark(SparkSession spark) throws IOException {
    handOver.set(spark);
    String secret = UUID.randomUUID().toString();
    gateway =
        new GatewayServer.GatewayServerBuilder(handOver).javaPort(0).authToken(secret).build();
    gateway.start();
    var builder = new ProcessBuilder("python3", "-c", Etl.resource("jobs.py"));
    builder
        .environment()
        .putAll(
            Map.of(
                "PYTHONPATH",
                Installation.current().pySpark().toString(),
                "PYSPARK_GATEWAY_PORT",
                Integer.toString(gateway.getListeningPort()),
                "PYSPARK_GATEWAY_SECRET",
                secret,
                "PYSPARK_PIN_THREAD",
                "false"));
    python = builder.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    requests = python.outputWriter(UTF_8);
    replies = python.inputReader(UTF_8);
    awaitReply();
  }

  @SuppressWarnings("unchecked")
  Dataset<Row> build(Query query) throws IOException {
    requests.append(query.name().replace(SUFFIX, "\n")).flush();
    awaitReply();
    return (Dataset<Row>) handOver.get();
  }

  private void awaitReply() throws IOException {
    if (replies.readLine() == null) {
      throw new IOException("Python ended early; its error is in the engine's log");
    }
  }

  @Override
  public void close() {
    python.destroy();
    gateway.shutdown();
  }
}
