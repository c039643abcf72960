package dev.rowferry.controller.member;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rowferry.controller.store.MemberStore;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import java.security.cert.X509Certificate;
import java.time.Clock;
import java.util.Optional;

/** Says who a caller is and what they may do. Every service asks it, on every call. */
public final class Access {
  private final MemberStore store;
  private final Clock clock;
  private final Cache<String, Optional<Member>> members =
      Caffeine.newBuilder().maximumSize(20_000).build();

  public Access(MemberStore store, Clock clock) {
    this.store = store;
    this.clock = clock;
  }

  /** The member behind a certificate that TLS has verified. */
  public Member identify(X509Certificate certificate) {
    // A connection can outlive the certificate that opened it.
    if (clock.instant().isAfter(certificate.getNotAfter().toInstant())) {
      throw new Refusal(
          Refusal.Reason.NOT_ALLOWED,
          "The certificate has expired",
          "Join again with a new invitation");
    }
    return current(Authority.memberId(certificate));
  }

  /** Refuses a caller who has been revoked since they were identified, or lacks the role. */
  public void require(Member caller, Role role) {
    Member member = current(caller.getId());
    if ((role == Role.AGENT) != (member.getRole() == Role.AGENT)) {
      throw new Refusal(
          Refusal.Reason.NOT_ALLOWED,
          member.getName()
              + (role == Role.AGENT
                  ? " is a user, and cannot act as an agent"
                  : " is an agent, and cannot act as a user"),
          "Ask an admin for an invitation of the right kind");
    }
    if (member.getRole().getNumber() < role.getNumber()) {
      throw new Refusal(
          Refusal.Reason.NOT_ALLOWED,
          member.getName()
              + " has the role "
              + Names.of(member.getRole())
              + ", and this needs "
              + Names.of(role),
          "Ask an admin to do it, or to invite you with that role");
    }
  }

  /** Call after the change is committed. It waits for a load in flight, so none goes stale. */
  void changed(Member member) {
    members.invalidate(member.getId());
  }

  public static Refusal revoked(Member member) {
    return new Refusal(
        Refusal.Reason.NOT_A_MEMBER,
        "The "
            + (member.getRole() == Role.AGENT ? "agent " : "user ")
            + member.getName()
            + " has been revoked",
        "Ask an admin for a new invitation");
  }

  private Member current(String id) {
    // Not NOT_A_MEMBER: after a restore from an older backup, an agent should keep its jobs going.
    Member member =
        members
            .get(id, store::find)
            .orElseThrow(
                () ->
                    new Refusal(
                        Refusal.Reason.NOT_ALLOWED,
                        "The controller has no record of this certificate",
                        "Join again with a new invitation"));
    if (member.getRevokedAt() != 0) {
      throw revoked(member);
    }
    return member;
  }
}
