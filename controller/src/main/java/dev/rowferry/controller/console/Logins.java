package dev.rowferry.controller.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.rowferry.controller.member.Access;
import dev.rowferry.proto.enrol.Refusal;
import dev.rowferry.proto.wire.Member;
import dev.rowferry.proto.wire.Role;
import java.security.MessageDigest;
import java.security.SecureRandom;
import java.time.Clock;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One-time links, and the logins that they become. Both end with the controller's process. */
final class Logins {
  static final Duration LINK_LIFE = Duration.ofMinutes(10);
  static final Duration LOGIN_LIFE = Duration.ofHours(12);
  private static final int MOST_HELD = 10_000;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** The id is in a cookie, and the form token in every form, where no other site can read it. */
  record Login(String id, Member user, String formToken) {
    void requireFormToken(@Nullable String given) {
      if (given == null
          || !MessageDigest.isEqual(given.getBytes(UTF_8), formToken.getBytes(UTF_8))) {
        throw new Refusal(
            Refusal.Reason.NOT_ALLOWED,
            "The form did not come from this login's pages",
            "Load the page again, and repeat the action");
      }
    }
  }

  private final Access access;
  private final Cache<String, Member> links;
  private final Cache<String, Login> logins;

  Logins(Access access, Clock clock) {
    this.access = access;
    this.links = expiring(LINK_LIFE, clock);
    this.logins = expiring(LOGIN_LIFE, clock);
  }

  private static <T> Cache<String, T> expiring(Duration life, Clock clock) {
    return Caffeine.newBuilder()
        .maximumSize(MOST_HELD)
        .expireAfterWrite(life)
        .ticker(() -> TimeUnit.MILLISECONDS.toNanos(clock.millis()))
        .build();
  }

  String offer(Member caller) {
    access.require(caller, Role.VIEWER);
    String token = secret();
    links.put(token, caller);
    return token;
  }

  Login redeem(String token) {
    Member user = links.asMap().remove(token);
    if (user == null) {
      throw stranger("This link has been used, or has expired");
    }
    Login login = new Login(secret(), user, secret());
    logins.put(login.id(), login);
    return login;
  }

  Login find(@Nullable String id) {
    Login login = id == null ? null : logins.getIfPresent(id);
    if (login == null) {
      throw stranger("You are not logged in");
    }
    access.require(login.user(), Role.VIEWER);
    return login;
  }

  void end(Login login) {
    logins.invalidate(login.id());
  }

  private static Refusal stranger(String problem) {
    return new Refusal(
        Refusal.Reason.NOT_A_MEMBER,
        problem,
        "Run `rowferry console`, and open the link that it prints");
  }

  private static String secret() {
    byte[] bytes = new byte[24];
    RANDOM.nextBytes(bytes);
    return HexFormat.of().formatHex(bytes);
  }
}
