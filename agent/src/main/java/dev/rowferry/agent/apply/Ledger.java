package dev.rowferry.agent.apply;

import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.LogicalType;
import dev.rowferry.store.row.TableName;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The two tables in which a target keeps its writers' positions and claims. */
final class Ledger {
  private static final int VERSION = 1;
  private static final String NONE = "-";
  private static final LogicalType ID = LogicalType.text(64);
  private static final LogicalType WORDS = LogicalType.text(2000);

  private static final TableName POSITIONS = TableName.of("rowferry_position");
  private static final List<Column> POSITION_COLUMNS =
      List.of(
          new Column("writer_id", ID).notNull(),
          new Column("format_version", LogicalType.INT32),
          new Column("writer", WORDS),
          new Column("feed_id", ID),
          new Column("log_sequence", LogicalType.INT64),
          new Column("manifest_hash", ID),
          new Column("epoch", LogicalType.INT64),
          new Column("applied_at", ID),
          new Column("notes", LogicalType.TEXT));

  private static final TableName CLAIMS = TableName.of("rowferry_claim");
  private static final List<Column> CLAIM_COLUMNS =
      List.of(
          new Column("claim_id", ID).notNull(),
          new Column("format_version", LogicalType.INT32),
          new Column("table_id", ID),
          new Column("table_name", WORDS),
          new Column("scope", WORDS),
          new Column("writer_id", ID),
          new Column("writer", WORDS),
          new Column("mirror", LogicalType.INT32),
          new Column("definition", ID),
          new Column("filled", LogicalType.INT32),
          new Column("unfinished", LogicalType.INT32),
          new Column("source_columns", LogicalType.TEXT));

  private final Session session;
  private final Statements sql;
  private final WriterId writer;
  private Set<TableName> existing;

  Ledger(Session session, WriterId writer) throws SQLException {
    this.session = session;
    this.writer = writer;
    sql = session.sql();
    existing = existing();
  }

  private Set<TableName> existing() throws SQLException {
    return session.catalog().describe(List.of(POSITIONS, CLAIMS)).keySet();
  }

  /** Makes the tables and this writer's row if they are missing. Each statement commits. */
  void create() throws SQLException {
    createTable(POSITIONS, POSITION_COLUMNS);
    createTable(CLAIMS, CLAIM_COLUMNS);
    if (positions().isEmpty()) {
      try {
        insert(
            POSITIONS,
            POSITION_COLUMNS,
            writer.id(),
            VERSION,
            description(),
            NONE,
            0L,
            NONE,
            0L,
            NONE,
            NONE);
      } catch (SQLException e) {
        if (session.database().classify(e) != SqlFault.UNIQUE) {
          throw e;
        }
      }
    }
  }

  private void createTable(TableName table, List<Column> columns) throws SQLException {
    if (existing.contains(table)) {
      return;
    }
    List<String> key = List.of(columns.get(0).name());
    try {
      session.execute(sql.createTable(table, session.declare(columns, key), key, List.of()));
    } catch (SQLException e) {
      // Another job may have been making it too.
      if (!existing().contains(table)) {
        throw e;
      }
    }
    existing = existing();
  }

  Optional<Position> position() throws SQLException {
    return positions().stream().flatMap(Optional::stream).findFirst();
  }

  private List<Optional<Position>> positions() throws SQLException {
    if (!existing.contains(POSITIONS)) {
      return List.of();
    }
    return Jdbc.query(
        session.connection(),
        select(POSITIONS, POSITION_COLUMNS) + where("writer_id"),
        List.of(writer.id()),
        row -> {
          checkVersion(row, POSITIONS);
          return row.getLong(5) == 0
              ? Optional.empty()
              : Optional.of(
                  new Position(
                      UUID.fromString(row.getString(4)),
                      row.getLong(5),
                      row.getString(6),
                      row.getLong(7)));
        });
  }

  /** Within a transaction, makes any other run of this writer wait until that ends. */
  void lock(@Nullable Position expected) throws SQLException {
    update(List.of("writer"), description());
    check(expected);
  }

  void check(@Nullable Position expected) throws SQLException {
    if (!position().equals(Optional.ofNullable(expected))) {
      throw new Overtaken(session.name());
    }
  }

  /** Each is a line of its name, a space and its text. */
  Map<String, String> notes() throws SQLException {
    if (!existing.contains(POSITIONS)) {
      return Map.of();
    }
    return Jdbc.query(
            session.connection(),
            select(POSITIONS, POSITION_COLUMNS) + where("writer_id"),
            List.of(writer.id()),
            row -> Objects.toString(row.getString("notes"), NONE))
        .stream()
        .flatMap(String::lines)
        .map(line -> line.split(" ", 2))
        .filter(parts -> parts.length == 2)
        .collect(Collectors.toMap(parts -> parts[0], parts -> parts[1]));
  }

