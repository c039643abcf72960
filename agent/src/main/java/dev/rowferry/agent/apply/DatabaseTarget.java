package dev.rowferry.agent.apply;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.Home;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A database that logs are applied to. */
public record DatabaseTarget(
    Database database,
    WriterId writer,
    RunOptions options,
    Progress progress,
    Clock clock,
    Home home)
    implements Target {

  @Override
  public String name() {
    return database.spec().name();
  }

  @Override
  public Optional<Position> position() {
    return Session.borrow(
        database, "read the position", session -> new Ledger(session, writer).position());
  }

  @Override
  public Map<String, String> notes() {
    return Session.borrow(
        database, "read the notes", session -> new Ledger(session, writer).notes());
  }

  @Override
  public Set<TableName> stale(List<TargetPlan> plans) {
    return Session.borrow(
        database,
        "look at the tables",
        session -> {
          Ledger ledger = new Ledger(session, writer);
          List<Claim> claims = ledger.claims();
          List<Placement> placements = new Survey(session, writer, options).take(plans, claims);
          noteVanished(ledger, claims, placements);
          return placements.stream()
              .filter(placement -> !placement.isCurrent())
              .map(placement -> placement.plan().name())
              .collect(Collectors.toSet());
        });
  }

  /** Such a table stays, and its claim says that it must be made right if it comes back. */
  private void noteVanished(Ledger ledger, List<Claim> claims, List<Placement> placements)
      throws SQLException {
    Set<String> planned =
        placements.stream().map(p -> p.claim().table()).collect(Collectors.toSet());
    for (Claim claim : claims) {
      if (!claim.writer().id().equals(writer.id())
          || claim.definition().isEmpty()
          || claim.definition().equals(Claim.LAPSED)
          || planned.contains(claim.table())) {
        continue;
      }
      String gone =
          "The table %s in `%s` no longer has a source".formatted(claim.tableName(), name());
      if (!options.has(RunOptions.Flag.ACCEPT_COLUMNS)
          && placements.stream().anyMatch(p -> Builder.stops(p.plan(), options))) {
        throw new Failure(
            gone + ", and the job says `drift: stop`",
            "Bring the source's table back, or run the job once with --accept-columns");
      }
      progress.notice(gone + ", and stays as it is");
      if (!options.has(RunOptions.Flag.DRY_RUN)) {
        ledger.lapse(claim);
      }
    }
  }

  @Override
  public Apply begin(@Nullable Position from, List<TargetPlan> plans) {
    return DatabaseApply.begin(this, from, plans);
  }

  /** As {@link Apply#stage}, for rows and keys that are already shaped. */
  public interface Mending {
    BiConsumer<Change, RowBatch> stage(TargetPlan plan, TableHeader header);
  }

  /**
   * Applies changes that no log holds, and leaves the position where it is.
   *
   * @param plans all of the writer's, none of them stale
   */
  public void mend(Position at, List<TargetPlan> plans, Consumer<Mending> changes) {
    Map<String, String> notes = notes();
    try (DatabaseApply apply = DatabaseApply.begin(this, at, plans)) {
      changes.accept((plan, header) -> apply.load(plan, header)::take);
      apply.keep(notes);
      apply.commit(at);
    }
  }
}
