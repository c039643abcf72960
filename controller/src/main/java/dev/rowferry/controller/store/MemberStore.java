package dev.rowferry.controller.store;

import dev.rowferry.proto.wire.Inventory;
import dev.rowferry.proto.wire.InviteRequest;
import dev.rowferry.proto.wire.Member;
import java.util.List;
import java.util.Optional;

/** Members, what agents last said about themselves, and invitations. */
public final class MemberStore {
  /** The token itself is never stored. */
  public record Offer(
      String tokenHash, InviteRequest request, String inviter, long expiresAt, int used) {}

  private final Store store;

  public MemberStore(Store store) {
    this.store = store;
  }

  public void save(Member member) {
    store.write(
        handle ->
            handle.execute(
                "INSERT INTO member (id, member) VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET member = excluded.member",
                member.getId(),
                member.toByteArray()));
  }

  public Optional<Member> find(String id) {
    return store.messages(Member.parser(), "SELECT member FROM member WHERE id = ?", id).stream()
        .findFirst();
  }

  public List<Member> all() {
    return store.messages(Member.parser(), "SELECT member FROM member");
  }

  public void saveInventory(String id, Inventory inventory) {
    store.write(
        handle ->
            handle.execute(
                "UPDATE member SET inventory = ? WHERE id = ?", inventory.toByteArray(), id));
  }

  public Inventory inventory(String id) {
    return store
        .messages(Inventory.parser(), "SELECT inventory FROM member WHERE id = ?", id)
        .get(0);
  }

  public void save(Offer offer) {
    store.write(
        handle ->
            handle.execute(
                "INSERT INTO invitation VALUES (?, ?, ?, ?, ?) ON CONFLICT (token_hash) DO UPDATE SET used = excluded.used",
                offer.tokenHash(),
                offer.request().toByteArray(),
                offer.inviter(),
                offer.expiresAt(),
                offer.used()));
  }

  public Optional<Offer> offer(String tokenHash) {
    return store.read(
        handle ->
            handle
                .select(
                    "SELECT request, inviter, expires_at, used FROM invitation WHERE token_hash = ?",
                    tokenHash)
                .map(
                    (row, context) ->
                        new Offer(
                            tokenHash,
                            Store.parse(InviteRequest.parser(), row.getBytes(1)),
                            row.getString(2),
                            row.getLong(3),
                            row.getInt(4)))
                .findOne());
  }

  public void forgetOffersExpiredBefore(long time) {
    store.write(handle -> handle.execute("DELETE FROM invitation WHERE expires_at < ?", time));
  }
}
