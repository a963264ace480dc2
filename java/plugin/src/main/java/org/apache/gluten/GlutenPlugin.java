package org.apache.gluten;

import io.glutengo.GlutenGoPlugin;

/** The plugin under Apache Gluten's name, so that its launch line works unchanged. */
public final class GlutenPlugin extends GlutenGoPlugin {}
