package io.glutengo.plan;

import com.google.protobuf.Any;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import com.google.protobuf.StringValue;
import com.google.protobuf.Struct;
import com.google.protobuf.Value;
import io.glutengo.substrait.ExpressionTranslator;
import io.glutengo.substrait.SubstraitTypes;
import io.substrait.proto.Expression;
import io.substrait.proto.ExtensionSingleRel;
import io.substrait.proto.ReadRel;
import io.substrait.proto.Rel;
import io.substrait.proto.RelCommon;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.expressions.Attribute;
import org.apache.spark.sql.types.DataType;

/** What all Substrait relations have in common: options, emitted columns and references. */
public final class Relations {
  private Relations() {}

  /** Returns a read of the named source from a port. */
  public static Rel read(String source, int port, List<Attribute> columns) {
    var read =
        ReadRel.newBuilder()
            .setNamedTable(ReadRel.NamedTable.newBuilder().addNames(source))
            .setBaseSchema(SubstraitTypes.schema(types(columns)));
    return withOption(Rel.newBuilder().setRead(read).build(), "port", port);
  }

  /** Returns the named relation, of those that Substrait lacks. */
  public static Rel extension(String name, Rel input) {
    var extension =
        ExtensionSingleRel.newBuilder().setInput(input).setDetail(Any.pack(StringValue.of(name)));
    return Rel.newBuilder().setExtensionSingle(extension).build();
  }

  public static List<DataType> types(List<Attribute> columns) {
    return columns.stream().map(Attribute::dataType).toList();
  }

  public static Expression.FieldReference field(int column) {
    return column(column).getSelection();
  }

  public static Expression column(int column) {
    return ExpressionTranslator.column(column);
  }

  /** Returns the relation with only the given columns of its present output. */
  public static Rel emit(Rel rel, List<Integer> columns) {
    return withCommon(
        rel,
        common -> {
          List<Integer> mapping =
              common.hasEmit()
                  ? columns.stream().map(common.getEmit()::getOutputMapping).toList()
                  : columns;
          common.setEmit(RelCommon.Emit.newBuilder().addAllOutputMapping(mapping));
        });
  }

  public static Rel withOption(Rel rel, String name, double value) {
    return withOption(rel, name, Value.newBuilder().setNumberValue(value).build());
  }

  public static Rel withOption(Rel rel, String name, boolean value) {
    return withOption(rel, name, Value.newBuilder().setBoolValue(value).build());
  }

  public static Rel withOption(Rel rel, String name, String value) {
    return withOption(rel, name, Value.newBuilder().setStringValue(value).build());
  }

  public static Rel withOption(Rel rel, String name, Value value) {
    return withCommon(
        rel,
        common -> {
          Struct options = options(common.build()).toBuilder().putFields(name, value).build();
          common.getAdvancedExtensionBuilder().setEnhancement(Any.pack(options));
        });
  }

  static boolean hasOption(Rel rel, String name) {
    return options(common((Message) rel.getField(kind(rel)))).containsFields(name);
  }

  private static Struct options(RelCommon common) {
    try {
      return Struct.parseFrom(common.getAdvancedExtension().getEnhancement().getValue());
    } catch (InvalidProtocolBufferException e) {
      throw new IllegalStateException("A relation's options are not a Struct", e);
    }
  }

  private static Rel withCommon(Rel rel, Consumer<RelCommon.Builder> change) {
    Message relation = (Message) rel.getField(kind(rel));
    RelCommon.Builder common = common(relation).toBuilder();
    change.accept(common);
    Message changed = relation.toBuilder().setField(commonField(relation), common.build()).build();
    return Rel.newBuilder().setField(kind(rel), changed).build();
  }

  private static FieldDescriptor kind(Rel rel) {
    return Rel.getDescriptor().findFieldByNumber(rel.getRelTypeCase().getNumber());
  }

  private static RelCommon common(Message relation) {
    return (RelCommon) relation.getField(commonField(relation));
  }

  private static FieldDescriptor commonField(Message relation) {
    return relation.getDescriptorForType().findFieldByName("common");
  }
}
