package dev.rowferry.proto.job;

import org.jspecify.annotations.Nullable;

/**
 * A JSON or XML column to turn into rows and columns.
 *
 * @param column a column's name, or its 0-based index in digits
 */
public record Document(String column, @Nullable String path, @Nullable String keepAs) {}
