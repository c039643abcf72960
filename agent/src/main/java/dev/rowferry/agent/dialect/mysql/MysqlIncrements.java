package dev.rowferry.agent.dialect.mysql;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.dialect.Increments;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.SqlTokens;
import dev.rowferry.agent.dialect.SqlTokens.Syntax;
import dev.rowferry.proto.job.Capture;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.ColumnVector;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.LogicalType.Kind;
import dev.rowferry.store.row.Temporals;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A reader's session keeps the server's zone, and the server compares a TIMESTAMP with a value as
 * times of day in that zone, where an hour repeats each autumn.
 */
final class MysqlIncrements implements Increments {
  static final Set<Syntax> SYNTAX =
      Set.of(
          Syntax.BACKSLASH_ESCAPES,
          Syntax.BACKTICKS,
          Syntax.HASH_COMMENTS,
          Syntax.SPACE_AFTER_DASHES);

  private final Flavor flavor;

  private final LocalDate firstDay;

  MysqlIncrements(Flavor flavor) {
    this(flavor, LocalDate.of(1, 1, 1));
  }

  private MysqlIncrements(Flavor flavor, LocalDate firstDay) {
    this.flavor = flavor;
    this.firstDay = firstDay;
  }

  // A TIMESTAMP argument refuses what is before 1970 in UTC.
  @Override
  public Increments forCall(Connection connection, String call) throws SQLException {
    List<String> procedures =
        Jdbc.strings(
            connection,
            "SELECT specific_name FROM information_schema.parameters WHERE data_type = 'timestamp'");
    return SqlTokens.of(call, SYNTAX).stream()
            .anyMatch(token -> procedures.stream().anyMatch(token.name()::equalsIgnoreCase))
        ? new MysqlIncrements(flavor, LocalDate.EPOCH.plusDays(1))
        : this;
  }

  @Override
  public Set<Syntax> syntax() {
    return SYNTAX;
  }

  @Override
  public OffsetDateTime now(Connection connection) throws SQLException {
    return Jdbc.query(
            connection,
            "SELECT NOW(6), TIMESTAMPDIFF(SECOND, UTC_TIMESTAMP(), NOW())",
            List.of(),
            row ->
                row.getObject(1, LocalDateTime.class)
                    .atOffset(ZoneOffset.ofTotalSeconds(row.getInt(2))))
        .get(0);
  }

  @Override
  public Column clockColumn() {
    return new Column("", LogicalType.temporal(Kind.TIMESTAMP, 6), true, "datetime(6)");
  }

  @Override
  public LocalDate firstDay(Column column) {
    return column.type().kind() == Kind.INSTANT
        ? Collections.max(List.of(firstDay, LocalDate.EPOCH))
        : firstDay;
  }

  // Where the clocks go back within the hour, the time of day an hour on, less an hour, is lower.
  @Override
  public Sql lowerBound(Sql.Value value) {
    LogicalType type = value.column().type();
    if (type.kind() != Kind.INSTANT) {
      return Increments.super.lowerBound(value);
    }
    LocalDateTime time = Temporals.toLocalDateTime(value.vector().getLong(value.row()));
    ColumnVector later = new ColumnVector(type);
    later.addLong(Temporals.timestamp(time.plusHours(1)));
    return Sql.builder()
        .add("LEAST(")
        .add(value)
        .add(", ")
        .add(new Sql.Value(value.column(), later, 0))
        .add(" - INTERVAL 1 HOUR)")
        .build();
  }

  // What comes is the time of day in the session's zone.
  @Override
  public Column fromCall(Column column) {
    int digits = column.type().scale();
    return column.type().kind() == Kind.INSTANT
        ? new Column(
            column.name(),
            LogicalType.temporal(Kind.TIMESTAMP, digits),
            true,
            "datetime(" + digits + ")")
        : column;
  }

  // An index holds a TIMESTAMP as an instant, and is searched for only one of the two.
  @Override
  public boolean findsByValue(Column column) {
    return column.type().kind() != Kind.INSTANT && Increments.super.findsByValue(column);
  }

  @Override
  public Optional<ChangedKeys> changedKeys(Capture capture, ChangedKeys.Source source) {
    return capture == Capture.BINLOG ? Optional.of(new Binlog(flavor, source)) : Optional.empty();
  }
}
