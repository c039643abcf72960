package dev.rowferry.agent.capture;

import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.LocalStore;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A reader's state, in one file.
 *
 * <p>A run writes a new generation beside the last, and saves it before its log is published. The
 * feed's head then says which of the two is true, so a crash between the two costs nothing.
 */
public final class StateStore implements AutoCloseable {
  private static final int VERSION = 1;
  private static final List<String> TABLES =
      List.of(
          "CREATE TABLE head (generation INTEGER PRIMARY KEY, feed_id, sequence, hash, epoch)",
          "CREATE TABLE table_state (generation, name, id, layout, row_count)",
          "CREATE TABLE note (generation, id, name, value)",
          "CREATE TABLE chunk (id, low, generation, entries, UNIQUE (id, low, generation))");

  private final Path path;
  private final LocalStore file;
  private final Map<String, TableState> saved = new HashMap<>();
  private final Map<String, TableState> used = new LinkedHashMap<>();
  private Map<Long, Map<String, String>> savedNotes = Map.of();
  private @Nullable Position position;
  private long generation;
  private long lastId;
  private boolean written;

  private StateStore(Path path) throws SQLException {
    this.path = path;
    file = LocalStore.open(path, VERSION, TABLES);
  }

  /** Opens the file, or starts it again if it cannot be read. */
  public static StateStore open(Path path) {
    try {
      return new StateStore(path);
    } catch (SQLException first) {
      LocalStore.delete(path);
      try {
        return new StateStore(path);
      } catch (SQLException e) {
        throw unwritable(path, e);
      }
    }
  }

  /** Where the feed's head probably is. */
  public Optional<Position> lastPosition() {
    return heads().values().stream().findFirst();
  }

  /** Takes up the generation that belongs to the feed's head. With none, the state is empty. */
  public void resume(@Nullable Position head) {
    Map<Long, Position> heads = heads();
    long found =
        heads.keySet().stream()
            .filter(g -> Objects.equals(heads.get(g), head))
            .max(Long::compare)
            .orElse(0L);
    if (heads.size() > 1 || (found == 0 && !heads.isEmpty())) {
      keepOnly(found);
    }
    position = found == 0 ? null : head;
    generation = found + 1;
    readTables();
  }

  private void readTables() {
    Map<Long, Map<String, String>> notes = new HashMap<>();
    query(
        "SELECT id, name, value FROM note ORDER BY generation",
        row ->
            notes
                .computeIfAbsent(row.getLong(1), id -> new HashMap<>())
                .put(row.getString(2), row.getString(3)));
    query(
        "SELECT name, id, layout, row_count FROM table_state ORDER BY generation",
        row ->
            saved.put(
                row.getString(1),
                new TableState(
                    this,
                    row.getLong(2),
                    row.getString(3),
                    row.getLong(4),
                    notes.computeIfAbsent(row.getLong(2), id -> new HashMap<>()))));
    lastId = saved.values().stream().mapToLong(TableState::id).max().orElse(0);
    savedNotes = notesById(saved.values());
  }

  /** Whether the state is that of the feed's head. */
  public boolean isCurrent() {
    return position != null;
  }

  /** What was published under this name, whatever its schema was. */
  public Optional<TableState> published(TableName table) {
    return Optional.ofNullable(saved.get(Fingerprint.of(table)));
  }

  /** The table's state, if it was published with this very layout. */
  public Optional<TableState> carryOn(TableSchema schema) {
    Optional<TableState> state =
        published(schema.name()).filter(old -> old.layout().equals(TableState.layout(schema)));
    state.ifPresent(old -> used.put(Fingerprint.of(schema.name()), old));
    return state;
  }

  /** An empty state, in place of any that the table had. */
  public TableState startAgain(TableSchema schema) {
    TableState state =
        new TableState(this, ++lastId, TableState.layout(schema), 0, new HashMap<>());
    used.put(Fingerprint.of(schema.name()), state);
    return state;
  }

  /** Takes up the last generation without settling anything, to look at it. */
  public void browse() {
    readTables();
  }

  void dropNote(TableName table, String note) {
    update(
        "DELETE FROM note WHERE name = ? AND id IN (SELECT id FROM table_state WHERE name = ?)",
        note,
        Fingerprint.of(table));
    commit();
  }

