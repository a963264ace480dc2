package io.glutengo.runtime;

import com.google.protobuf.Any;
import io.glutengo.plan.Scala;
import io.glutengo.substrait.Capabilities;
import io.substrait.proto.AdvancedExtension;
import io.substrait.proto.Plan;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.nio.ByteBuffer;
import java.util.List;
import org.apache.commons.lang3.ArrayUtils;
import org.apache.spark.SparkEnv;
import org.apache.spark.network.util.JavaUtils;
import org.apache.spark.serializer.SerializerInstance;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/** All that the tasks of a stage need to run one fragment of it, but their ports. */
public final class NativePlan implements Serializable {
  private static final long serialVersionUID = 1L;

  private static final byte[] PROPERTIES =
      Plan.newBuilder()
          .setAdvancedExtensions(
              AdvancedExtension.newBuilder().setEnhancement(Any.pack(Capabilities.properties())))
          .build()
          .toByteArray();

  private final byte[] substrait;
  private final List<DataType> outputTypes;
  private final EngineSettings settings;

  // Most tasks never evaluate an expression, so these travel as bytes and are read on demand.
  private final transient List<Expression> expressions;
  private byte[] serializedExpressions;

  /**
   * Makes a plan on the driver.
   *
   * @param substrait a serialized {@code Plan}
   * @param expressions what the {@code catalyst} options number, each bound to its arguments
   * @param outputTypes the types of the root's columns; empty under an exchange
   * @param conf the session's settings
   */
  public NativePlan(
      byte[] substrait, List<Expression> expressions, List<DataType> outputTypes, SQLConf conf) {
    this.substrait = substrait;
    this.expressions = List.copyOf(expressions);
    this.outputTypes = List.copyOf(outputTypes);
    this.settings = EngineSettings.of(conf);
  }

  public List<DataType> outputTypes() {
    return outputTypes;
  }

  /** Returns the plan as this executor runs it. Protobuf merges messages that follow each other. */
  byte[] substrait() {
    return ArrayUtils.addAll(substrait, PROPERTIES);
  }

  EngineSettings settings() {
    return settings;
  }

  /** Returns a copy for one pipeline, since an expression may have state. */
  List<Expression> expressions(ClassLoader loader) {
    return serializer()
        .deserialize(
            ByteBuffer.wrap(serializedExpressions()),
            loader,
            Scala.<List<Expression>>classTag(List.class));
  }

  private synchronized byte[] serializedExpressions() {
    if (serializedExpressions == null) {
      serializedExpressions =
          JavaUtils.bufferToArray(
              serializer().serialize(expressions, Scala.<List<Expression>>classTag(List.class)));
    }
    return serializedExpressions;
  }

  private static SerializerInstance serializer() {
    return SparkEnv.get().closureSerializer().newInstance();
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    serializedExpressions();
    out.defaultWriteObject();
  }
}
