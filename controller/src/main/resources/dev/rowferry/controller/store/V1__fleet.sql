-- Runs unchanged on SQLite and PostgreSQL. Each BYTEA column holds a message of fleet.proto.
CREATE TABLE setting (name TEXT PRIMARY KEY, content TEXT NOT NULL);

CREATE TABLE member (id TEXT PRIMARY KEY, member BYTEA NOT NULL, inventory BYTEA);

CREATE TABLE invitation (
  token_hash TEXT PRIMARY KEY,
  request BYTEA NOT NULL,
  inviter TEXT NOT NULL,
  expires_at BIGINT NOT NULL,
  used INTEGER NOT NULL
);

CREATE TABLE job (
  name TEXT PRIMARY KEY,
  version INTEGER NOT NULL,
  paused BOOLEAN NOT NULL,
  agent_id TEXT NOT NULL,
  epoch BIGINT NOT NULL,
  trigger_run TEXT NOT NULL,
  last_success_at BIGINT NOT NULL,
  last_run BYTEA
);

CREATE TABLE job_version (
  job TEXT NOT NULL,
  version INTEGER NOT NULL,
  definition BYTEA NOT NULL,
  PRIMARY KEY (job, version)
);

CREATE TABLE run (
  job TEXT NOT NULL,
  id TEXT NOT NULL,
  started_at BIGINT NOT NULL,
  report BYTEA NOT NULL,
  PRIMARY KEY (job, id)
);
CREATE INDEX run_by_time ON run (job, started_at);

CREATE TABLE audit (number BIGINT PRIMARY KEY, entry BYTEA NOT NULL);
