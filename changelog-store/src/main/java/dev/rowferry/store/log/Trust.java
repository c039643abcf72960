package dev.rowferry.store.log;

import dev.rowferry.store.crypto.DataKey;
import dev.rowferry.store.crypto.KeyPair;
import dev.rowferry.store.crypto.Keyring;
import dev.rowferry.store.crypto.PublicKey;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Whose logs a home accepts from a feed, and for whom it encrypts. It is always among both. */
final class Trust {
  private final Keyring keyring;
  private final List<PublicKey> recipients;
  private final List<PublicKey> publishers;

  Trust(Keyring keyring, List<PublicKey> recipients, List<PublicKey> publishers) {
    this.keyring = keyring;
    this.recipients = List.copyOf(recipients);
    this.publishers = List.copyOf(publishers);
  }

  KeyPair signer() {
    return keyring.current();
  }

  Set<PublicKey> recipients() {
    Set<PublicKey> all = new LinkedHashSet<>(recipients);
    all.add(signer().publicKey());
    return all;
  }

  void verify(SignedFile file) {
    if (!file.hasValidSignature()) {
      throw RefusedLog.damaged(file.title(), "its signature does not match");
    }
    PublicKey signer = file.signer();
    if (!publishers.contains(signer)
        && keyring.all().stream().noneMatch(own -> own.publicKey().equals(signer))) {
      throw new RefusedLog(
          RefusedLog.Reason.UNKNOWN_PUBLISHER,
          file.title() + " is signed by a key that is not among the drop's publishers",
          "If the publisher confirms that `rowferry key` prints "
              + signer
              + " there, add that key to `publishers` in this machine's connection to the drop");
    }
  }

  DataKey unwrap(Map<String, byte[]> wrappedByFingerprint, String title) {
    for (KeyPair own : keyring.all()) {
      byte[] wrapped = wrappedByFingerprint.get(own.publicKey().fingerprint());
      if (wrapped != null) {
        return own.unwrap(wrapped)
            .orElseThrow(() -> RefusedLog.damaged(title, "its data key does not decrypt"));
      }
    }
    throw new RefusedLog(
        RefusedLog.Reason.NOT_A_RECIPIENT,
        title + " is not encrypted for this home's key",
        "Have the publisher add "
            + signer().publicKey()
            + " to `recipients` in its connection to the drop, and run its job again");
  }
}
