package dev.rowferry.proto.connection;

import static java.util.Objects.requireNonNull;

import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.yaml.Fields;
import dev.rowferry.proto.yaml.Form;
import dev.rowferry.proto.yaml.Value;
import dev.rowferry.proto.yaml.Yaml;
import java.io.IOException;
import java.io.StringReader;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads connections. This is the one place where environment variables are expanded. */
public final class ConnectionParser {
  private static final Pattern VARIABLE = Pattern.compile("\\$(\\$?)\\{([A-Za-z_][A-Za-z0-9_]*)}");

  private final String name;
  private final Fields fields;
  private final Path baseDir;
  private final Map<String, String> environment;

  private ConnectionParser(
      String name, Fields fields, Path baseDir, Map<String, String> environment) {
    this.name = name;
    this.fields = fields;
    this.baseDir = baseDir;
    this.environment = environment;
  }

  /** The connections of a {@code connections.yaml}, which are read-only unless they say so. */
  public static Map<String, ConnectionDefinition> parse(Path file) {
    return Yaml.parse(Yaml.read(file), file.toString())
        .flatMap(root -> root.fields(ConnectionKeys.FILE).get("connections"))
        .map(
            block ->
                definitions(
                    block, requireNonNull(file.toAbsolutePath().getParent()), Grants.READ_ONLY))
        .orElse(Map.of());
  }

  /** Checks the keys of a {@code connections} block now, and its values when each is used. */
  public static Map<String, ConnectionDefinition> definitions(
      Value block, Path baseDir, Grants defaults) {
    Map<String, ConnectionDefinition> definitions = new LinkedHashMap<>();
    if (!block.isNull()) {
      block
          .entries()
          .forEach(
              (name, value) -> {
                Fields fields =
                    value.isMap()
                        ? value.fields(ConnectionKeys.CONNECTION)
                        : value.asField("url", ConnectionKeys.CONNECTION);
                definitions.put(
                    name,
                    environment ->
                        new ConnectionParser(name, fields, baseDir, environment).spec(defaults));
              });
    }
    return definitions;
  }

  public static boolean hasVariable(String text) {
    return VARIABLE.matcher(text).find();
  }

  private ConnectionSpec spec(Grants defaults) {
    Grants grants =
        new Grants(
            fields.get("write", Value::flag, defaults.write()),
            fields.get("preview", Value::flag, defaults.preview()),
            fields.get("approve", Value::flag, defaults.approve()));
    if (fields.has("properties")) {
      return database(grants);
    }
    String url = expand(fields.require("url")).strip();
    if (url.matches("(?is)https?://.*")) {
      allowOnly(ConnectionKeys.COMMON, "a webhook");
      return new WebhookSpec(name, url, grants);
    }
    return FolderSpec.Kind.of(url)
        .<ConnectionSpec>map(kind -> folder(url, kind, grants))
        .orElseGet(() -> database(grants));
  }

  private DatabaseSpec database(Grants grants) {
    allowOnly(ConnectionKeys.COMMON.plus(ConnectionKeys.DATABASE), "a database");
    Path file = path("properties");
    Map<String, String> stored = file == null ? Map.of() : properties(file);
    Function<String, @Nullable String> setting =
        key -> fields.has(key) ? text(key) : stored.get(key);
    String url = setting.apply("url");
    if (url == null || !url.strip().matches("(?s)[A-Za-z][A-Za-z0-9+.-]+:.+")) {
      throw fields
          .place()
          .invalid(
              "the connection `" + name + "` has no usable `url`",
              "Give one such as postgresql://host/database, sqlite:FILE, s3://bucket or file:FOLDER");
    }
    String batch = stored.get("batchcount");
    if (batch != null && !batch.matches("0*[1-9][0-9]{0,8}")) {
      throw new InvalidInput(
          "batchCount in " + file + " is not a number of rows", "Give a whole number above 0");
    }
    return new DatabaseSpec(
        name,
        url.strip(),
        setting.apply("user"),
        setting.apply("password"),
        setting.apply("driver"),
        path("driver_jar"),
        maskSecret(),
        batch == null ? null : Integer.valueOf(batch),
        file == null || fields.has("url") ? baseDir : requireNonNull(file.getParent()),
        grants);
  }

