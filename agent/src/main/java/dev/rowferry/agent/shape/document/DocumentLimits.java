package dev.rowferry.agent.shape.document;

/** How large a document may be. One that is parsed must fit in memory beside the rest of a run. */
final class DocumentLimits {
  static final int BYTES = 16 << 20;
  static final int VALUES = 500_000;

  /**
   * Elements and attributes. With the text between them, each takes several times a JSON value's
   * room.
   */
  static final int XML_NODES = 200_000;

  static final int DEPTH = 100;
  static final int COLUMNS = 1000;

  private DocumentLimits() {}
}
