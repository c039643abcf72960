package dev.rowferry.agent.apply;

/**
 * Whom a position and its claims belong to.
 *
 * @param id 32 hex digits
 * @param description for the message that refuses another writer
 */
public record WriterId(String id, String description) {}
