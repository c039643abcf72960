package dev.rowferry.proto.connection;

import static dev.rowferry.proto.yaml.Form.Scalar.FLAG;
import static dev.rowferry.proto.yaml.Form.Scalar.TEXT;
import static dev.rowferry.proto.yaml.Form.key;

import dev.rowferry.proto.yaml.Form;
import dev.rowferry.proto.yaml.Form.Either;
import dev.rowferry.proto.yaml.Form.ListOf;
import dev.rowferry.proto.yaml.Form.MapOf;
import dev.rowferry.proto.yaml.Form.Section;

/** Every key of a connection, by the kind that takes it. */
public final class ConnectionKeys {
  private static final Form KEYS = new Either(new ListOf(TEXT), new MapOf(new ListOf(TEXT)));

  static final Section COMMON =
      Section.of(
          key("url", TEXT, "A database, a folder or a webhook."),
          key("write", FLAG, "Whether jobs may write to it."),
          key("preview", FLAG, "Whether the controller may see sample rows."),
          key("approve", FLAG, "Hold new and changed jobs until they are approved here."),
          key("mask_secret", TEXT, "The secret that masks derive from."));

  static final Section DATABASE =
      Section.of(
          key("user", TEXT, "The account."),
          key("password", TEXT, "Its password."),
          key("properties", TEXT, "A file with driver, url, user, password and batchCount."),
          key("driver", TEXT, "The JDBC driver's class."),
          key("driver_jar", TEXT, "A jar that holds the JDBC driver."));

  static final Section FOLDER =
      Section.of(
          key("recipients", KEYS, "Who can read what is published here."),
          key("publishers", KEYS, "Whose logs are accepted from here."));

  static final Section CLOUD =
      Section.of(key("endpoint", TEXT, "The service's URL, if not the usual one."));

  static final Section S3 =
      Section.of(
          key("region", TEXT, "The bucket's region."),
          key("access_key", TEXT, "The access key's id."),
          key("secret_key", TEXT, "Its secret."));

  static final Section AZURE =
      Section.of(
          key("connection_string", TEXT, "The storage account's connection string."),
          key("account", TEXT, "The storage account."),
          key("sas", TEXT, "A shared access signature."));

  static final Section CONNECTION =
      COMMON.plus(DATABASE).plus(FOLDER).plus(CLOUD).plus(S3).plus(AZURE);

  public static final Form CONNECTIONS = new MapOf(new Either(TEXT, CONNECTION));

  public static final Section FILE =
      Section.of(key("connections", CONNECTIONS, "Connections by name."));

  private ConnectionKeys() {}
}
