package dev.rowferry.agent.files;

import static java.util.Objects.requireNonNull;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.apply.Overtaken;
import dev.rowferry.agent.files.FolderLedger.Claim;
import dev.rowferry.agent.files.FolderLedger.Written;
import dev.rowferry.agent.plan.DeleteGuard;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.agent.work.SpillFile;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.failure.PassingFault;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.log.BatchCodec;
import dev.rowferry.store.log.Content;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.log.TableHeader;
import dev.rowferry.store.row.Change;
import dev.rowferry.store.row.RowBatch;
import dev.rowferry.store.row.TableName;
import dev.rowferry.store.row.TableSchema;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * One log on its way into a folder. Claims are made, then the files appear, and then the position
 * moves. A run that is cut short is redone under the same names, so no change is in two files.
 */
final class FolderApply implements Apply {
  private static final Duration LONGEST_WRITE = Duration.ofDays(1);

  private record Spilled(Change change, SpillFile.Block block) {}

  private final FolderTarget target;
  private final FolderLedger ledger;
  private final Folder folder;
  private final @Nullable Position from;
  private final Map<TableName, FilePlan> files = new HashMap<>();
  private final Map<String, Written> written;
  private final List<Staged> staged = new ArrayList<>();
  private final SpillFile spill;
  private Map<String, String> notes = Map.of();

  FolderApply(
      FolderTarget target, FolderLedger ledger, @Nullable Position from, List<FilePlan> plans) {
    this.target = target;
    this.ledger = ledger;
    this.from = from;
    folder = ledger.folder();
    plans.forEach(file -> files.put(file.plan().name(), file));
    written = new HashMap<>(standing().files());
    // A table that sits this log out has missed it.
    written.keySet().retainAll(plans.stream().map(FilePlan::id).toList());
    spill = new SpillFile(target.scratch());
  }

  @Override
  public BiConsumer<Change, RowBatch> stage(TargetPlan plan, TableHeader header) {
    Staged table = new Staged(requireNonNull(files.get(plan.name())), header);
    staged.add(table);
    return (change, batch) -> plan.shape(change, batch, table::add);
  }

  @Override
  public void keep(Map<String, String> kept) {
    notes = kept;
  }

  @Override
  public void commit(Position position) {
    List<Staged> changed = staged.stream().filter(Staged::hasFile).toList();
    changed.forEach(table -> table.finish(position));
    standing();
    changed.forEach(Staged::claim);
    try {
      changed.forEach(Staged::publish);
      ledger.moveTo(position, written, notes);
    } catch (Failure e) {
      // Some files may be out, so this log must be redone as it is, not folded with later ones.
      throw Thread.currentThread().isInterrupted()
          ? e
          : new PassingFault(e.problem(), e.remedy(), e.detail(), e);
    }
  }

  /** A run that is killed leaves its draft, which may be as large as the table. */
  private void deleteLeftoversBeside(String path) {
    Instant old = target.clock().instant().minus(LONGEST_WRITE);
    folder.list(path.substring(0, path.lastIndexOf('/') + 1) + ".rowferry-").stream()
        .filter(entry -> entry.isTemporary() && entry.modified().isBefore(old))
        .forEach(entry -> folder.delete(entry.path()));
  }

  private FolderLedger.Standing standing() {
    FolderLedger.Standing standing = ledger.standing();
    if (!Objects.equals(standing.position(), from)) {
      throw new Overtaken(target.name());
    }
    return standing;
  }

  @Override
  public void close() {
    try (folder;
        spill) {
      staged.forEach(Staged::close);
    }
  }

  /** One table's changes, on their way into one file. */
  private final class Staged {
    private final FilePlan file;
    private final TargetPlan plan;
    private final TableHeader header;
    private final @Nullable Claim oldClaim;
    private final List<Spilled> waiting = new ArrayList<>();
    private Claim claim;
    private @Nullable FileDraft draft;
    private long formulas;

    Staged(FilePlan file, TableHeader header) {
      this.file = file;
      this.header = header;
      plan = file.plan();
      oldClaim = target.claimToReplace(ledger, file);
      claim = new Claim(target.writer(), 0, "");
      if (!file.holdsChanges() && !isWhole()) {
        throw new IllegalStateException("a whole-table file was given only some of its rows");
      }
      // Each open file has buffers, and a change file has no name until the log has a number.
      if (staged.isEmpty() && !file.holdsChanges()) {
        draft = new FileDraft(folder, file.pattern(), plan.schema(), plan.options());
      }
    }

