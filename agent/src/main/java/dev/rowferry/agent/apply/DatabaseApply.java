package dev.rowferry.agent.apply;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.dialect.CatalogTable;
import dev.rowferry.agent.dialect.ForeignKey;
import dev.rowferry.agent.dialect.SqlFault;
import dev.rowferry.agent.dialect.Statements;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.UnknownOutcome;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.proto.job.SourceTable;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/** One transaction on a database, which holds the rows and the position. */
final class DatabaseApply implements Apply {
  private final DatabaseTarget target;
  private final Session session;
  private final Statements sql;
  private final Ledger ledger;
  private final Sender sender;
  private final Map<TableName, Placement> placements = new HashMap<>();
  private final Map<TableName, Binding> bindings = new HashMap<>();
  private final Map<TableName, TableName> writtenKeys = new HashMap<>();
  private final List<TableLoad> loads = new ArrayList<>();
  private List<ForeignKey> foreignKeys = List.of();
  private List<Claim> passedOver = List.of();
  private @Nullable Builder builder;
  private Map<String, String> notes = Map.of();
  private final RejectBook rejects;
  private final SpillFile spill;

  /** How many of the loads are of earlier logs of this transaction. */
  private int applied;

  private boolean anyRunsBefore;
  private boolean ranHooks;
  private boolean commitSent;
  private boolean finished;

  private DatabaseApply(DatabaseTarget target, Session session) throws SQLException {
    this.target = target;
    this.session = session;
    sql = session.sql();
    ledger = new Ledger(session, target.writer());
    sender = new Sender(session, target.progress());
    rejects = new RejectBook(target);
    spill = new SpillFile(target.home().folder("scratch"));
  }

  static DatabaseApply begin(
      DatabaseTarget target, @Nullable Position from, List<TargetPlan> plans) {
    Database database = target.database();
    Connection connection = database.connection();
    DatabaseApply apply = null;
    boolean begun = false;
    try {
      apply = new DatabaseApply(target, Session.on(database, connection));
      apply.prepare(from, plans);
      begun = true;
      return apply;
    } catch (SQLException e) {
      throw database.classify(e) == SqlFault.UNIQUE
          ? new Overtaken(target.name())
          : database.failure("prepare the tables", e);
    } finally {
      if (apply == null) {
        database.discard(connection);
      } else if (!begun) {
        apply.close();
      }
    }
  }

  private void prepare(@Nullable Position from, List<TargetPlan> plans) throws SQLException {
    session.execute(sql.lock(target.writer().id()));
    ledger.create();
    if (sql.hasTransactionalDdl()) {
      beginTransaction(from);
    } else {
      ledger.check(from);
    }
    List<Claim> claims = ledger.claims();
    List<Placement> found =
        new Survey(session, target.writer(), target.options()).take(plans, claims);
    passedOver = ledger.passedOver(claims, found);
    builder = new Builder(session, ledger, found, target.options(), target.progress());
    Map<TableName, CatalogTable> tables = builder.prepare();
    for (Placement placement : found) {
      TargetPlan plan = placement.plan();
      CatalogTable table = tables.get(placement.name());
      if (table == null) {
        throw new Failure(
            "The table "
                + placement.name()
                + " of `"
                + target.name()
                + "` was made but cannot be found",
            "Name it with `into` as the database spells it");
      }
      Binding binding = new Binding(target.name(), plan, table, session.types());
      placements.put(plan.name(), placement);
      bindings.put(plan.name(), binding);
      anyRunsBefore |= !plan.options().before().isEmpty();
      rejects.open(session, placement);
      if (plan.options().otherRows() == OtherRows.KEEP
          && plan.options().operation() == Operation.MIRROR) {
        writtenKeys.put(plan.name(), writtenKeys(placement, binding));
      }
    }
    foreignKeys = session.catalog().foreignKeys(tables.keySet());
    if (!sql.hasTransactionalDdl()) {
      beginTransaction(from);
    }
    rejects.read();
  }

  private void beginTransaction(@Nullable Position from) throws SQLException {
    session.database().dialect().sessions().beginWrite(session.connection());
    ledger.lock(from);
  }

  private TableName writtenKeys(Placement placement, Binding binding) throws SQLException {
    List<String> key = binding.key().stream().map(Column::name).toList();
    TableName name = placement.claim().writtenKeys(binding.key());
    if (session.catalog().describe(List.of(name)).isEmpty()) {
      List<Column> columns = binding.key().stream().map(Column::notNull).toList();
      session.execute(sql.createTable(name, columns, key, List.of()));
    }
    return name;
  }

  @Override
  public BiConsumer<Change, RowBatch> stage(TargetPlan plan, TableHeader header) {
    return load(plan, header);
  }

