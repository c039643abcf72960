package dev.rowferry.agent.dialect.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.github.shyiko.mysql.binlog.event.Event;
import com.github.shyiko.mysql.binlog.event.EventType;
import com.github.shyiko.mysql.binlog.event.QueryEventData;
import com.github.shyiko.mysql.binlog.event.TableMapEventData;
import com.github.shyiko.mysql.binlog.event.deserialization.EventDataDeserializer;
import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.Catalog;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.SqlTokens;
import dev.rowferry.agent.dialect.SqlTokens.Token;
import dev.rowferry.store.row.BadValue;
import dev.rowferry.store.row.BatchBuilder;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Decides what each event of the binary log means for the tables that are watched. */
final class BinlogChanges {
  /** A table whose rows matter: it is watched, or its changes cascade into one that is. */
  private static final class Tracked {
    final List<Watched> watches = new ArrayList<>();

    /** The server logs nothing of a cascade, so these are compared when one may have happened. */
    final Set<Watch> descendants = new HashSet<>();

    /** The columns that the cascading references point at; -1 for one that is not known. */
    final Set<Integer> referenced = new HashSet<>();
  }

  private record Watched(Watch watch, List<Integer> columns, BatchBuilder keys) {}

  private final Catalog catalog;
  private final List<Watch> watches;

  /** By lower-case name, as a server may ignore case; a change too many is harmless. */
  private final Map<TableName, Tracked> tracked = new HashMap<>();

  BinlogChanges(Catalog catalog, List<Watch> watches) throws SQLException {
    this.catalog = catalog;
    this.watches = watches;
    for (Watch watch : watches) {
      List<Integer> columns =
          watch.keyNames().stream().map(watch.table().columnNames()::indexOf).toList();
      track(watch.table().name()).watches.add(new Watched(watch, columns, watch.newKeys()));
    }
    trackCascades();
  }

  private Tracked track(TableName table) {
    return tracked.computeIfAbsent(folded(table), name -> new Tracked());
  }

  private TableName folded(TableName table) {
    return new TableName(
        lower(Objects.requireNonNullElse(table.schema(), catalog.ownSchema())),
        lower(table.name()));
  }

