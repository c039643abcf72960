package dev.rowferry.agent.files;

import dev.rowferry.agent.apply.Apply;
import dev.rowferry.agent.apply.Target;
import dev.rowferry.agent.apply.WriterId;
import dev.rowferry.agent.files.FolderLedger.Claim;
import dev.rowferry.agent.files.FolderLedger.Written;
import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Progress;
import dev.rowferry.agent.work.RunOptions;
import dev.rowferry.proto.connection.FolderSpec;
import dev.rowferry.proto.failure.Failure;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.store.folder.Folder;
import dev.rowferry.store.folder.Folders;
import dev.rowferry.store.log.Position;
import dev.rowferry.store.row.TableName;
import java.nio.file.Path;
import java.time.Clock;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A folder that logs are applied to, as data files. */
public record FolderTarget(
    FolderSpec spec,
    WriterId writer,
    RunOptions options,
    Progress progress,
    Path scratch,
    Clock clock)
    implements Target {
  @Override
  public String name() {
    return spec.name();
  }

  @Override
  public Optional<Position> position() {
    try (Folder folder = Folders.open(spec)) {
      return Optional.ofNullable(new FolderLedger(folder, writer).standing().position());
    }
  }

  @Override
  public Map<String, String> notes() {
    try (Folder folder = Folders.open(spec)) {
      return new FolderLedger(folder, writer).standing().notes();
    }
  }

  @Override
  public boolean needsWhole(TargetPlan plan) {
    return !plan.writesChangeFiles();
  }

  @Override
  public Set<TableName> stale(List<TargetPlan> plans) {
    Set<TableName> stale = new HashSet<>();
    try (Folder folder = Folders.open(spec)) {
      FolderLedger ledger = new FolderLedger(folder, writer);
      Map<String, Written> files = ledger.standing().files();
      for (FilePlan file : FilePlan.of(plans)) {
        Claim claim = claimToReplace(ledger, file);
        Written written = files.get(file.id());
        if (claim == null
            || !claim.writer().id().equals(writer.id())
            || written == null
            || !written.definition().equals(file.definition())
            || (!file.holdsChanges() && sizeBytes(folder, file.pattern()) != written.sizeBytes())) {
          stale.add(file.plan().name());
        }
      }
    }
    return stale;
  }

  @Override
  public Apply begin(@Nullable Position from, List<TargetPlan> plans) {
    List<FilePlan> files = FilePlan.of(plans);
    Folder folder = Folders.open(spec);
    try {
      return new FolderApply(this, new FolderLedger(folder, writer), from, files);
    } catch (RuntimeException e) {
      folder.close();
      throw e;
    }
  }

  /** The claim that stands on a path, if any does. Throws if the path is not this writer's. */
  @Nullable Claim claimToReplace(FolderLedger ledger, FilePlan file) {
    Claim claim = ledger.claim(file).orElse(null);
    if (options.has(RunOptions.Flag.ADOPT)
        || (claim != null && claim.writer().id().equals(writer.id()))) {
      return claim;
    }
    // As with tables, a claim ends with its file.
    boolean there =
        file.holdsChanges()
            ? claim != null || highestNumber(ledger.folder(), file) > 0
            : sizeBytes(ledger.folder(), file.pattern()) > 0;
    if (there && claim != null) {
      throw new Failure(
          "%s in `%s` is claimed by %s"
              .formatted(file.pattern(), name(), claim.writer().description()),
          "Write to another file with `into`, or take it over with --adopt");
    }
    if (there && file.plan().options().otherRows() != OtherRows.DELETE) {
      throw new Failure(
          "`%s` already has %s, which this job did not write".formatted(name(), file.pattern()),
          "Write to another file with `into`, or take it over with --adopt or `other_rows: delete`");
    }
    return claim;
  }

  /** Of the change files that are there; 0 if there are none. */
  static long highestNumber(Folder folder, FilePlan file) {
    String pattern = file.pattern();
    Pattern numbered =
        Pattern.compile(
            Pattern.quote(pattern).replace(TargetPlan.SEQUENCE, "\\E([0-9]{10,18})\\Q"));
    return folder.list(pattern.substring(0, pattern.indexOf(TargetPlan.SEQUENCE))).stream()
        .map(entry -> numbered.matcher(entry.path()))
        .mapToLong(match -> match.matches() ? Long.parseLong(match.group(1)) : 0)
        .max()
        .orElse(0);
  }

  /** -1 if there is no such file. */
  static long sizeBytes(Folder folder, String path) {
    return folder.list(path).stream()
        .filter(entry -> entry.path().equals(path))
        .mapToLong(Folder.Entry::sizeBytes)
        .findFirst()
        .orElse(-1);
  }
}
