package dev.rowferry.controller.store;

import dev.rowferry.proto.enrol.Problems;
import dev.rowferry.proto.wire.AuditEntry;
import java.time.Clock;
import java.util.List;

/** Who changed or ran what. Callers hold the fleet's lock, which keeps the numbers apart. */
public final class Audit {
  private static final int KEPT = 100_000;
  private static final int MOST_LISTED = 10_000;

  private final Store store;
  private final Clock clock;

  public Audit(Store store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  public void add(String actor, String action, String subject, String detail) {
    AuditEntry entry =
        AuditEntry.newBuilder()
            .setAt(clock.millis())
            .setActor(actor)
            .setAction(action)
            .setSubject(Problems.clip(subject))
            .setDetail(Problems.clip(detail))
            .build();
    store.write(
        handle -> {
          long number =
              handle
                  .select("SELECT coalesce(max(number), 0) + 1 FROM audit")
                  .mapTo(Long.class)
                  .one();
          handle.execute("INSERT INTO audit VALUES (?, ?)", number, entry.toByteArray());
          handle.execute("DELETE FROM audit WHERE number <= ?", number - KEPT);
        });
  }

  /** Newest first. */
  public List<AuditEntry> newest(int limit) {
    return store.messages(
        AuditEntry.parser(),
        "SELECT entry FROM audit ORDER BY number DESC LIMIT ?",
        Math.max(0, Math.min(limit, MOST_LISTED)));
  }
}