  private static String lower(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  private void trackCascades() throws SQLException {
    Set<TableName> known = new HashSet<>();
    List<ForeignKey> cascades = new ArrayList<>();
    Set<TableName> level = watches.stream().map(watch -> watch.table().name()).collect(toSet());
    while (known.addAll(level)) {
      Set<TableName> children = level;
      List<ForeignKey> found =
          catalog.foreignKeys(children).stream()
              .filter(key -> key.cascades() && children.contains(key.child()))
              .toList();
      cascades.addAll(found);
      level =
          found.stream().map(ForeignKey::parent).filter(p -> !known.contains(p)).collect(toSet());
    }
    Map<TableName, CatalogTable> parents =
        catalog.describe(cascades.stream().map(ForeignKey::parent).collect(toSet()));
    for (ForeignKey key : cascades) {
      CatalogTable parent = parents.get(key.parent());
      for (String column : key.reference().parentColumns()) {
        track(key.parent())
            .referenced
            .add(parent == null ? -1 : parent.columnNames().indexOf(column));
      }
    }
    for (boolean grew = true; grew; ) {
      grew = false;
      for (ForeignKey key : cascades) {
        Tracked child = track(key.child());
        Set<Watch> below = new HashSet<>(child.descendants);
        child.watches.forEach(watched -> below.add(watched.watch()));
        grew |= track(key.parent()).descendants.addAll(below);
      }
    }
  }

  /** Decoders that hand rows to this, and skip those of other tables unread. */
  Map<EventType, EventDataDeserializer<?>> rowDecoders(Map<Long, TableMapEventData> tables) {
    return RowImages.decoders(
        tables,
        map -> {
          Tracked table = tracked.get(folded(new TableName(map.getDatabase(), map.getTable())));
          return table == null ? null : (before, after) -> change(table, map, before, after);
        });
  }

  private static void change(
      Tracked table,
      TableMapEventData map,
      RowImages.@Nullable Image before,
      RowImages.@Nullable Image after) {
    if (before != null
        && !table.descendants.isEmpty()
        && (after == null || table.referenced.stream().anyMatch(c -> after.changes(before, c)))) {
      String reason = "a change to " + map.getTable() + " may have cascaded into it";
      table.descendants.forEach(watch -> watch.compareEverything(reason));
    }
    for (Watched watched : table.watches) {
      if (map.getColumnTypes().length < watched.watch().table().columns().size()) {
        watched.watch().compareEverything("its columns changed");
      }
      if (before != null) {
        add(watched, before, before);
      }
      if (after != null) {
        add(watched, after, before == null ? after : before);
      }
    }
  }

  /** A minimal image of an updated row has only the columns that changed. */
  private static void add(Watched watched, RowImages.Image image, RowImages.Image fallback) {
    Watch watch = watched.watch();
    if (!watch.wantsKeys()) {
      return;
    }
    try {
      for (int i = 0; i < watched.columns().size(); i++) {
        int column = watched.columns().get(i);
        Object value = (image.has(column) ? image : fallback).get(column);
        RowImages.addValue(value, watch.key().get(i), watched.keys().column(i));
      }
      watched.keys().endRow();
    } catch (BadValue e) {
      watch.compareEverything("the binary log has a key that " + e.reason());
    }
  }

  void accept(Event event) {
    switch (event.getHeader().getEventType()) {
      case QUERY -> statement(event.getData());
      case WRITE_ROWS,
          UPDATE_ROWS,
          DELETE_ROWS,
          EXT_WRITE_ROWS,
          EXT_UPDATE_ROWS,
          EXT_DELETE_ROWS,
          TABLE_MAP -> {
        // Their decoders have handed the rows on.
      }
      case FORMAT_DESCRIPTION,
          ROTATE,
          STOP,
          XID,
          XA_PREPARE,
          HEARTBEAT,
          HEARTBEAT_V2,
          IGNORABLE,
          ROWS_QUERY,
          ANNOTATE_ROWS,
          PREVIOUS_GTIDS,
          MARIADB_GTID,
          MARIADB_GTID_LIST,
          BINLOG_CHECKPOINT,
          TRANSACTION_CONTEXT,
          VIEW_CHANGE,
          INTVAR,
          RAND,
          USER_VAR -> {
        // These change no row.
      }
      case TRANSACTION_PAYLOAD -> doubtAll("the binary log has a compressed transaction");
      default -> doubtAll("the binary log has an event that cannot be read");
    }
  }

  private void statement(QueryEventData event) {
    // The body of /*!40000 ... */ is run.
    String sql = event.getSql().replaceAll("/\\*M?![0-9]*", " ");
    List<Token> tokens = SqlTokens.of(sql, MysqlIncrements.SYNTAX);
    if (tokens.isEmpty()) {
      return;
    }
    switch (lower(tokens.get(0).text())) {
      case "begin",
          "commit",
          "rollback",
          "savepoint",
          "release",
          "grant",
          "revoke",
          "flush",
          "analyze",
          "optimize" -> {}
      case "xa" -> {
        // Its rows were logged when it was prepared, maybe before the saved place.
        if (tokens.size() > 1 && tokens.get(1).is("commit")) {
          doubtAll("a prepared transaction was committed");
        }
      }
      case "create", "alter", "drop", "rename", "truncate", "repair" ->
          definition(lower(event.getDatabase()), tokens);
      default -> doubtAll("a change was logged as a statement, not as rows");
    }
  }

  private void definition(String database, List<Token> tokens) {
    Set<String> words = tokens.stream().map(token -> lower(token.name())).collect(toSet());
    // The statement is in its client's character set, which only ASCII is sure to survive.
    boolean unsure = !words.stream().allMatch(RowImages::isAscii);
    Predicate<String> named = name -> words.contains(name) || (unsure && !RowImages.isAscii(name));
    tracked.forEach(
        (name, table) -> {
          String schema = requireNonNull(name.schema());
          if (named.test(name.name()) && (schema.equals(database) || named.test(schema))) {
            String reason = name.name() + " was truncated, altered or replaced";
            table.watches.forEach(watched -> watched.watch().compareEverything(reason));
            table.descendants.forEach(watch -> watch.compareEverything(reason));
          }
        });
  }

  private void doubtAll(String reason) {
    watches.forEach(watch -> watch.compareEverything(reason));
  }

  /** Takes why the log could not be read to its end, if so. */
  void finish(@Nullable String doubt) {
    if (doubt != null) {
      doubtAll(doubt);
    }
    for (Tracked table : tracked.values()) {
      table.watches.stream().filter(w -> w.watch().wantsKeys()).forEach(w -> w.keys().flush());
    }
  }
}
