package dev.rowferry.proto.connection;

/**
 * What a connection's owner allows.
 *
 * @param preview the controller may see sample rows
 * @param approve a new or changed job from the controller waits for approval on this machine
 */
public record Grants(boolean write, boolean preview, boolean approve) {
  public static final Grants READ_ONLY = new Grants(false, false, false);
  public static final Grants WRITABLE = new Grants(true, false, false);
}
