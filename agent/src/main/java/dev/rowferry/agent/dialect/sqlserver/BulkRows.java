package dev.rowferry.agent.dialect.sqlserver;

import com.microsoft.sqlserver.jdbc.ISQLServerBulkData;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import java.sql.Types;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A batch as bulk copy takes it: each value of exactly the class that its declared type casts to.
 */
@SuppressWarnings("serial") // The driver's interface is Serializable, but nothing serializes it.
final class BulkRows implements ISQLServerBulkData {
  private static final int TEMPORAL_LENGTH = 40;
  private static final int UUID_LENGTH = 36;

  private final List<Column> columns;
  private final RowBatch rows;
  private final int[] jdbcTypes;
  private int row = -1;

  BulkRows(List<Column> columns, RowBatch rows) {
    this.columns = columns;
    this.rows = rows;
    jdbcTypes = columns.stream().mapToInt(BulkRows::jdbcType).toArray();
  }

  static boolean isTemporal(Column column) {
    return jdbcType(column) == Types.VARCHAR;
  }

  private static int jdbcType(Column column) {
    int size = column.type().size();
    return switch (column.type().kind()) {
      case BOOLEAN -> Types.BIT;
      case INTEGER ->
          size < Short.SIZE
              ? Types.TINYINT
              : size == Short.SIZE
                  ? Types.SMALLINT
                  : size <= Integer.SIZE ? Types.INTEGER : Types.BIGINT;
      case DECIMAL -> Types.DECIMAL;
      case FLOAT32 -> Types.REAL;
      case FLOAT64 -> Types.DOUBLE;
      // The other types of text pass through a code page.
      case TEXT, CHAR, JSON -> Types.NVARCHAR;
      case UUID -> microsoft.sql.Types.GUID;
      case BINARY, FIXED_BINARY -> Types.VARBINARY;
      case DATE, TIMESTAMP, INSTANT, OFFSET_TIMESTAMP, TIME, DURATION -> Types.VARCHAR;
    };
  }

  @Override
  public Set<Integer> getColumnOrdinals() {
    return IntStream.rangeClosed(1, columns.size())
        .boxed()
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  @Override
  public String getColumnName(int column) {
    return columns.get(column - 1).name();
  }

  @Override
  public int getColumnType(int column) {
    return jdbcTypes[column - 1];
  }

  @Override
  public int getPrecision(int column) {
    int size = columns.get(column - 1).type().size();
    return switch (getColumnType(column)) {
      case Types.VARCHAR -> TEMPORAL_LENGTH;
      case microsoft.sql.Types.GUID -> UUID_LENGTH;
      case Types.NVARCHAR, Types.VARBINARY -> size == 0 ? Integer.MAX_VALUE : size;
      case Types.DECIMAL -> size;
      default -> 0;
    };
  }

  @Override
  public int getScale(int column) {
    return getColumnType(column) == Types.DECIMAL ? columns.get(column - 1).type().scale() : 0;
  }

  @Override
  public boolean next() {
    return ++row < rows.size();
  }

  @Override
  public @Nullable Object[] getRowData() {
    @Nullable Object[] values = new Object[jdbcTypes.length];
    for (int i = 0; i < values.length; i++) {
      Object value = SqlServerTypes.value(rows.column(i), row);
      if (value instanceof Long number && jdbcTypes[i] != Types.BIGINT) {
        value = Math.toIntExact(number);
      }
      values[i] = value;
    }
    return values;
  }
}
