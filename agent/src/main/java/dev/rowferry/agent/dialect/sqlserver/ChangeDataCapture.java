package dev.rowferry.agent.dialect.sqlserver;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.capture.ChangedKeys;
import dev.rowferry.agent.capture.Watch;
import dev.rowferry.agent.dialect.Dialect;
import dev.rowferry.agent.dialect.Jdbc;
import dev.rowferry.agent.dialect.Sql;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.proto.job.Source;
import dev.rowferry.store.row.BatchBuilder;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Changed keys from change data capture. */
final class ChangeDataCapture implements ChangedKeys {
  /** It speaks of too few arguments, but means a range that is not, or no longer, there. */
  private static final int BAD_RANGE = 313;

  private static final String DATABASE_CAPTURED =
      "SELECT count(*) FROM sys.databases WHERE database_id = DB_ID() AND is_cdc_enabled = 1";

  private static final String RANGE =
      """
      SELECT sys.fn_cdc_get_min_lsn(?), m.lsn,
        DATEDIFF(SECOND, sys.fn_cdc_map_lsn_to_time(m.lsn), GETDATE())
      FROM (SELECT sys.fn_cdc_get_max_lsn() AS lsn) m
      """;

  /** A capture instance; its columns are in brackets, with commas between. */
  private record Instance(String name, int tableId, String created, String columns) {}

  private final Source source;
  private final Connection connection;
  private final SourceNames names;

  ChangeDataCapture(Source source) {
    this.source = source;
    connection = source.connection();
    names = new SourceNames(source);
  }

  @Override
  public List<String> script(List<Watch> tables) throws SQLException {
    List<String> script = new ArrayList<>();
    script.add(
        "-- SQL Server Agent must be running.\nUSE %s;\nIF (%s) = 0\n  EXEC sys.sp_cdc_enable_db"
            .formatted(names.database(), DATABASE_CAPTURED));
    for (Watch table : tables) {
      script.add(
          """
          IF NOT EXISTS (SELECT 1 FROM sys.tables WHERE object_id = OBJECT_ID(%s) AND is_tracked_by_cdc = 1)
            EXEC sys.sp_cdc_enable_table @source_schema = %s, @source_name = %s, @role_name = NULL"""
              .formatted(
                  SourceNames.literal(names.table(table)),
                  SourceNames.literal(names.schema(table)),
                  SourceNames.literal(table.table().name().name())));
    }
    return script;
  }

  @Override
  public List<String> missing(List<Watch> tables) throws SQLException {
    if (Jdbc.number(connection, DATABASE_CAPTURED) == 0) {
      return List.of("change data capture is off in the database");
    }
    List<Instance> instances = instances();
    List<String> missing = new ArrayList<>();
    for (Watch table : tables) {
      if (newest(instances, table).isEmpty()) {
        missing.add(names.table(table) + " has no capture instance that the user may read");
      }
    }
    return missing;
  }

  // What has been captured was committed before, so every later read sees it.
  @Override
  public void collect(Connection snapshot, List<Watch> tables) throws SQLException {
    String fork = names.recoveryFork();
    List<Instance> instances = instances();
    for (Watch table : tables) {
      Instance instance = newest(instances, table).orElse(null);
      if (instance == null) {
        table.compareEverything("it is no longer captured");
        continue;
      }
      String saved = table.savedPlace();
      CapturedRange range = range(snapshot, instance, fork);
      String doubt = range.doubt(table.table().name(), saved);
      Statements statements = source.dialect().statements();
      if (!table.table().columnNames().stream()
          .map(statements::quote)
          .allMatch(instance.columns()::contains)) {
        doubt = "it has columns that its capture instance lacks, and their changes are not logged";
      }
      if (doubt == null && saved != null && table.wantsKeys() && range.hasChangesSince(saved)) {
        read(snapshot, table, instance, CapturedRange.start(saved), requireNonNull(range.max()));
        // The cleanup may have run meanwhile.
        doubt = range(connection, instance, fork).doubt(table.table().name(), saved);
      }
      if (doubt != null) {
        table.compareEverything(doubt);
      }
      Optional.ofNullable(range.place()).ifPresent(table::moveTo);
    }
  }

  /** Takes the keys before and after each change, so their order does not matter. */
  private void read(Connection snapshot, Watch table, Instance instance, String from, String to)
      throws SQLException {
    Dialect dialect = source.dialect();
    String changes =
        "cdc.%s(0x%s, 0x%s, N'all update old')"
            .formatted(
                dialect.statements().quote("fn_cdc_get_all_changes_" + instance.name()), from, to);
    BatchBuilder keys = table.newKeys();
    try {
      dialect
          .reader()
          .read(snapshot, dialect.statements().select(table.key(), Sql.of(changes)), keys);
      keys.flush();
    } catch (SQLException e) {
      if (e.getErrorCode() != BAD_RANGE) {
        throw e;
      }
      table.compareEverything("its changes since the last run were cleaned up");
    }
  }

  // The procedure lists what the user may read; the tables behind it need a grant of their own.
  private List<Instance> instances() throws SQLException {
    return Jdbc.query(
        connection,
        "EXEC sys.sp_cdc_help_change_data_capture",
        List.of(),
        row ->
            new Instance(
                row.getString("capture_instance"),
                row.getInt("source_object_id"),
                row.getString("create_date"),
                row.getString("captured_column_list")));
  }

  private Optional<Instance> newest(List<Instance> instances, Watch table) throws SQLException {
    List<String> id = Jdbc.strings(connection, "SELECT OBJECT_ID(?)", names.table(table));
    return instances.stream()
        .filter(instance -> id.contains(Integer.toString(instance.tableId())))
        .max(Comparator.comparing(Instance::created));
  }

  private static CapturedRange range(Connection session, Instance instance, String fork)
      throws SQLException {
    return Jdbc.query(
            session,
            RANGE,
            List.of(instance.name()),
            row ->
                new CapturedRange(
                    fork + " " + instance.created() + " " + instance.name(),
                    hex(row.getBytes(1)),
                    hex(row.getBytes(2)),
                    Duration.ofSeconds(row.getLong(3))))
        .get(0);
  }

  private static @Nullable String hex(byte @Nullable [] lsn) {
    return lsn == null ? null : HexFormat.of().formatHex(lsn);
  }
}