    private boolean isWhole() {
      return header.content() == Content.SNAPSHOT && !header.partial();
    }

    boolean hasFile() {
      return header.content() == Content.SNAPSHOT || !waiting.isEmpty();
    }

    void add(Change change, RowBatch rows) {
      if (rows.size() == 0 || (change == Change.DELETE && isWhole())) {
        return;
      }
      if (draft == null) {
        waiting.add(new Spilled(change, spill.append(BatchCodec.encode(rows))));
      } else {
        draft.write(rows);
      }
      target.progress().written(target.name(), plan.name(), rows.size());
    }

    void finish(Position position) {
      FileDraft whole = file.holdsChanges() ? changeFile(position) : tableFile();
      formulas = whole.finish();
      deleteLeftoversBeside(whole.path());
    }

    private FileDraft tableFile() {
      FileDraft rows =
          draft == null
              ? new FileDraft(folder, file.pattern(), plan.schema(), plan.options())
              : draft;
      draft = rows;
      replay((change, batch) -> rows.write(batch));
      Written before = written.get(file.id());
      if (before != null
          && !header.deletesConfirmed()
          && !target.options().has(RunOptions.Flag.ALLOW_DELETES, plan.name())) {
        DeleteGuard.check(
            file.pattern() + " in `" + target.name() + "`",
            before.rows() - rows.rows(),
            before.rows(),
            header.maxDeletes());
      }
      return rows;
    }

    private FileDraft changeFile(Position position) {
      String content =
          Fingerprint.of(
              from == null ? "" : from.manifestHash(), position.manifestHash(), file.definition());
      long last = oldClaim == null ? FolderTarget.highestNumber(folder, file) : oldClaim.number();
      boolean redone =
          oldClaim != null
              && oldClaim.content().equals(content)
              && oldClaim.writer().id().equals(target.writer().id());
      // A replay, a rebuild or a feed that begins again must still come after what is there.
      long number = redone ? last : Math.max(position.sequence(), last + 1);
      if (!redone && !folder.list(file.path(number)).isEmpty()) {
        number = FolderTarget.highestNumber(folder, file) + 1;
      }
      claim = new Claim(target.writer(), number, content);
      ChangeRows changes = new ChangeRows(plan.schema(), isWhole() && last > 0);
      FileDraft rows = new FileDraft(folder, file.path(number), changes.schema(), plan.options());
      draft = rows;
      replay((change, batch) -> rows.write(changes.of(change, batch)));
      return rows;
    }

    private void replay(BiConsumer<Change, RowBatch> sink) {
      TableSchema schema = plan.schema();
      for (Spilled batch : waiting) {
        sink.accept(
            batch.change(),
            BatchCodec.decode(
                spill.read(batch.block()),
                batch.change() == Change.UPSERT ? schema.types() : schema.keyTypes()));
      }
    }

    void claim() {
      if (!claim.equals(oldClaim) && !ledger.replace(file, oldClaim, claim)) {
        throw new Overtaken(target.name());
      }
    }

    void publish() {
      FileDraft rows = requireNonNull(draft);
      if (file.holdsChanges()) {
        // One that is there is this very log's, from a run that was cut short.
        if (!rows.upload().create() && FolderTarget.sizeBytes(folder, rows.path()) < 0) {
          throw new Failure(
              rows.path() + " in `" + target.name() + "` is there, and is not a file", "Remove it");
        }
        written.put(file.id(), new Written(file.definition(), 0, 0));
      } else {
        rows.upload().replace();
        written.put(
            file.id(),
            new Written(
                file.definition(), rows.rows(), FolderTarget.sizeBytes(folder, rows.path())));
      }
      if (formulas > 0) {
        target
            .progress()
            .notice(
                "%d %s of %s got a leading ' so that a spreadsheet does not run %s; `csv: {exact: true}` leaves it out"
                    .formatted(
                        formulas,
                        formulas == 1 ? "value" : "values",
                        rows.path(),
                        formulas == 1 ? "it" : "them"));
      }
    }

    void close() {
      if (draft != null) {
        draft.close();
      }
    }
  }
}
