package dev.rowferry.agent.run;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.DatabaseTarget;
import dev.rowferry.agent.apply.HeldRows;
import dev.rowferry.agent.capture.ShapedChanges;
import dev.rowferry.agent.dialect.Access;
import dev.rowferry.agent.dialect.Sessions;
import dev.rowferry.agent.plan.TablePlan;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.plan.TargetPlanner;
import dev.rowferry.agent.read.SourceSnapshot;
import dev.rowferry.agent.shape.RowStream;
import dev.rowferry.agent.verify.Expected;
import dev.rowferry.agent.verify.Repair;
import dev.rowferry.agent.verify.Verifier;
import dev.rowferry.agent.work.RunOptions.Flag;
import dev.rowferry.proto.connection.DatabaseSpec;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.proto.job.Subscribe;
import dev.rowferry.proto.job.TargetSpec;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Feed;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Compares a job's database targets with its source or its feed, and mends them if asked. */
final class Verification {
  /** {@code resend} has the tables that only a run which sends all of their rows can mend. */
  record Outcome(VerifyReport report, Set<TableName> resend) {}

  private record Compared(
      int index, List<TableSchema> schemas, List<TargetPlan> plans, List<Repair> repairs) {
    List<Repair> work() {
      return repairs.stream().filter(Repair::hasWork).toList();
    }
  }

  private final Run run;
  private final Verifier.Purpose purpose;
  private final Verifier verifier;
  private final List<Compared> targets = new ArrayList<>();
  private final Set<TableName> resend = new LinkedHashSet<>();

  private Verification(Run run, Verifier.Purpose purpose, Verifier verifier) {
    this.run = run;
    this.purpose = purpose;
    this.verifier = verifier;
  }

  static Outcome of(Run run, Verifier.Purpose purpose, int mostListed) {
    try (Verifier verifier =
        new Verifier(run.home().folder("scratch"), purpose, mostListed, run.progress())) {
      return new Verification(run, purpose, verifier).run();
    }
  }

  private Outcome run() {
    if (run.job().targets().stream().noneMatch(this::isDatabase)) {
      throw new InvalidInput(
          "The job " + run.job().name() + " has no database among its targets",
          "Verify a job that writes to one; `rowferry feed check` checks a feed");
    }
    run.connectAhead(Access.READ);
    if (run.job().source() == null) {
      againstFeed(requireNonNull(run.job().subscribe()));
    } else {
      againstSource();
    }
    List<Repair> all = targets.stream().flatMap(target -> target.repairs().stream()).toList();
    boolean right =
        all.stream().allMatch(table -> repairs() ? table.isComplete() : table.verdict().isEqual());
    return new Outcome(new VerifyReport(all.stream().map(Repair::verdict).toList(), right), resend);
  }

  private boolean repairs() {
    return purpose == Verifier.Purpose.REPAIR;
  }

  private boolean isDatabase(TargetSpec target) {
    return run.connections().get(target.connection()) instanceof DatabaseSpec;
  }

  // Only a repair keeps the job's runs out, so that a long comparison does not make them fail.
  private @Nullable JobFolder lock(String identity) {
    return repairs() ? JobFolder.lock(run.home(), run.job(), identity) : null;
  }

  private void againstSource() {
    try (SourceSnapshot source = run.openSource();
        JobFolder folder = lock(source.address())) {
      Feed feed = folder == null ? null : run.privateFeed(folder.path());
      List<TablePlan> plans = run.plan(source, feed);
      compare(source.address(), plans.stream().map(plan -> expected(source, plan)).toList());
      if (folder == null || feed == null || tablesToMend().isEmpty()) {
        return;
      }
      try (Reader reader = new Reader(run, feed, folder)) {
        Position head = reader.head();
        // Without a snapshot, a row that the scan missed would be deleted for good.
        if (source.isolation() == Sessions.Isolation.SNAPSHOT
            && head != null
            && !reader.needsBase()
            && canMend(source.address(), feed, head)) {
          // The state must know the rows that the repair writes, or it would miss their changing
          // back.
          tablesToMend().forEach(reader::compareInFull);
          reader.publish(source, plans, Set.of(), Reader.Listener.NONE);
          mend(source.address(), head);
        } else {
          resend.addAll(tablesToMend());
        }
      }
    }
  }

  private Expected expected(SourceSnapshot source, TablePlan plan) {
    TableHeader header =
        new TableHeader(
            plan.schema(), Content.SNAPSHOT, plan.partial(), plan.options().maxDeletes(), false);
    return new Expected(
        header,
        out -> {
          try (RowStream shaped = ShapedChanges.open(plan, run.home().folder("scratch"), out)) {
            source.rows(plan.name()).scan(shaped);
            shaped.finish();
          }
        });
  }

