package dev.rowferry.agent.dialect.generic;

import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.Calendar;
import java.util.GregorianCalendar;
import org.jspecify.annotations.Nullable;

/**
 * Dates and times without a zone, as java.time's classes. A driver that refuses those gets
 * java.sql's with a calendar in UTC that is Gregorian throughout, in which every time exists.
 */
final class JdbcTimes {
  private volatile boolean refusesJavaTime;

  static boolean handles(LogicalType type) {
    return type.kind() == Kind.DATE || type.kind() == Kind.TIME || type.kind() == Kind.TIMESTAMP;
  }

  @Nullable Object read(ResultSet row, int column, Kind kind) throws SQLException {
    if (!refusesJavaTime) {
      Class<?> wanted =
          kind == Kind.DATE
              ? LocalDate.class
              : kind == Kind.TIME ? LocalTime.class : LocalDateTime.class;
      try {
        return row.getObject(column, wanted);
      } catch (SQLException | AbstractMethodError e) {
        // If the fault is another, the second way meets it too.
        refusesJavaTime = true;
      }
    }
    Timestamp stamp = row.getTimestamp(column, calendar());
    if (stamp == null) {
      return null;
    }
    LocalDateTime time = LocalDateTime.ofInstant(stamp.toInstant(), ZoneOffset.UTC);
    return kind == Kind.DATE ? time.toLocalDate() : kind == Kind.TIME ? time.toLocalTime() : time;
  }

  void bind(PreparedStatement statement, int parameter, Object value) throws SQLException {
    if (!refusesJavaTime) {
      try {
        statement.setObject(parameter, value);
        return;
      } catch (SQLException e) {
        refusesJavaTime = true;
      }
    }
    LocalDateTime time =
        value instanceof LocalDate date
            ? date.atStartOfDay()
            : value instanceof LocalTime clock
                ? clock.atDate(LocalDate.EPOCH)
                : (LocalDateTime) value;
    // Such a driver may drop the calendar on the way, as Derby does in a batch.
    if (!Timestamp.valueOf(time).toLocalDateTime().equals(time)) {
      throw new BadValue(
          "is skipped by this machine's zone or calendar, and the driver would move it");
    }
    statement.setTimestamp(parameter, Timestamp.from(time.toInstant(ZoneOffset.UTC)), calendar());
  }

  private static Calendar calendar() {
    return GregorianCalendar.from(LocalDate.EPOCH.atStartOfDay(ZoneOffset.UTC));
  }
}
