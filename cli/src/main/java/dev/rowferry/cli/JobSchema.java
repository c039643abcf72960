package dev.rowferry.cli;

import dev.rowferry.proto.job.JobKeys;
import dev.rowferry.proto.yaml.Form;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A JSON Schema of job files, made from the table of keys that the parser reads by. */
final class JobSchema {
  private static final String VARIABLE = "\\$\\{.+\\}";

  private JobSchema() {}

  static Map<String, Object> schema() {
    Map<String, Object> schema =
        Json.object("$schema", "http://json-schema.org/draft-07/schema#", "title", "Rowferry job");
    schema.putAll(of(JobKeys.JOB));
    schema.put(
        "oneOf",
        List.of(
            required("source", "targets"),
            required("source", "publish"),
            required("subscribe", "targets")));
    return schema;
  }

  private static Map<String, Object> of(Form form) {
    if (form instanceof Form.Section section) {
      Map<String, Object> properties = new LinkedHashMap<>();
      for (Form.Key key : section.keys()) {
        Map<String, Object> property = Json.object("description", key.meaning());
        property.putAll(of(key.form()));
        properties.put(key.name(), property);
      }
      return Json.object(
          "type",
          List.of("object", "null"),
          "properties",
          properties,
          "additionalProperties",
          false);
    }
    if (form instanceof Form.MapOf map) {
      // In `set`, a bare null is the expression NULL.
      return Json.object(
          "type", "object", "additionalProperties", anyOf(of(map.value()), type("null")));
    }
    if (form instanceof Form.ListOf list) {
      return anyOf(Json.object("type", "array", "items", of(list.item())), of(list.item()));
    }
    if (form instanceof Form.Either either) {
      return anyOf(of(either.first()), of(either.second()));
    }
    if (form instanceof Form.Choice choice) {
      return Json.object("enum", choice.words());
    }
    return switch ((Form.Scalar) form) {
      // The parser takes any scalar as it is spelled.
      case TEXT -> type("string", "number", "boolean");
      case FLAG -> anyOf(type("boolean"), text("^(yes|no|on|off)$|" + VARIABLE));
      case COUNT -> anyOf(count(), text("^[0-9_]+$"));
      case DURATION -> anyOf(Json.object("const", 0), text("^(\\s*[0-9]+\\s*[A-Za-z]+)+$"));
      case AMOUNT -> anyOf(count(), text("^[0-9.]+ ?%$"));
    };
  }

  private static Map<String, Object> required(String... keys) {
    return Json.object("required", List.of(keys));
  }

  private static Map<String, Object> anyOf(Object first, Object second) {
    return Json.object("anyOf", List.of(first, second));
  }

  private static Map<String, Object> type(String... types) {
    return Json.object("type", List.of(types));
  }

  private static Map<String, Object> count() {
    return Json.object("type", "integer", "minimum", 0);
  }

  private static Map<String, Object> text(String pattern) {
    return Json.object("type", "string", "pattern", pattern);
  }
}
