# Upserts the events that have changed since the last good run began, by the source's clock.
name: events-refresh
schedule: "*/15 * * * *"
source:
  connection: tickets
  tables:
    event:
      join: venue
      where: last_modified > $LastRunTime
      filter: status = 'public'
      rename: {id: event_id, name: title, venue_name: venue}
      select: [event_id, title, starts_at, venue, city]
targets:
  - connection: catalogue
    into: event_catalogue
    operation: upsert
    create: never
