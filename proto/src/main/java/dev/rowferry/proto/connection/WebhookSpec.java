package dev.rowferry.proto.connection;

public record WebhookSpec(String name, String url, Grants grants) implements ConnectionSpec {
  /** The host alone: chat services put the secret in the path. */
  @Override
  public String address() {
    return Addresses.redact(url).replaceFirst("(://[^/]*)/.*", "$1");
  }

  @Override
  public String toString() {
    return name + " (" + address() + ")";
  }
}
