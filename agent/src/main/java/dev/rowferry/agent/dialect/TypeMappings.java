package dev.rowferry.agent.dialect;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.TableSchema;
import dev.rowferry.store.row.Values;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Set;
import java.util.UUID;

/** Between an engine's types and the logical ones. */
public interface TypeMappings {
  /** The logical type that holds every value of a native one. */
  LogicalType logical(String nativeType);

  /** The native type of a column of a query's result. */
  String nativeType(ResultSetMetaData result, int column) throws SQLException;

  /**
   * The native type to create each column with, so that it holds the column's values and tells
   * their keys apart. Within one engine that is the column's own, once checked to be no more than
   * the name of a type that the target has: it may come from a stranger's log.
   */
  List<String> declare(TableSchema table, Set<String> userTypes);

  /** A target's column as it takes values of this type, which matters only if it has none. */
  default Column receiving(Column column, LogicalType incoming) {
    return column;
  }

  /** What a column of a target cannot hold, beyond what its logical type says. */
  Limits limits(Column column);

  /** Adds a value of the current row to a vector, or throws {@link BadValue}. */
  default void read(ResultSet row, int column, ColumnVector into) throws SQLException {
    Object value =
        switch (into.type().kind()) {
          case BOOLEAN -> row.getBoolean(column);
          case INTEGER -> row.getLong(column);
          case DECIMAL -> row.getBigDecimal(column);
          case FLOAT32 -> row.getFloat(column);
          case FLOAT64 -> row.getDouble(column);
          case TEXT, CHAR, JSON, UUID, DURATION -> row.getString(column);
          case BINARY, FIXED_BINARY -> row.getBytes(column);
          case DATE -> row.getObject(column, LocalDate.class);
          case TIMESTAMP -> row.getObject(column, LocalDateTime.class);
          case INSTANT, OFFSET_TIMESTAMP -> row.getObject(column, OffsetDateTime.class);
          case TIME -> row.getObject(column, LocalTime.class);
        };
    Values.add(into, row.wasNull() ? null : value);
  }

  default void bind(
      PreparedStatement statement, int parameter, Column column, ColumnVector vector, int row)
      throws SQLException {
    statement.setObject(parameter, Values.get(vector, row));
  }

  /** What stands in a statement for a value of this column. */
  default String marker(Column column) {
    return "?";
  }
}