  /** By lower-case key. Other keys are left alone: such files are shared with other programs. */
  private Map<String, String> properties(Path file) {
    Properties properties = new Properties();
    try {
      properties.load(new StringReader(Yaml.read(file)));
    } catch (IOException | IllegalArgumentException e) {
      throw new InvalidInput(
          file + " is not a valid .properties file", "Write each backslash twice");
    }
    Map<String, String> settings = new HashMap<>();
    for (String written : properties.stringPropertyNames()) {
      String key = written.toLowerCase(Locale.ROOT).replace("username", "user");
      if (Set.of("driver", "url", "user", "password", "batchcount").contains(key)) {
        String value = expand(properties.getProperty(written), fields.require("properties"));
        if (key.equals("url") && value.strip().matches("(?s)[\"'].*")) {
          throw new InvalidInput(
              file + " has quotes around its `url`, which a .properties file takes as part of it",
              "Remove the quotes around each value");
        }
        if (key.equals("password") || !value.isBlank()) {
          settings.put(key, key.equals("password") ? value : value.strip());
        }
      }
    }
    return settings;
  }

  private FolderSpec folder(String url, FolderSpec.Kind kind, Grants grants) {
    Form.Section common = ConnectionKeys.COMMON.plus(ConnectionKeys.FOLDER);
    switch (kind) {
      case FILE -> allowOnly(common, "a local folder");
      case S3 ->
          allowOnly(common.plus(ConnectionKeys.CLOUD).plus(ConnectionKeys.S3), "an S3 folder");
      case AZURE ->
          allowOnly(
              common.plus(ConnectionKeys.CLOUD).plus(ConnectionKeys.AZURE), "an Azure folder");
    }
    fields.exclude("connection_string", "account", "sas");
    if (fields.has("access_key") || fields.has("secret_key")) {
      fields.require("access_key");
      fields.require("secret_key");
    }
    FolderSpec spec =
        new FolderSpec(
            name,
            url,
            text("endpoint"),
            text("region"),
            text("access_key"),
            text("secret_key"),
            text("connection_string"),
            text("account"),
            text("sas"),
            fields.get("recipients", this::keys, KeyList.NONE),
            fields.get("publishers", this::keys, KeyList.NONE),
            maskSecret(),
            baseDir,
            grants);
    if (kind != FolderSpec.Kind.FILE && spec.bucket().isEmpty()) {
      throw fields
          .require("url")
          .invalid(
              "names no bucket or container",
              "Write s3://bucket/prefix or azure://container/prefix");
    }
    return spec;
  }

  private KeyList keys(Value value) {
    Function<Value, List<String>> list =
        keys -> keys.items().stream().map(key -> expand(key).strip()).toList();
    return value.isMap()
        ? new KeyList(List.of(), value.entries(list))
        : new KeyList(list.apply(value), Map.of());
  }

  private void allowOnly(Form.Section section, String kind) {
    for (String key : fields.names()) {
      if (!section.names().contains(key)) {
        throw fields
            .require(key)
            .invalid("does not apply to " + kind, "Remove it, or correct the `url`");
      }
    }
  }

  private @Nullable String maskSecret() {
    String secret = text("mask_secret");
    if (secret != null && secret.isEmpty()) {
      throw fields
          .require("mask_secret")
          .invalid("is empty", "Give a long random text, or remove the key");
    }
    return secret;
  }

  private @Nullable String text(String key) {
    return fields.orNull(key, this::expand);
  }

  private @Nullable Path path(String key) {
    try {
      return fields.orNull(key, value -> baseDir.resolve(expand(value)).normalize());
    } catch (InvalidPathException e) {
      throw fields.require(key).invalid("is not a path", "Correct it");
    }
  }

  private String expand(Value value) {
    return expand(value.literal(), value);
  }

  private String expand(String text, Value origin) {
    return VARIABLE
        .matcher(text)
        .replaceAll(
            match -> {
              String value =
                  match.group(1).isEmpty()
                      ? environment.get(match.group(2))
                      : match.group().substring(1);
              if (value == null) {
                throw origin
                    .place()
                    .invalid(
                        "the connection `"
                            + name
                            + "` needs the environment variable "
                            + match.group(2)
                            + ", which is not set",
                        "Set it where Rowferry runs");
              }
              return Matcher.quoteReplacement(value);
            });
  }
}
