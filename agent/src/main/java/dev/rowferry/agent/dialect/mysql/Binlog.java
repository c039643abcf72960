package dev.rowferry.agent.dialect.mysql;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.job.Source;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Changed keys from the binary log, read as a replica would read it. */
final class Binlog implements ChangedKeys {
  private static final int ACCESS_DENIED = 1227;
  private static final int SYNTAX_ERROR = 1064;
  private static final int SETTLING_TRIES = 5;

  /**
   * What a run saves.
   *
   * @param origin the server, and when it began the file: after a reset or a restore, another file
   *     takes the same name
   */
  private record Saved(BinlogPosition position, String origin) {
    static Saved parse(String text) {
      String[] parts = text.split(" ", 4);
      return new Saved(
          new BinlogPosition(parts[3], Long.parseLong(parts[2])), parts[0] + " " + parts[1]);
    }

    String text() {
      return origin + " " + position.offset() + " " + position.file();
    }
  }

  private final Flavor flavor;
  private final Source source;
  private final Connection connection;
  private @Nullable BinlogPosition beforeSnapshot;
  private int uncommitted;

  Binlog(Flavor flavor, Source source) {
    this.flavor = flavor;
    this.source = source;
    connection = source.connection();
  }

  @Override
  public List<String> script(List<Watch> tables) throws SQLException {
    String account = Jdbc.strings(connection, "SELECT CURRENT_USER()").get(0);
    int at = account.lastIndexOf('@');
    Statements statements = source.dialect().statements();
    return List.of(
        """
        -- In the server's option file, under [mysqld]; restart it if any of these is new:
        --   log_bin
        --   server_id = 1    (any number that no other server has)
        --   binlog_format = ROW
        --   log_slave_updates    (on a replica)""",
        "GRANT REPLICATION SLAVE, REPLICATION CLIENT ON *.* TO %s@%s"
            .formatted(
                statements.quote(account.substring(0, at)),
                statements.quote(account.substring(at + 1))));
  }

  @Override
  public List<String> missing(List<Watch> tables) throws SQLException {
    if (Jdbc.number(connection, "SELECT @@log_bin") == 0) {
      return List.of("the server's binary log is off");
    }
    List<String> missing = new ArrayList<>();
    String format = Jdbc.strings(connection, "SELECT @@global.binlog_format").get(0);
    if (!format.equals("ROW")) {
      missing.add("binlog_format is " + format + ", not ROW");
    }
    try {
      Status status = status();
      String own = connection.getCatalog();
      tables.stream()
          .map(table -> Objects.requireNonNullElse(table.table().name().schema(), own))
          .distinct()
          .filter(schema -> !status.logs(schema))
          .forEach(schema -> missing.add("the server leaves " + schema + " out of its binary log"));
      if (dropsReplicatedChanges()) {
        missing.add("the server is a replica, and log_slave_updates is off");
      }
    } catch (SQLException e) {
      if (e.getErrorCode() != ACCESS_DENIED) {
        throw e;
      }
      missing.add("the user lacks the grants REPLICATION CLIENT and REPLICATION SLAVE");
    }
    return missing;
  }

  private boolean dropsReplicatedChanges() throws SQLException {
    String unlogged =
        "SHOW GLOBAL VARIABLES WHERE variable_name IN ('log_slave_updates', 'log_replica_updates')"
            + " AND value = 'OFF'";
    if (Jdbc.strings(connection, unlogged).isEmpty()) {
      return false;
    }
    return flavor == Flavor.MARIADB
        ? !"0".equals(counters(connection, "Slaves_running").getOrDefault("Slaves_running", "0"))
        : !either("SHOW REPLICA STATUS", "SHOW SLAVE STATUS", row -> true).isEmpty();
  }

  /**
   * A transaction is in the log before it is committed, so the end of the log may be past some that
   * a snapshot taken now will not see. They are the last ones, and the server counts them.
   */
  @Override
  public void begin() throws SQLException {
    if (flavor == Flavor.MARIADB) {
      return;
    }
    for (int tries = 0; tries == 0 || (uncommitted > 0 && tries < SETTLING_TRIES); tries++) {
      beforeSnapshot = status().end();
      String owned = Jdbc.strings(connection, "SELECT @@global.gtid_owned").get(0);
      uncommitted =
          (int) owned.chars().filter(letter -> letter == '#').count()
              + counters(connection, "Ongoing_anonymous_transaction_count").values().stream()
                  .mapToInt(Integer::parseInt)
                  .sum();
    }
    if (uncommitted > 0 && Jdbc.number(connection, "SELECT @@binlog_order_commits") == 0) {
      uncommitted = Integer.MAX_VALUE;
    }
  }

