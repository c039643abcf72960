package dev.rowferry.proto.job;

import static dev.rowferry.proto.yaml.Form.Scalar.AMOUNT;
import static dev.rowferry.proto.yaml.Form.Scalar.COUNT;
import static dev.rowferry.proto.yaml.Form.Scalar.DURATION;
import static dev.rowferry.proto.yaml.Form.Scalar.FLAG;
import static dev.rowferry.proto.yaml.Form.Scalar.TEXT;
import static dev.rowferry.proto.yaml.Form.key;

import dev.rowferry.proto.connection.ConnectionKeys;
import dev.rowferry.proto.yaml.Form;
import dev.rowferry.proto.yaml.Form.Choice;
import dev.rowferry.proto.yaml.Form.Either;
import dev.rowferry.proto.yaml.Form.ListOf;
import dev.rowferry.proto.yaml.Form.MapOf;
import dev.rowferry.proto.yaml.Form.Section;

/** Every key of a job file. The parser reads no key that is not here. */
public final class JobKeys {
  private static final Form TEXTS = new ListOf(TEXT);

  static final Section SHAPING =
      Section.of(
          key("filter", TEXT, "Keep the rows that meet this condition."),
          key("set", new MapOf(TEXT), "Columns to replace or add, as expressions."),
          key("rename", new MapOf(TEXT), "Old and new column names."),
          key("select", TEXTS, "The columns to keep, in order."),
          key("drop", TEXTS, "Columns to leave out."),
          key("check", TEXTS, "Conditions that each row must meet."),
          key("limit", COUNT, "At most this many rows, lowest keys first."));

  static final Section CSV =
      Section.of(
          key("delimiter", TEXT, "One character, or `tab`."),
          key("header", FLAG, "Whether the first row names the columns."),
          key("encoding", TEXT, "The character set."),
          key("exact", FLAG, "Write text that looks like a formula unchanged."));

  static final Section DOCUMENT =
      Section.of(
          key("column", TEXT, "The JSON or XML column: its name or 0-based index."),
          key("path", TEXT, "Where the rows are in each document."),
          key("keep_as", TEXT, "A column that keeps the document."));

  static final Section CHANGES =
      Section.of(
          key("order_by", TEXTS, "The columns that order the change records."),
          key("deleted_when", TEXT, "The condition that marks a delete."));

  static final Section SOURCE_TABLE =
      Section.of(
              key("query", TEXT, "SQL in the source's language."),
              key("where", TEXT, "A condition in the source's language."),
              key("join", TEXTS, "Tables to join along their foreign keys."),
              key("file", TEXT, "A CSV, JSON Lines or Parquet file in the folder."),
              key(
                  "document",
                  new Either(TEXT, DOCUMENT),
                  "Turn a JSON or XML column into rows and columns."),
              key("key", TEXTS, "The columns that identify a row."),
              key("capture", Choice.of(Capture.values()), "How changes are found."),
              key("watermark", TEXT, "A column that grows whenever its row changes."),
              key("lookback", DURATION, "How far before the last run to read again."),
              key("full_every", DURATION, "How often an incremental table is compared in full."),
              key("start_at", TEXT, "The first value of the run parameters."),
              key("changes", CHANGES, "The query returns change records."),
              key("deletes", FLAG, "Whether deletes are propagated."),
              key("max_deletes", AMOUNT, "Stop a run that would delete more than this."),
              key("csv", CSV, "How the file is spelled."))
          .plus(SHAPING);

  static final Section RELATION =
      Section.of(
          key("from", TEXTS, "The child's columns, each as table.column."),
          key("to", TEXTS, "The parent's columns, each as table.column."));

  static final Section SUBSET =
      Section.of(
          key("root", TEXT, "The table that the subset starts from."),
          key("where", TEXT, "Which root rows, in the source's language."),
          key("limit", AMOUNT, "At most this many root rows, lowest keys first."),
          key("traverse", Choice.of(Subset.Traverse.values()), "Which references to follow."),
          key("relations", new ListOf(RELATION), "References that the schema does not declare."),
          key("whole", TEXTS, "Tables copied in full."),
          key("skip", TEXTS, "Child tables to leave out."));

