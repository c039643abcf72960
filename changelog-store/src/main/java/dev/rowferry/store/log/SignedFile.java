package dev.rowferry.store.log;

import static dev.rowferry.store.log.Malformed.require;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.rowferry.store.crypto.KeyPair;
import dev.rowferry.store.crypto.PublicKey;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** The frame of manifests and heartbeats: a mark, the version, the signer, content, a signature. */
final class SignedFile {
  static final int VERSION = 1;

  /** The marks keep one kind of file from passing for the other. */
  enum Mark {
    RFLG,
    RFHB
  }

  private final byte[] bytes;
  private final String title;
  private final PublicKey signer;
  private final int contentStart;

  /** Reads the frame, without checking the signature. The title is for messages. */
  SignedFile(Mark mark, byte[] bytes, String title) {
    this.bytes = bytes;
    this.title = title;
    WireIn in = new WireIn(bytes);
    require(
        Arrays.equals(in.bytes(4), mark.name().getBytes(US_ASCII)), "Rowferry did not write it");
    int version = in.u32(Integer.MAX_VALUE, "versions");
    if (version != VERSION) {
      throw new RefusedLog(
          RefusedLog.Reason.NEWER_FORMAT,
          title + " is in format version " + version + ", and this program reads only " + VERSION,
          "Upgrade Rowferry");
    }
    signer = new PublicKey(in.bytes(PublicKey.BYTES));
    contentStart = in.position();
    in.skip(KeyPair.SIGNATURE_BYTES);
  }

  static WireOut begin(Mark mark, KeyPair signer) {
    return new WireOut()
        .bytes(mark.name().getBytes(US_ASCII))
        .u32(VERSION)
        .bytes(signer.publicKey().bytes());
  }

  static byte[] sign(WireOut file, KeyPair signer) {
    return file.bytes(signer.sign(file.toArray())).toArray();
  }

  String title() {
    return title;
  }

  PublicKey signer() {
    return signer;
  }

  WireIn content() {
    return new WireIn(ByteBuffer.wrap(bytes, 0, signedBytes()).position(contentStart));
  }

  boolean hasValidSignature() {
    return signer.verifies(
        Arrays.copyOfRange(bytes, signedBytes(), bytes.length),
        Arrays.copyOf(bytes, signedBytes()));
  }

  private int signedBytes() {
    return bytes.length - KeyPair.SIGNATURE_BYTES;
  }
}