  private void againstFeed(Subscribe subscribe) {
    String origin = WriterJob.origin(subscribe);
    FolderSpec drop = run.connections().folder(subscribe.drop());
    try (JobFolder folder = lock(origin);
        Folder files = Folders.open(drop)) {
      Feed feed = run.feed(files, drop, subscribe.feed());
      Position head =
          feed.head()
              .orElseThrow(
                  () -> new Failure("There is no log yet in " + feed, "Run the reader first"));
      Waiting.requirePinned(run, feed, head);
      Fold fold = Fold.sinceBase(feed, head);
      if (fold == null) {
        throw new PassingFault(
            "A new base has just come to " + feed, "Run the job, and verify it again");
      }
      Path scratch = run.home().folder("scratch");
      compare(
          origin,
          fold.schemas().stream()
              .map(schema -> fold.table(schema.name()))
              .map(table -> new Expected(table.header(), out -> table.read(scratch, out)))
              .toList());
      noteLag(origin, head);
      if (folder != null && !tablesToMend().isEmpty()) {
        if (canMend(origin, feed, head)) {
          mend(origin, head);
        } else {
          resend.addAll(tablesToMend());
        }
      }
    }
  }

  private void noteLag(String origin, Position head) {
    for (Compared target : targets) {
      DatabaseTarget database = run.databaseTarget(target.index(), origin, Access.READ);
      if (!target.repairs().stream().allMatch(table -> table.verdict().isEqual())
          && !database.position().equals(Optional.of(head))) {
        run.progress()
            .notice(
                "`%s` has yet to apply log %d, with which it was compared"
                    .formatted(database.name(), head.sequence()));
      }
    }
  }

  private void compare(String origin, List<Expected> tables) {
    Map<TableName, Expected> byName = new HashMap<>();
    tables.forEach(table -> byName.put(table.header().schema().name(), table));
    List<TableSchema> schemas = tables.stream().map(table -> table.header().schema()).toList();
    for (int index = 0; index < run.job().targets().size(); index++) {
      TargetSpec spec = run.job().targets().get(index);
      if (!isDatabase(spec)) {
        run.progress()
            .notice("`" + spec.connection() + "` is a folder, and its files are not verified");
        continue;
      }
      if (run.job().source() != null) {
        TargetPlanner.checkNames(spec, schemas);
      }
      List<TargetPlan> plans = run.plan(spec, schemas);
      List<TargetPlan> chosen =
          plans.stream().filter(plan -> run.options().concerns(plan.name())).toList();
      DatabaseTarget target = run.databaseTarget(index, origin, Access.READ);
      Iterator<Supplier<HeldRows>> held =
          HeldRows.of(
                  target.database(),
                  () -> run.database(spec.connection(), Access.WRITE),
                  target.writer(),
                  chosen)
              .iterator();
      List<Repair> repairs = new ArrayList<>();
      for (TargetPlan plan : chosen) {
        Repair repair =
            verifier.compare(
                target.name(), plan, requireNonNull(byName.get(plan.name())), held.next());
        if (repairs() && !run.options().has(Flag.ALLOW_DELETES, plan.name())) {
          repair.checkDeletes();
        }
        repairs.add(repair);
      }
      targets.add(new Compared(index, schemas, plans, repairs));
    }
  }

  /**
   * Whether the rows that differ are all that each target needs. If one table needs more, all are
   * sent again, since the references between them hold only when they are applied together.
   */
  private boolean canMend(String origin, Feed feed, Position head) {
    for (Compared compared : targets) {
      if (compared.work().isEmpty()) {
        continue;
      }
      DatabaseTarget target = run.databaseTarget(compared.index(), origin, Access.WRITE);
      if (compared.work().stream().anyMatch(Repair::takesEveryRow)
          || !target.position().equals(Optional.of(head))
          || !target.stale(compared.plans()).isEmpty()) {
        return false;
      }
      // It throws if the target's masks have yet to accept a column.
      new Writer(
              run,
              feed,
              run.job().targets().get(compared.index()),
              target,
              run.home().folder("scratch"))
          .plan(compared.schemas());
    }
    return true;
  }

  private void mend(String origin, Position at) {
    for (Compared compared : targets) {
      List<Repair> work = compared.work();
      if (!work.isEmpty()) {
        run.databaseTarget(compared.index(), origin, Access.WRITE)
            .mend(at, compared.plans(), mending -> work.forEach(repair -> repair.stage(mending)));
        work.forEach(verifier::confirm);
      }
    }
  }

  private List<TableName> tablesToMend() {
    return targets.stream()
        .flatMap(target -> target.work().stream())
        .map(repair -> repair.plan().name())
        .toList();
  }
}