  TableLoad load(TargetPlan plan, TableHeader header) {
    Placement placement = requireNonNull(placements.get(plan.name()));
    Binding binding = requireNonNull(bindings.get(plan.name()));
    Operation operation = plan.options().operation();
    boolean onlyInserts =
        operation != Operation.UPDATE
            && operation != Operation.DELETE
            && !rejects.of(plan).areAllowed()
            && !anyRunsBefore;
    // An empty table needs no stage if its own key refuses repeats and no parent must come first.
    boolean straight =
        onlyInserts
            && !writtenKeys.containsKey(plan.name())
            && (requireNonNull(builder).wasCreated(placement.name())
                || (!placement.filled()
                    && plan.options().scope().isEmpty()
                    && Set.copyOf(binding.table().primaryKey())
                        .equals(
                            binding.key().stream().map(Column::name).collect(Collectors.toSet()))
                    && foreignKeys.stream()
                        .noneMatch(key -> key.child().equals(placement.name()))));
    TableLoad load =
        new TableLoad(
            session,
            sender,
            target.progress(),
            binding,
            header,
            straight ? TableLoad.Route.STRAIGHT : TableLoad.Route.STAGED,
            new Stages(session, target.writer(), loads.size()),
            rejects.of(plan),
            spill);
    loads.add(load);
    return load;
  }

  @Override
  public void keep(Map<String, String> kept) {
    notes = kept;
  }

  @Override
  public boolean nextLog() {
    sender.drain();
    try {
      applyStages().after(session);
    } catch (SQLException e) {
      throw session.database().failure("apply the logs that are waiting", e);
    }
    rejects.nextLog();
    return true;
  }

  /** The loads of the present log. */
  private List<TableLoad> pending() {
    return List.copyOf(loads.subList(applied, loads.size()));
  }

  private void retryRejects() {
    for (TargetPlan plan : rejects.withRowsToRetry()) {
      TableHeader noChanges =
          new TableHeader(
              plan.input(), Content.DELTA, false, SourceTable.DEFAULT_MAX_DELETES, false);
      pending().stream()
          .filter(load -> load.binding().plan().name().equals(plan.name()))
          .findFirst()
          .orElseGet(() -> load(plan, noChanges))
          .retryRejects();
    }
  }

  @Override
  public void commit(Position position) {
    retryRejects();
    sender.drain();
    Database database = session.database();
    Builder tables = requireNonNull(builder);
    try {
      Hooks hooks = applyStages();
      Map<String, String> kept = rejects.settle(position, notes);
      tables.beforeCommit();
      for (Claim claim : passedOver) {
        ledger.lapse(claim);
      }
      ledger.moveTo(position, kept, target.clock().instant());
      // Last, so that a statement which commits by itself commits the position with the rows.
      hooks.after(session);
    } catch (SQLException e) {
      throw database.failure("apply log " + position.sequence(), e);
    }
    try {
      commitSent = true;
      session.connection().commit();
    } catch (SQLException e) {
      throw database.classify(e) == SqlFault.CONNECTION
          ? new UnknownOutcome(
              "`" + target.name() + "` did not answer the commit of log " + position.sequence(),
              database.detail(e),
              e)
          : database.failure("commit log " + position.sequence(), e);
    }
    rejects.report();
    try {
      session.connection().setAutoCommit(true);
      tables.afterCommit();
      session.execute(sql.unlock(target.writer().id()));
      if (ranHooks) {
        // The job's SQL may have changed the session's settings.
        database.discard(session.connection());
      } else {
        session.connection().close();
      }
      finished = true;
    } catch (SQLException e) {
      throw database.failure("finish the new tables, whose rows are in,", e);
    }
  }

  /** Returns the hooks whose `after` has yet to run. */
  private Hooks applyStages() throws SQLException {
    List<TableLoad> present = pending();
    applied = loads.size();
    Hooks hooks = new Hooks(present.stream().map(load -> load.binding().plan()).toList());
    ranHooks |= hooks.exist();
    hooks.before(session);
    List<StagedTable> staged = new ArrayList<>();
    for (TableLoad load : present) {
      requireNonNull(builder).beforeRows(load);
      if (load.route() == TableLoad.Route.STAGED) {
        StagedTable table =
            new StagedTable(session, load, writtenKeys.get(load.binding().plan().name()));
        table.prepare(target.options(), target.clock().instant());
        if (requireNonNull(placements.get(load.binding().plan().name())).wasWritten()) {
          table.refuseDeletingAgain(target.options());
        }
        staged.add(table);
      }
    }
    Set<TableName> changed =
        present.stream().map(load -> load.binding().table().name()).collect(Collectors.toSet());
    new SetApply(
            session,
            staged,
            foreignKeys.stream()
                .filter(key -> changed.contains(key.child()) || changed.contains(key.parent()))
                .toList(),
            placements.values().stream().map(Placement::name).collect(Collectors.toSet()))
        .run();
    for (StagedTable table : staged) {
      table.remember();
    }
    for (TableLoad load : present) {
      for (Column identity :
          load.upserts() == 0 ? List.<Column>of() : load.binding().identities()) {
        session.execute(sql.advanceIdentity(load.binding().table().name(), identity));
      }
      session.execute(load.stages().drop());
    }
    return hooks;
  }

  @Override
  public void close() {
    sender.close();
    if (!finished) {
      abandon();
    }
    loads.forEach(load -> load.stages().afterTransaction());
    spill.close();
  }

  private void abandon() {
    Connection connection = session.connection();
    try {
      if (!commitSent && !connection.getAutoCommit()) {
        connection.rollback();
        connection.setAutoCommit(true);
      }
      if (!commitSent && builder != null) {
        builder.undo();
      }
    } catch (SQLException e) {
      LoggerFactory.getLogger(DatabaseApply.class).debug("The next run will tidy up instead", e);
    } finally {
      // Its stages, locks and suspended checks go with it.
      session.database().discard(connection);
    }
  }
}
