/** The columnar shuffle: the engine's blocks, in the files of Spark's stock shuffle manager. */
package io.glutengo.shuffle;
