package dev.rowferry.agent.capture;

/**
 * The keys whose rows may have changed.
 *
 * @param present how many of them are known to have a row. If fewer come, the source has not found
 *     some by their keys, and their absence must not be taken for deletes.
 */
record Wanted(KeySet keys, long present) {}
