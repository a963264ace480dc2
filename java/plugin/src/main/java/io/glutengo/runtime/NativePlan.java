package io.glutengo.runtime;

import java.io.Serializable;
import java.util.List;
import org.apache.spark.sql.catalyst.expressions.Expression;
import org.apache.spark.sql.internal.SQLConf;
import org.apache.spark.sql.types.DataType;

/** All that the tasks of a stage need to run one fragment of it, but their ports. */
public final class NativePlan implements Serializable {
  private static final long serialVersionUID = 1L;

  private final byte[] substrait;
  private final List<Expression> expressions;
  private final List<DataType> outputTypes;
  private final EngineSettings settings;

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
}