  @Override
  public void collect(Connection snapshot, List<Watch> tables) throws SQLException {
    BinlogPosition visible =
        flavor == Flavor.MARIADB ? snapshotPosition(snapshot) : requireNonNull(beforeSnapshot);
    BinlogPosition end = flavor == Flavor.MARIADB ? visible : status().end();
    String server =
        Jdbc.strings(
                connection,
                flavor == Flavor.MARIADB ? "SELECT @@server_id" : "SELECT @@server_uuid")
            .get(0);
    BinlogStream stream = new BinlogStream(connection);
    SafePosition safe = new SafePosition(visible, uncommitted);
    Saved saved = saved(tables);
    BinlogPosition readFrom = null;
    if (saved != null) {
      BinlogChanges changes = new BinlogChanges(source.dialect().catalog(connection), tables);
      String doubt =
          saved.position().compareTo(end) > 0 || !isKept(saved.position())
              ? "the saved place is no longer in the binary log"
              : stream.read(saved.position(), end, changes, safe);
      if (doubt == null && !saved.origin().equals(server + " " + stream.begun(saved.position()))) {
        doubt = "the binary log was reset, or is another server's";
      }
      changes.finish(doubt);
      readFrom = doubt == null ? saved.position() : null;
    }
    BinlogPosition next = safe.position(readFrom);
    String place = new Saved(next, server + " " + stream.begun(next)).text();
    tables.forEach(table -> table.moveTo(place));
  }

  /** One pass over the log serves the tables that are at one place, as they all should be. */
  private static @Nullable Saved saved(List<Watch> tables) {
    String place = null;
    for (Watch table : tables) {
      place = place == null && table.wantsKeys() ? table.savedPlace() : place;
      if (!Objects.equals(place, table.savedPlace())) {
        table.compareEverything("it is at another place in the log than the other tables");
      }
    }
    return place == null ? null : Saved.parse(place);
  }

  private boolean isKept(BinlogPosition position) throws SQLException {
    return Jdbc.query(
            connection,
            "SHOW BINARY LOGS",
            List.of(),
            row -> row.getString(1).equals(position.file()) && row.getLong(2) >= position.offset())
        .contains(true);
  }

  private static BinlogPosition snapshotPosition(Connection snapshot) throws SQLException {
    Map<String, String> at = counters(snapshot, "Binlog_snapshot_%");
    return new BinlogPosition(
        requireNonNull(at.get("Binlog_snapshot_file")),
        Long.parseLong(requireNonNull(at.get("Binlog_snapshot_position"))));
  }

  private static Map<String, String> counters(Connection session, String pattern)
      throws SQLException {
    return Jdbc.query(
            session,
            "SHOW STATUS LIKE '" + pattern + "'",
            List.of(),
            row -> Map.entry(row.getString(1), row.getString(2)))
        .stream()
        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
  }

  private record Status(BinlogPosition end, String only, String ignored) {
    boolean logs(String schema) {
      return only.isEmpty()
          ? !List.of(ignored.split(",", -1)).contains(schema)
          : List.of(only.split(",", -1)).contains(schema);
    }
  }

  private Status status() throws SQLException {
    return either(
            flavor == Flavor.MYSQL ? "SHOW BINARY LOG STATUS" : "SHOW BINLOG STATUS",
            "SHOW MASTER STATUS",
            row ->
                new Status(
                    new BinlogPosition(row.getString(1), row.getLong(2)),
                    row.getString(3),
                    row.getString(4)))
        .get(0);
  }

  /** Runs a statement that was renamed, under the name that this server knows. */
  private <T> List<T> either(String newer, String older, Jdbc.RowMapper<T> mapper)
      throws SQLException {
    try {
      return Jdbc.query(connection, newer, List.of(), mapper);
    } catch (SQLException e) {
      if (e.getErrorCode() != SYNTAX_ERROR) {
        throw e;
      }
      return Jdbc.query(connection, older, List.of(), mapper);
    }
  }
}
