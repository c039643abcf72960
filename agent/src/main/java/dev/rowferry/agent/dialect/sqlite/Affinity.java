package dev.rowferry.agent.dialect.sqlite;

import java.util.Locale;

/** What SQLite turns a column's values into, which it decides from parts of the type's name. */
enum Affinity {
  INTEGER,
  TEXT,
  /** Values stay as they come. */
  NONE,
  REAL,
  NUMERIC;

  static Affinity of(String type) {
    String name = type.toUpperCase(Locale.ROOT);
    if (name.isEmpty() || name.startsWith(StoredClasses.UNTYPED)) {
      return NONE;
    } else if (name.contains("INT")) {
      return INTEGER;
    } else if (name.contains("CHAR") || name.contains("CLOB") || name.contains("TEXT")) {
      return TEXT;
    } else if (name.contains("BLOB")) {
      return NONE;
    }
    return name.contains("REAL") || name.contains("FLOA") || name.contains("DOUB") ? REAL : NUMERIC;
  }

  /** Whether text that looks like a number is stored as one. */
  boolean makesNumbers() {
    return this != TEXT && this != NONE;
  }
}
