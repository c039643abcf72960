package dev.rowferry.proto.connection;

import java.util.Map;

/** A connection as it was written, whose variables are expanded only when it is used. */
@FunctionalInterface
public interface ConnectionDefinition {
  ConnectionSpec resolve(Map<String, String> environment);
}