  /** Whether a table that was published has not been asked for in this run. */
  public boolean lostTables() {
    return !used.keySet().containsAll(saved.keySet());
  }

  /** Saves this run's tables as those of a log that is about to be published, or of the head. */
  public void save(Position next) {
    if (next.equals(position) && !written && notesById(used.values()).equals(savedNotes)) {
      return;
    }
    update(
        "INSERT INTO head VALUES (?, ?, ?, ?, ?)",
        generation,
        next.feedId().toString(),
        next.sequence(),
        next.manifestHash(),
        next.epoch());
    used.forEach(
        (name, table) -> {
          update(
              "INSERT INTO table_state VALUES (?, ?, ?, ?, ?)",
              generation,
              name,
              table.id(),
              table.layout(),
              table.rows());
          table
              .notes()
              .forEach(
                  (note, value) ->
                      update(
                          "INSERT INTO note VALUES (?, ?, ?, ?)",
                          generation,
                          table.id(),
                          note,
                          value));
        });
    commit();
  }

  /** Frees the room of the last generation, now that the new one's log is published. */
  public void promote() {
    if (heads().containsKey(generation)) {
      keepOnly(generation);
    }
  }

  private void keepOnly(long kept) {
    for (String table : List.of("head", "table_state", "note")) {
      update("DELETE FROM " + table + " WHERE generation <> ?", kept);
    }
    update(
        """
        DELETE FROM chunk WHERE rowid IN (SELECT rowid FROM chunk c
          WHERE generation > ?1 OR id NOT IN (SELECT id FROM table_state)
            OR EXISTS (SELECT 1 FROM chunk n WHERE n.id = c.id AND n.low = c.low
                       AND n.generation > c.generation AND n.generation <= ?1))
        """,
        kept);
    commit();
  }

  LongStream chunkLows(long id) {
    LongStream.Builder lows = LongStream.builder();
    query("SELECT low FROM chunk WHERE id = ? ORDER BY low", row -> lows.add(row.getLong(1)), id);
    return lows.build();
  }

  /** Empty if there is no such chunk. */
  byte[] readChunk(long id, long low) {
    return query(
            "SELECT entries FROM chunk WHERE id = ? AND low = ? ORDER BY generation DESC LIMIT 1",
            row -> Objects.requireNonNullElse(row.getBytes(1), new byte[0]),
            id,
            low)
        .stream()
        .findFirst()
        .orElse(new byte[0]);
  }

  void writeChunk(long id, long low, byte[] entries) {
    written = true;
    update("INSERT OR REPLACE INTO chunk VALUES (?, ?, ?, ?)", id, low, generation, entries);
  }

  private Map<Long, Position> heads() {
    Map<Long, Position> heads = new TreeMap<>();
    query(
        "SELECT generation, feed_id, sequence, hash, epoch FROM head",
        row ->
            heads.put(
                row.getLong(1),
                new Position(
                    UUID.fromString(row.getString(2)),
                    row.getLong(3),
                    row.getString(4),
                    row.getLong(5))));
    return heads;
  }

  private static Map<Long, Map<String, String>> notesById(Collection<TableState> tables) {
    return tables.stream()
        .collect(Collectors.toMap(TableState::id, table -> Map.copyOf(table.notes())));
  }

  private <T> List<T> query(String sql, Jdbc.RowMapper<T> mapper, Object... parameters) {
    try {
      return Jdbc.query(file.connection(), sql, List.of(parameters), mapper);
    } catch (SQLException | IllegalArgumentException e) {
      throw new DamagedState("it cannot be read", e);
    }
  }

  private void update(String sql, Object... parameters) {
    try {
      Jdbc.update(file.connection(), sql, parameters);
    } catch (SQLException e) {
      throw LocalStore.isDamage(e) ? new DamagedState("it cannot be read", e) : unwritable(path, e);
    }
  }

  private void commit() {
    try {
      file.connection().commit();
    } catch (SQLException e) {
      throw unwritable(path, e);
    }
  }

  private static Failure unwritable(Path path, SQLException e) {
    return new PassingFault(
        "Cannot write the reader's state to " + path,
        "Free some space there, and run the job again",
        e.getMessage(),
        e);
  }

  /** Forgets what was not saved. */
  @Override
  public void close() {
    file.close();
  }
}
