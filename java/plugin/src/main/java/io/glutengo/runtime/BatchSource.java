package io.glutengo.runtime;

import java.util.Iterator;
import java.util.List;
import org.apache.spark.sql.types.DataType;
import org.apache.spark.sql.vectorized.ColumnarBatch;

/** Feeds a {@code batches} read from vectors of any class. It does not close the batches. */
public record BatchSource(Iterator<ColumnarBatch> batches, List<DataType> types) implements Port {}
