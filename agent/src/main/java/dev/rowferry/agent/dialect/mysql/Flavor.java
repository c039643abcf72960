package dev.rowferry.agent.dialect.mysql;

import java.util.Locale;

/** The two servers that speak this dialect. */
enum Flavor {
  MYSQL,
  MARIADB;

  String engine() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** The collation under which text equals only itself, trailing spaces included. */
  String exactCollation() {
    return this == MYSQL ? "utf8mb4_0900_bin" : "utf8mb4_nopad_bin";
  }
}
