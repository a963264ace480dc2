package io.glutengo.memory;

/** A share of Spark's memory. The engine calls these methods by name, from any thread. */
public interface Budget {

  /** Returns how many of the bytes are granted. It may block, and may make consumers spill. */
  long reserve(long bytes);

  /** Gives bytes back, and returns how many are still held. */
  long release(long bytes);
}
