package dev.rowferry.agent.apply;

import dev.rowferry.agent.connect.Database;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.TableName;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A database that logs are applied to. */
public record DatabaseTarget(
    Database database, WriterId writer, RunOptions options, Progress progress, Clock clock)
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
  public Set<TableName> stale(List<TargetPlan> plans) {
    return Session.borrow(
        database,
        "look at the tables",
        session ->
            new Survey(session, writer, options)
                .take(plans, new Ledger(session, writer).claims()).stream()
                    .filter(placement -> !placement.isCurrent())
                    .map(placement -> placement.plan().name())
                    .collect(Collectors.toSet()));
  }

  @Override
  public Apply begin(@Nullable Position from, List<TargetPlan> plans) {
    return DatabaseApply.begin(this, from, plans);
  }
}
