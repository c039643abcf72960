package dev.rowferry.agent.dialect.postgres;

import static java.util.stream.Collectors.joining;

import com.dynatrace.hash4j.hashing.Hashing;
import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Source;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyOut;
import org.postgresql.replication.LogSequenceNumber;

/**
 * Changed keys from a logical replication slot. It is read through the server's functions, which
 * stop at a given place and move the slot only when told to; a replication stream does neither.
 */
final class LogicalSlot implements ChangedKeys {
  private static final String UNDEFINED_OBJECT = "42704";
  private static final String CANCELLED = "57014";
  private static final int CREATE_SECONDS = 120;
  private static final int COPY_HEADER_BYTES = 19;
  private static final int MAX_JOB_CHARACTERS = 40;

  private final Source source;
  private final Connection connection;
  private String name = "";
  private long confirmed;
  private long next;
  private boolean isNew;

  LogicalSlot(Source source) {
    this.source = source;
    connection = source.connection();
  }

  /** Of both the slot and the publication. Slots are the whole server's, so it has the database. */
  private String name() throws SQLException {
    if (name.isEmpty()) {
      String job = source.job().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]", "_");
      name =
          "rowferry_%s_%s"
              .formatted(
                  job.substring(0, Math.min(job.length(), MAX_JOB_CHARACTERS)),
                  digest(connection.getCatalog() + "\n" + source.job()).substring(0, 8));
    }
    return name;
  }

  private static String digest(String text) {
    return HexFormat.of().toHexDigits(Hashing.xxh3_64().hashCharsToLong(text));
  }

  private Publication publication() throws SQLException {
    return new Publication(name(), source.dialect().statements());
  }

  @Override
  public List<String> script(List<Watch> tables) throws SQLException {
    List<String> script = new ArrayList<>();
    if (!isLogical()) {
      script.add("-- Restart the server after this:\nALTER SYSTEM SET wal_level = logical");
    }
    String user = Jdbc.strings(connection, "SELECT quote_ident(current_user)").get(0);
    script.add("ALTER ROLE " + user + " REPLICATION");
    script.addAll(publication().script(connection, tables));
    script.add(
        """
        -- The job's first run makes a slot, which keeps the server's log until the next run.
        -- When the job is no longer run, free the log with:
        --   SELECT pg_drop_replication_slot('%s');
        --   DROP PUBLICATION %1$s;"""
            .formatted(name()));
    return script;
  }

  private boolean isLogical() throws SQLException {
    return Jdbc.strings(connection, "SHOW wal_level").contains("logical");
  }

  @Override
  public List<String> missing(List<Watch> tables) throws SQLException {
    List<String> missing = new ArrayList<>();
    if (!isLogical()) {
      missing.add("wal_level is not logical");
    }
    // A standby's snapshots do not tell which transactions they see.
    if (Jdbc.number(connection, "SELECT pg_is_in_recovery()::int") == 1) {
      missing.add("the server is a standby, not the primary");
    }
    String allowed =
        "SELECT count(*) FROM pg_roles WHERE CASE WHEN rolname = current_user"
            + " THEN rolreplication OR rolsuper"
            + " ELSE rolname = 'rds_replication' AND pg_has_role(oid, 'usage') END";
    if (Jdbc.number(connection, allowed) == 0) {
      missing.add("the user lacks the REPLICATION attribute");
    }
    missing.addAll(publication().missing(connection, tables));
    return missing;
  }

  @Override
  public void begin() throws SQLException {
    List<String> found =
        Jdbc.strings(
            connection,
            "SELECT CASE WHEN wal_status <> 'lost' THEN confirmed_flush_lsn::text END"
                + " FROM pg_replication_slots WHERE slot_name = ?",
            name());
    if (!found.isEmpty() && found.get(0) != null) {
      confirmed = lsn(found.get(0));
      return;
    }
    if (!found.isEmpty()) {
      drop();
    }
    confirmed = create();
    isNew = true;
    source
        .notices()
        .accept(
            ("Made the replication slot %s, which keeps the source's log between runs. When the job"
                    + " is no longer run, free it with SELECT pg_drop_replication_slot('%1$s')")
                .formatted(name()));
  }

  /**
   * Waits for the transactions that are open, so that the snapshot sees all that the slot lacks.
   */
  private long create() throws SQLException {
    try (PreparedStatement create =
        connection.prepareStatement(
            "SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput')")) {
      create.setString(1, name());
      create.setQueryTimeout(CREATE_SECONDS);
      try (ResultSet slot = create.executeQuery()) {
        slot.next();
        return lsn(slot.getString(1));
      }
    } catch (SQLException e) {
      if (!CANCELLED.equals(e.getSQLState())) {
        throw e;
      }
      throw new PassingFault(
          "Cannot make the replication slot " + name() + " while an older transaction stays open",
          "End that transaction, which pg_stat_activity shows, and run the job again");
    }
  }

  private void drop() throws SQLException {
    Jdbc.strings(connection, "SELECT pg_drop_replication_slot(?)", name());
  }

  @Override
  public void collect(Connection snapshot, List<Watch> tables) throws SQLException {
    Map<Integer, List<Watch>> relations = new HashMap<>();
    Map<Watch, String> versions = new HashMap<>();
    for (Watch table : tables) {
      List<Publication.Member> members = publication().members(snapshot, table);
      members.forEach(m -> relations.computeIfAbsent(m.oid(), oid -> new ArrayList<>()).add(table));
      String version =
          digest(members.stream().map(Publication.Member::version).collect(joining(",")));
      versions.put(table, version);
      String saved = String.valueOf(table.savedPlace());
      if (isNew || !saved.startsWith(text(confirmed) + " ")) {
        table.compareEverything("the replication slot was lost, or is not at the saved place");
      } else if (!saved.endsWith(" " + version)) {
        table.compareEverything("it was truncated, altered or published anew");
      }
    }
    PgOutput log =
        new PgOutput(relations, Jdbc.strings(snapshot, "SELECT pg_current_snapshot()").get(0));
    long end = flushed();
    try {
      peek(end, log);
    } catch (SQLException e) {
      if (!UNDEFINED_OBJECT.equals(e.getSQLState())) {
        throw e;
      }
      // Such a slot can never be read again. The next run makes another.
      drop();
      tables.forEach(table -> table.compareEverything("the slot is older than the publication"));
      return;
    }
    next = Math.max(confirmed, log.finish().orElse(end));
    versions.forEach((table, version) -> table.moveTo(text(next) + " " + version));
  }

  /** Only flushed log is decoded, and with asynchronous commits a snapshot can be ahead of it. */
  private long flushed() throws SQLException {
    if (Jdbc.strings(connection, "SHOW synchronous_commit").contains("off")) {
      Jdbc.execute(
          connection,
          "SELECT pg_sleep(3 * setting::float / 1000) FROM pg_settings WHERE name ="
              + " 'wal_writer_delay' AND pg_current_wal_flush_lsn() < pg_current_wal_insert_lsn()");
    }
    return lsn(Jdbc.strings(connection, "SELECT pg_current_wal_flush_lsn()").get(0));
  }

  // By COPY, which holds one message at a time however large they are.
  private void peek(long end, PgOutput log) throws SQLException {
    CopyOut copy =
        connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyOut(
                ("COPY (SELECT data FROM pg_logical_slot_peek_binary_changes('%s', '%s', NULL,"
                        + " 'proto_version', '1', 'publication_names', '%1$s'))"
                        + " TO STDOUT (FORMAT binary)")
                    .formatted(name(), text(end)));
    int start = COPY_HEADER_BYTES;
    for (byte[] row = copy.readFromCopy(); row != null; row = copy.readFromCopy()) {
      ByteBuffer message = ByteBuffer.wrap(row).position(start);
      if (message.getShort() == 1 && message.getInt() > 0) {
        log.accept(message);
      }
      start = 0;
    }
  }

  @Override
  public void acknowledge() throws SQLException {
    if (next > confirmed) {
      Jdbc.strings(
          connection, "SELECT pg_replication_slot_advance(?, ?::pg_lsn)", name(), text(next));
    }
  }

  private static long lsn(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }

  private static String text(long lsn) {
    return LogSequenceNumber.valueOf(lsn).asString();
  }
}