  void moveTo(Position position, Map<String, String> notes, Instant now) throws SQLException {
    update(
        List.of("feed_id", "log_sequence", "manifest_hash", "epoch", "applied_at", "notes"),
        position.feedId().toString(),
        position.sequence(),
        position.manifestHash(),
        position.epoch(),
        now.toString(),
        notes.isEmpty()
            ? NONE
            : notes.entrySet().stream()
                .map(note -> note.getKey() + " " + note.getValue())
                .collect(joining("\n")));
  }

  List<Claim> claims() throws SQLException {
    if (!existing.contains(CLAIMS)) {
      return List.of();
    }
    return Jdbc.query(
        session.connection(),
        select(CLAIMS, CLAIM_COLUMNS),
        List.of(),
        row -> {
          checkVersion(row, CLAIMS);
          return new Claim(
              row.getString(3),
              row.getString(4),
              Claim.parseScope(Objects.toString(row.getString(5), "")),
              new WriterId(row.getString(6), row.getString(7)),
              row.getInt(8) == 1,
              Objects.toString(row.getString(9), ""),
              WrittenColumns.parse(Objects.toString(row.getString(12), "")),
              row.getInt(10) == 1,
              row.getInt(11) == 1);
        });
  }

  /** Fails if another writer has made the same claim since the old ones were read. */
  void replace(Collection<Claim> old, Claim claim) throws SQLException {
    for (Claim gone : old) {
      delete(gone);
    }
    insert(
        CLAIMS,
        CLAIM_COLUMNS,
        claim.id(),
        VERSION,
        claim.table(),
        claim.tableName(),
        claim.scopeText(),
        writer.id(),
        description(),
        claim.mirror() ? 1 : 0,
        claim.definition(),
        claim.filled() ? 1 : 0,
        claim.unfinished() ? 1 : 0,
        claim.written().text());
  }

  /** This writer's claims that none of the placements carries on. */
  List<Claim> passedOver(List<Claim> claims, List<Placement> placements) {
    Set<Claim> carriedOn =
        placements.stream().flatMap(p -> p.stored().stream()).collect(Collectors.toSet());
    return claims.stream()
        .filter(claim -> claim.writer().id().equals(writer.id()) && !carriedOn.contains(claim))
        .filter(claim -> !claim.definition().equals(Claim.LAPSED))
        .toList();
  }

  /** Notes that the position moves on without a claim's table, which deltas can then not mend. */
  void lapse(Claim claim) throws SQLException {
    Jdbc.update(
        session.connection(),
        "UPDATE %s SET %s = ?%s AND %s = ?"
            .formatted(
                sql.table(CLAIMS),
                sql.quote("definition"),
                where("claim_id"),
                sql.quote("writer_id")),
        Claim.LAPSED,
        claim.id(),
        writer.id());
  }

  void delete(Claim claim) throws SQLException {
    Jdbc.update(
        session.connection(), "DELETE FROM " + sql.table(CLAIMS) + where("claim_id"), claim.id());
  }

  private String description() {
    return writer.description().substring(0, Math.min(writer.description().length(), WORDS.size()));
  }

  private void checkVersion(ResultSet row, TableName table) throws SQLException {
    if (row.getInt(2) != VERSION) {
      throw new Failure(
          "%s in `%s` has format version %d, and this release reads version %d"
              .formatted(table, session.name(), row.getInt(2), VERSION),
          "Use the release that wrote it, or a later one");
    }
  }

  private String select(TableName table, List<Column> columns) {
    return "SELECT " + sql.list("", columns) + " FROM " + sql.table(table);
  }

  private String where(String column) {
    return " WHERE " + sql.quote(column) + " = ?";
  }

  private void insert(TableName table, List<Column> columns, Object... values) throws SQLException {
    String marks = String.join(", ", Collections.nCopies(values.length, "?"));
    Jdbc.update(
        session.connection(),
        "INSERT INTO %s (%s) VALUES (%s)".formatted(sql.table(table), sql.list("", columns), marks),
        values);
  }

  private void update(List<String> columns, Object... values) throws SQLException {
    String assignments = columns.stream().map(c -> sql.quote(c) + " = ?").collect(joining(", "));
    Jdbc.update(
        session.connection(),
        "UPDATE " + sql.table(POSITIONS) + " SET " + assignments + where("writer_id"),
        Stream.concat(Stream.of(values), Stream.of(writer.id())).toArray());
  }
}
