package dev.rowferry.proto.job;

import dev.rowferry.proto.yaml.Fields;
import dev.rowferry.proto.yaml.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

final class TargetParser {
  private TargetParser() {}

  static List<TargetSpec> targets(Value value) {
    if (value.items().isEmpty()) {
      throw value.invalid("is empty", "List at least one target");
    }
    return value.items().stream().map(TargetParser::target).toList();
  }

  private static TargetSpec target(Value value) {
    if (!value.isMap()) {
      return TargetSpec.of(value.text());
    }
    Fields target = value.fields(JobKeys.TARGET);
    TargetOptions defaults = options(target, TargetOptions.DEFAULT);
    List<TargetTable> tables = new ArrayList<>();
    target
        .get("tables")
        .ifPresent(
            named ->
                TableParser.tables(named, JobKeys.TARGET_TABLE)
                    .forEach(
                        (name, table) ->
                            tables.add(new TargetTable(name, options(table, defaults)))));
    return new TargetSpec(
        target.require("connection").text(),
        target.get("only", TableParser::someNames, List.of()),
        defaults,
        tables);
  }

  private static TargetOptions options(Fields fields, TargetOptions base) {
    Operation operation =
        fields.get("operation", value -> value.choice(Operation.class), base.operation());
    OtherRows otherRows = fields.orNull("other_rows", value -> value.choice(OtherRows.class));
    if (otherRows == OtherRows.DELETE && operation != Operation.MIRROR) {
      throw fields
          .require("other_rows")
          .invalid("can be `delete` only for a mirror", "Remove it, or remove `operation`");
    }
    return new TargetOptions(
        fields.get("schema").map(TableParser::confined).orElse(base.schema()),
        fields.get("into").map(TableParser::confined).orElse(base.into()),
        operation,
        otherRows == null && operation == Operation.MIRROR ? base.otherRows() : otherRows,
        TableParser.merge(
            base.scope(),
            fields.get("scope", value -> value.entries(TargetParser::constant), Map.of())),
        fields.get("soft_delete").map(Value::text).orElse(base.softDelete()),
        fields.get("keep_on_null", Value::flag, base.keepOnNull()),
        fields.get("create", value -> value.choice(Create.class), base.create()),
        fields.get("drift", value -> value.choice(Drift.class), base.drift()),
        fields.get("allow_loss", TargetParser::losses, base.allowLoss()),
        fields.get("max_rejects", value -> value.count(0, Long.MAX_VALUE), base.maxRejects()),
        fields.get("before", Value::texts, base.before()),
        fields.get("after", Value::texts, base.after()),
        TableParser.csv(fields, base.csv()),
        TableParser.shaping(fields, base.shaping()));
  }

  private static String constant(Value value) {
    if (value.isNull()) {
      throw value.invalid("becomes part of the key, so it cannot be NULL", "Give it a value");
    }
    return value.literal();
  }

  private static Set<Loss> losses(Value value) {
    return value.items().stream().map(item -> item.choice(Loss.class)).collect(Collectors.toSet());
  }
}
