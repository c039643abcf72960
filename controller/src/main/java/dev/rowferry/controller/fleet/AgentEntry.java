package dev.rowferry.controller.fleet;

import dev.rowferry.proto.wire.Assignments;
import dev.rowferry.proto.wire.ConnectionFacts;
import dev.rowferry.proto.wire.Definition;
import dev.rowferry.proto.wire.Down;
import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.Member;
import java.time.Instant;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the controller knows of one agent. Guarded by the fleet's lock. */
public final class AgentEntry {
  Member member;
  Inventory inventory;
  @Nullable Outlet<Down> link;

  /** When, if it stays unconnected, its pool's jobs move. */
  Instant lostAt;

  /** What its link was last told to hold; null on a new link. */
  @Nullable Assignments sent;

  AgentEntry(Member member, Inventory inventory, Instant lostAt) {
    this.member = member;
    this.inventory = inventory;
    this.lostAt = lostAt;
  }

  public Member member() {
    return member;
  }

  boolean isRevoked() {
    return member.getRevokedAt() != 0;
  }

  /** Whether a job's {@code agent} names it or its pool. */
  boolean serves(Definition job) {
    return job.getRunsOn().equals(member.getName()) || job.getRunsOn().equals(member.getPool());
  }

  Placement.Candidate candidate(Instant now) {
    return new Placement.Candidate(
        member.getId(),
        link != null
            ? Placement.Presence.ONLINE
            : now.isBefore(lostAt) ? Placement.Presence.AWAY : Placement.Presence.LOST,
        inventory.getConnectionsList().stream()
            .map(ConnectionFacts::getName)
            .collect(Collectors.toSet()));
  }
}
