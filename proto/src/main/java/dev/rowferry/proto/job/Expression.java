package dev.rowferry.proto.job;

/** Text in Rowferry's SQL subset, not yet parsed. */
public record Expression(String text, Place place) {
  public static Expression of(String text) {
    return new Expression(text, Place.NOWHERE);
  }

  /** The text alone, so that moving a line does not change a fingerprint made from it. */
  @Override
  public String toString() {
    return text;
  }
}
