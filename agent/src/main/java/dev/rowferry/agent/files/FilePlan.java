package dev.rowferry.agent.files;

import static java.util.Objects.requireNonNullElse;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.job.Create;
import dev.rowferry.proto.job.CsvOptions;
import dev.rowferry.proto.job.Drift;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.proto.job.OtherRows;
import dev.rowferry.proto.job.TargetOptions;
import dev.rowferry.store.row.TableName;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/**
 * Where in a folder a table goes.
 *
 * @param pattern a path, which for change files has {@link TargetPlan#SEQUENCE} in it
 */
record FilePlan(TargetPlan plan, String pattern) {
  private static final String TABLE = "{table}";
  private static final Pattern UNSAFE = Pattern.compile("^\\.|[/\\\\%{}:*?\"<>|\\p{Cc}]");

  static List<FilePlan> of(List<TargetPlan> plans) {
    List<FilePlan> files = plans.stream().map(FilePlan::of).toList();
    Map<String, TableName> taken = new HashMap<>();
    for (FilePlan file : files) {
      // Some disks take names that differ in case as the same.
      TableName rival = taken.put(file.pattern.toLowerCase(Locale.ROOT), file.plan.name());
      if (rival != null) {
        throw new InvalidInput(
            "Both %s and %s would go into %s".formatted(rival, file.plan.name(), file.pattern),
            "Give each its own `into`, or put {table} in it");
      }
    }
    return files;
  }

  private static FilePlan of(TargetPlan plan) {
    TargetOptions options = plan.options();
    String path =
        (options.schema() == null ? "" : options.schema() + "/")
            + requireNonNullElse(options.into(), TABLE + ".csv");
    // A table's name comes from a log, so it may say nothing about folders.
    String name =
        UNSAFE
            .matcher(plan.name().toString())
            .replaceAll(match -> "%%%02X".formatted((int) match.group().charAt(0)));
    FilePlan file = new FilePlan(plan, path.replace(TABLE, name));
    file.check();
    return file;
  }

  private void check() {
    TargetOptions options = plan.options();
    FileFormat.of(pattern);
    refuse("operation", options.operation() != Operation.MIRROR);
    refuse("other_rows: keep", options.otherRows() == OtherRows.KEEP);
    refuse("soft_delete", options.softDelete() != null);
    refuse("keep_on_null", options.keepOnNull());
    refuse("max_rejects", options.maxRejects() > 0);
    refuse("before", !options.before().isEmpty());
    refuse("after", !options.after().isEmpty());
    refuse("create: never", options.create() == Create.NEVER);
    refuse("drift: stop", options.drift() == Drift.STOP);
    if (pattern.replace(TargetPlan.SEQUENCE, "").matches("(?s).*\\{.*}.*")) {
      throw new InvalidInput(
          "`into` has a placeholder that is not known, in " + pattern, "Use {table} or {sequence}");
    }
    if (pattern.toLowerCase(Locale.ROOT).startsWith(FolderLedger.FOLDER)) {
      throw new InvalidInput(FolderLedger.FOLDER + " is Rowferry's own", "Change `into`");
    }
    if (holdsChanges() && plan.schema().indexOf(ChangeRows.OPERATION_COLUMN) >= 0) {
      throw new InvalidInput(
          "The change files of %s get a column %s, which the table already has"
              .formatted(plan.name(), ChangeRows.OPERATION_COLUMN),
          "Give the table's own another name with `rename`");
    }
  }

  private void refuse(String key, boolean used) {
    if (used) {
      throw new InvalidInput(
          "`" + key + "` applies to a database's tables, not to the file " + pattern,
          "Take it out of this target");
    }
  }

  boolean holdsChanges() {
    return plan.writesChangeFiles();
  }

  /** Padded, so that names sort in the order in which their changes apply. */
  String path(long number) {
    return pattern.replace(TargetPlan.SEQUENCE, String.format(Locale.ROOT, "%010d", number));
  }

  /** Changes when the files that are there are no longer those that the job would write. */
  String definition() {
    CsvOptions csv = plan.options().csv();
    return Fingerprint.of(
        plan.definition(),
        Fingerprint.of(plan.schema().columnNames()),
        Fingerprint.of(List.copyOf(plan.options().scope().values())),
        "%s %s %s %s"
            .formatted(csv.delimiter(), csv.header(), csv.encodingOrUtf8().name(), csv.exact()));
  }

  String id() {
    return Fingerprint.of(pattern);
  }
}
