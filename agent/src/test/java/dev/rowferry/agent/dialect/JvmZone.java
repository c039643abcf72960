package dev.rowferry.agent.dialect;

import java.time.ZoneId;
import java.util.TimeZone;

/** Puts the JVM in a zone until it is closed. */
final class JvmZone implements AutoCloseable {
  static final ZoneId NEW_YORK = ZoneId.of("America/New_York");

  private final TimeZone before = TimeZone.getDefault();

  JvmZone(ZoneId zone) {
    moveTo(zone);
  }

  void moveTo(ZoneId zone) {
    TimeZone.setDefault(TimeZone.getTimeZone(zone));
  }

  @Override
  public void close() {
    TimeZone.setDefault(before);
  }
}