  static final Section SOURCE =
      Section.of(
          key("connection", TEXT, "The connection to read."),
          key("tables", tables(SOURCE_TABLE), "Names or patterns; every table by default."),
          key("exclude", TEXTS, "Names or patterns to leave out."),
          key("subset", SUBSET, "Some rows of one table, with the rows that they need."));

  static final Section TARGET_TABLE =
      Section.of(
              key("schema", TEXT, "The schema to write to."),
              key("into", TEXT, "The table or file to write to."),
              key("operation", Choice.of(Operation.values()), "What is done with each row."),
              key(
                  "other_rows",
                  Choice.of(OtherRows.values()),
                  "What becomes of rows that this job did not write."),
              key("scope", new MapOf(TEXT), "Constant key columns that confine the job."),
              key("soft_delete", TEXT, "A column to stamp in place of deleting."),
              key("keep_on_null", FLAG, "Keep the target's value where the source has NULL."),
              key("create", Choice.of(Create.values()), "What a missing table gets."),
              key("drift", Choice.of(Drift.values()), "What to do when columns change."),
              key("allow_loss", new ListOf(Choice.of(Loss.values())), "Losses to accept."),
              key("max_rejects", COUNT, "How many rows may be set aside."),
              key("before", TEXTS, "SQL to run before each apply."),
              key("after", TEXTS, "SQL to run after each apply."),
              key("csv", CSV, "How the file is spelled."))
          .plus(SHAPING);

  static final Section TARGET =
      Section.of(
              key("connection", TEXT, "The connection to write to."),
              key("only", TEXTS, "The only tables that this target gets."),
              key("tables", tables(TARGET_TABLE), "Options for single tables."))
          .plus(TARGET_TABLE);

  static final Section PUBLISH =
      Section.of(
          key("drop", TEXT, "The folder connection to publish to."),
          key("feed", TEXT, "The feed's name."),
          key("keep", DURATION, "How long logs are kept."));

  static final Section SUBSCRIBE =
      Section.of(
          key("drop", TEXT, "The folder connection to read."),
          key("feed", TEXT, "The feed's name."),
          key("stale_after", DURATION, "Fail when the heartbeat is older than this."),
          key("id", TEXT, "The only feed id to accept."));

  static final Section AFTER =
      Section.of(
          key("job", TEXT, "The job to follow."),
          key("when", Choice.of(Schedule.When.values()), "How its run must have ended."));

  private static final Section TIMING =
      Section.of(
          key("timezone", TEXT, "The time zone of the cron expression."),
          key("every", DURATION, "Run at this interval."),
          key("after", new Either(TEXT, AFTER), "Run after another job."));

  static final Section SCHEDULE =
      Section.of(key("cron", TEXT, "A five-field cron expression.")).plus(TIMING);

  public static final Section JOB =
      Section.of(
              key("name", TEXT, "The job's name; the file's by default."),
              key("description", TEXT, "What the job is for."),
              key("schedule", new Either(TEXT, SCHEDULE), "A five-field cron expression."),
              key("retries", COUNT, "How often a passing fault is retried."),
              key("agent", TEXT, "The agent or pool that runs it under a controller."),
              key("notify", TEXTS, "Webhooks told of failure, staleness and recovery."),
              key(
                  "connections",
                  ConnectionKeys.CONNECTIONS,
                  "Connections of a job that runs locally."),
              key("source", new Either(TEXT, SOURCE), "What to read."),
              key("publish", PUBLISH, "The feed to write."),
              key("subscribe", SUBSCRIBE, "The feed to follow."),
              key("targets", new ListOf(new Either(TEXT, TARGET)), "Where to write."))
          .plus(TIMING);

  private JobKeys() {}

  private static Form tables(Section options) {
    return new ListOf(new Either(TEXT, new MapOf(options)));
  }
}
