package io.glutengo.runtime;

import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.types.DataType;

/** Feeds a {@code batches} read from rows, each copied before the next is pulled. */
public record RowSource(Iterator<InternalRow> rows, List<DataType> types) implements Port {}
