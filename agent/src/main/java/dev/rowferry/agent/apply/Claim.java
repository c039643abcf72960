package dev.rowferry.agent.apply;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.rowferry.agent.plan.TargetPlan;
import dev.rowferry.agent.work.Fingerprint;
import dev.rowferry.proto.job.Operation;
import dev.rowferry.store.row.Column;
import dev.rowferry.store.row.TableName;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * A writer's hold on some rows of a table, and how far those rows can be trusted.
 *
 * @param table the table's fingerprint
 * @param scope the constant columns of its rows; empty for all rows
 * @param mirror whether it keeps other mirrors out
 * @param definition of the plan that last wrote it; empty if none has yet committed
 * @param filled whether the table had rows then
 * @param unfinished whether the writer has yet to give the table its key or its indexes
 */
record Claim(
    String table,
    String tableName,
    Map<String, String> scope,
    WriterId writer,
    boolean mirror,
    String definition,
    WrittenColumns written,
    boolean filled,
    boolean unfinished) {

  /** In place of a definition, for a table that has missed changes. */
  static final String LAPSED = "-";

  /** Before anything is written. */
  static Claim of(TargetPlan plan, TableName table, WriterId writer) {
    boolean mirror = plan.options().operation() == Operation.MIRROR;
    return new Claim(
        Fingerprint.of(table),
        table.toString(),
        plan.options().scope(),
        writer,
        mirror,
        "",
        WrittenColumns.NONE,
        false,
        false);
  }

  String id() {
    return Fingerprint.of(table, scopeText(), mirror ? "" : writer.id());
  }

  /** The table of the keys that the job wrote. Keys of another shape start a new one. */
  TableName writtenKeys(List<Column> key) {
    String id = Fingerprint.of(id(), Fingerprint.of(key.stream().map(Column::name).toList()));
    return TableName.of("rowferry_keys_" + id.substring(0, 16));
  }

  Claim with(String newDefinition, boolean nowFilled, boolean nowUnfinished) {
    return new Claim(
        table, tableName, scope, writer, mirror, newDefinition, written, nowFilled, nowUnfinished);
  }

  /** Once this plan's rows are in. */
  Claim after(TargetPlan plan, boolean nowFilled, boolean nowUnfinished) {
    WrittenColumns columns = WrittenColumns.of(plan.schema());
    return new Claim(
        table,
        tableName,
        scope,
        writer,
        mirror,
        plan.definition(),
        columns,
        nowFilled,
        nowUnfinished);
  }

  /** Scopes are apart only if a column differs even to a target that ignores case and padding. */
  boolean overlaps(Claim other) {
    return mirror
        && other.mirror
        && table.equals(other.table)
        && scope.entrySet().stream()
            .noneMatch(
                mine ->
                    other.scope.containsKey(mine.getKey())
                        && !mine.getValue()
                            .strip()
                            .equalsIgnoreCase(
                                requireNonNull(other.scope.get(mine.getKey())).strip()));
  }

  String scopeText() {
    return new TreeMap<>(scope)
        .entrySet().stream()
            .map(
                e ->
                    URLEncoder.encode(e.getKey(), UTF_8)
                        + "="
                        + URLEncoder.encode(e.getValue(), UTF_8))
            .collect(joining("&"));
  }

  static Map<String, String> parseScope(String text) {
    return Pattern.compile("&")
        .splitAsStream(text)
        .filter(pair -> !pair.isEmpty())
        .map(pair -> pair.split("=", 2))
        .collect(
            Collectors.toMap(
                pair -> URLDecoder.decode(pair[0], UTF_8),
                pair -> URLDecoder.decode(pair[1], UTF_8)));
  }
}
