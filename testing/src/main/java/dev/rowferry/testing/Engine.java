package dev.rowferry.testing;

/** The database engines that tests run against. */
public enum Engine {
  MYSQL("MySQL"),
  MARIADB("MariaDB"),
  POSTGRESQL("PostgreSQL"),
  SQLSERVER("SQL Server"),
  SQLITE("SQLite");

  private final String title;

  Engine(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** The identifier, quoted for this engine. */
  public String quote(String name) {
    return switch (this) {
      case MYSQL, MARIADB -> "`" + name.replace("`", "``") + "`";
      case SQLSERVER -> "[" + name.replace("]", "]]") + "]";
      case POSTGRESQL, SQLITE -> '"' + name.replace("\"", "\"\"") + '"';
    };
  }
}
