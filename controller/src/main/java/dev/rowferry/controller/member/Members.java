package dev.rowferry.controller.member;

import com.google.protobuf.ByteString;
import dev.rowferry.controller.fleet.Fleet;
import dev.rowferry.controller.store.Audit;
import dev.rowferry.controller.store.MemberStore;
import dev.rowferry.controller.store.Store;
import dev.rowferry.proto.Names;
import dev.rowferry.proto.enrol.Address;
import dev.rowferry.proto.enrol.Certificates;
import dev.rowferry.proto.enrol.Credential;
import dev.rowferry.proto.enrol.Invitation;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.failure.InvalidInput;
import dev.rowferry.proto.wire.AgentView;
import dev.rowferry.proto.wire.AuditEntry;
import dev.rowferry.proto.wire.InviteReply;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.Issued;
import dev.rowferry.proto.wire.JoinRequest;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.RenewRequest;
import dev.rowferry.proto.wire.Role;
import java.security.KeyPair;
import java.security.PublicKey;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Invites, admits and revokes agents and users. */
public final class Members {
  private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}][\\p{L}\\p{N}._@-]{0,99}");
  private static final Duration DEFAULT_VALIDITY = Duration.ofDays(1);
  private static final Duration LONGEST_VALIDITY = Duration.ofDays(366);
  // So that an old invitation is called expired, not unknown.
  private static final Duration REMEMBERED = Duration.ofDays(30);
  private static final int MOST_USES = 10_000;
  private static final String FIRST_ADMIN = "admin";
  private static final String FIRST_ADMIN_SETTING = "first admin";
  private static final String ASK_AGAIN = "Ask an admin for a new one";

  private final Fleet fleet;
  private final Store store;
  private final MemberStore members;
  private final Authority authority;
  private final Access access;
  private final Audit audit;
  private final Supplier<Address> advertised;
  private final Clock clock;
  private final SecureRandom random = new SecureRandom();
  private final List<Consumer<Member>> revocationListeners = new CopyOnWriteArrayList<>();

  public Members(
      Fleet fleet,
      Store store,
      Authority authority,
      Access access,
      Supplier<Address> advertised,
      Clock clock) {
    this.fleet = fleet;
    this.store = store;
    this.members = new MemberStore(store);
    this.authority = authority;
    this.access = access;
    this.audit = new Audit(store, clock);
    this.advertised = advertised;
    this.clock = clock;
  }

  /** For whatever holds a call or a session open, which must end it. */
  public void onRevocation(Consumer<Member> listener) {
    revocationListeners.add(listener);
  }

  public InviteReply invite(Member caller, InviteRequest request) {
    access.require(caller, Role.ADMIN);
    check(request);
    ByteString token = randomBytes(Invitation.TOKEN_BYTES);
    long expiresAt =
        clock.millis()
            + (request.getValidMillis() == 0
                ? DEFAULT_VALIDITY.toMillis()
                : request.getValidMillis());
    synchronized (fleet) {
      if (request.getUses() <= 1) {
        requireFree(request.getName(), request);
      }
      store.write(
          handle -> {
            members.forgetOffersExpiredBefore(clock.millis() - REMEMBERED.toMillis());
            members.save(
                new MemberStore.Offer(
                    Certificates.sha256Hex(token), request, caller.getId(), expiresAt, 0));
            audit.add(
                caller.getName(),
                "invite",
                request.getName(),
                Names.of(request.getRole())
                    + (request.getPool().isEmpty() ? "" : " in " + request.getPool()));
          });
    }
    return InviteReply.newBuilder()
        .setInvitation(new Invitation(advertised.get(), authority.fingerprint(), token).encode())
        .setExpiresAt(expiresAt)
        .build();
  }

  private static void check(InviteRequest request) {
    for (String name :
        request.getPool().isEmpty()
            ? List.of(request.getName())
            : List.of(request.getName(), request.getPool())) {
      if (!NAME.matcher(name).matches()) {
        throw new InvalidInput(
            "`" + name + "` is not a usable name",
            "Use up to 100 letters, digits and . _ @ -, beginning with a letter or digit");
      }
    }
    if (request.getRole() == Role.ROLE_UNSPECIFIED
        || request.getRole() == Role.UNRECOGNIZED
        || (request.getRole() != Role.AGENT && !request.getPool().isEmpty())) {
      throw new InvalidInput(
          "The invitation has no fitting role",
          "Invite an agent, perhaps into a pool, or an admin, operator or viewer");
    }
    if (request.getValidMillis() < 0 || request.getValidMillis() > LONGEST_VALIDITY.toMillis()) {
      throw new InvalidInput("An invitation lasts a year at most", "Give a shorter time");
    }
    if (request.getUses() < 0
        || request.getUses() > (request.getPool().isEmpty() ? 1 : MOST_USES)) {
      throw new InvalidInput(
          "Only an invitation to a pool can be used more than once, and up to "
              + MOST_USES
              + " times",
          "Add --pool, or lower --uses");
    }
  }

  /** A job's {@code agent} may name an agent or a pool, so the two share one set of names. */
  private void requireFree(String name, InviteRequest request) {
    if (request.getRole() != Role.AGENT) {
      if (activeUsers().anyMatch(user -> user.getName().equals(name))) {
        throw new InvalidInput(
            "There is already a user named " + name,
            "Choose another name, or run `rowferry user revoke " + name + "` first");
      }
    } else if (fleet.agentNamed(name).isPresent()) {
      throw new InvalidInput(
          "There is already an agent named " + name,
          "Choose another name, or run `rowferry agent revoke " + name + "` first");
    } else if (!fleet.candidates(name).isEmpty()
        || name.equals(request.getPool())
        || fleet.agentNamed(request.getPool()).isPresent()) {
      throw new InvalidInput(
          "An agent and a pool cannot share a name", "Choose another name for one of them");
    }
  }

  public Issued join(JoinRequest request) {
    PublicKey key = publicKey(request.getPublicKey());
    // Looked up once without the lock, so that strangers cannot hold the fleet up.
    usableOffer(request);
    Member member;
    synchronized (fleet) {
      MemberStore.Offer offer = usableOffer(request);
      InviteRequest invited = offer.request();
      String name =
          invited.getUses() > 1 ? numbered(invited.getName(), offer.used() + 1) : invited.getName();
      requireFree(name, invited);
      member = newMember(name, invited.getRole()).setPool(invited.getPool()).build();
      store.write(
          handle -> {
            members.save(
                new MemberStore.Offer(
                    offer.tokenHash(),
                    invited,
                    offer.inviter(),
                    offer.expiresAt(),
                    offer.used() + 1));
            members.save(member);
            audit.add(name, "join", name, Names.of(member.getRole()));
          });
      if (member.getRole() == Role.AGENT) {
        fleet.admit(member);
      }
    }
    return authority.issue(member, key);
  }

  private String numbered(String prefix, int from) {
    return IntStream.iterate(from, n -> n + 1)
        .mapToObj(n -> prefix + "-" + n)
        .filter(name -> fleet.candidates(name).isEmpty())
        .findFirst()
        .orElseThrow();
  }

  private MemberStore.Offer usableOffer(JoinRequest request) {
    MemberStore.Offer offer =
        members
            .offer(Certificates.sha256Hex(request.getToken()))
            .orElseThrow(() -> spent("The controller does not know this invitation"));
    if (offer.used() >= Math.max(1, offer.request().getUses())) {
      throw spent("This invitation has already been used");
    }
    if (clock.millis() > offer.expiresAt()) {
      throw spent("This invitation expired at " + Instant.ofEpochMilli(offer.expiresAt()));
    }
    if (members.find(offer.inviter()).orElseThrow().getRevokedAt() != 0) {
      throw spent("The admin who made this invitation has been revoked");
    }
    if (request.getAsAgent() != (offer.request().getRole() == Role.AGENT)) {
      throw request.getAsAgent()
          ? new InvalidInput("This invitation is for a user", "Use it with `rowferry login`")
          : new InvalidInput(
              "This invitation is for an agent", "Use it with `rowferry agent start --join`");
    }
    return offer;
  }

  private static Refusal spent(String problem) {
    return new Refusal(Refusal.Reason.NOT_A_MEMBER, problem, ASK_AGAIN);
  }

  public Issued renew(Member caller, RenewRequest request) {
    access.require(caller, caller.getRole());
    return authority.issue(caller, publicKey(request.getPublicKey()));
  }

  /** A fresh login for whoever can start the controller; empty once that user is revoked. */
  public Optional<Credential> firstAdmin(Address address) {
    Member admin;
    synchronized (fleet) {
      if (store.setting(FIRST_ADMIN_SETTING).isEmpty()) {
        Member created = newMember(FIRST_ADMIN, Role.ADMIN).build();
        store.write(
            handle -> {
              members.save(created);
              store.set(FIRST_ADMIN_SETTING, created.getId());
              audit.add(FIRST_ADMIN, "join", FIRST_ADMIN, "first start");
            });
      }
      admin = store.setting(FIRST_ADMIN_SETTING).flatMap(members::find).orElseThrow();
    }
    KeyPair keys = Certificates.newKeyPair();
    return admin.getRevokedAt() != 0
        ? Optional.empty()
        : Optional.of(
            Credential.of(
                address,
                authority.fingerprint(),
                authority.issue(admin, keys.getPublic()),
                keys.getPrivate()));
  }

  public List<AgentView> agents(Member caller) {
    access.require(caller, Role.VIEWER);
    return fleet.agentViews();
  }

  public List<Member> users(Member caller) {
    access.require(caller, Role.VIEWER);
    return members.all().stream()
        .filter(member -> member.getRole() != Role.AGENT)
        .sorted(Comparator.comparing(Member::getName).thenComparing(Member::getJoinedAt))
        .toList();
  }

  /** Newest first. */
  public List<AuditEntry> auditTrail(Member caller, int limit) {
    access.require(caller, Role.ADMIN);
    return audit.newest(limit);
  }

  public void revokeAgent(Member caller, String name) {
    access.require(caller, Role.ADMIN);
    synchronized (fleet) {
      Member revoked = revoke(caller, fleet.agent(name).member());
      fleet.expel(revoked, Access.revoked(revoked));
    }
  }

  public void revokeUser(Member caller, String name) {
    access.require(caller, Role.ADMIN);
    synchronized (fleet) {
      Member user =
          activeUsers()
              .filter(each -> each.getName().equals(name))
              .findFirst()
              .orElseThrow(
                  () ->
                      new InvalidInput(
                          "There is no user named " + name,
                          Names.suggest(name, activeUsers().map(Member::getName).toList())));
      if (activeUsers().noneMatch(other -> other.getRole() == Role.ADMIN && !other.equals(user))) {
        throw new InvalidInput(
            name + " is the last admin", "Invite another admin, and let them log in first");
      }
      revoke(caller, user);
    }
  }

  private Member revoke(Member caller, Member member) {
    Member revoked = member.toBuilder().setRevokedAt(clock.millis()).build();
    store.write(
        handle -> {
          members.save(revoked);
          audit.add(caller.getName(), "revoke", member.getName(), Names.of(member.getRole()));
        });
    access.changed(revoked);
    revocationListeners.forEach(listener -> listener.accept(revoked));
    return revoked;
  }

  private Stream<Member> activeUsers() {
    return members.all().stream()
        .filter(member -> member.getRole() != Role.AGENT && member.getRevokedAt() == 0);
  }

  private Member.Builder newMember(String name, Role role) {
    return Member.newBuilder()
        .setId(UUID.randomUUID().toString())
        .setName(name)
        .setRole(role)
        .setJoinedAt(clock.millis());
  }

  private ByteString randomBytes(int count) {
    byte[] bytes = new byte[count];
    random.nextBytes(bytes);
    return ByteString.copyFrom(bytes);
  }

  private static PublicKey publicKey(ByteString encoded) {
    try {
      return Certificates.publicKey(encoded);
    } catch (IllegalArgumentException e) {
      throw new InvalidInput(
          "The request holds no elliptic-curve public key", "Use the rowferry command to join");
    }
  }
}
