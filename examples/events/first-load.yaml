# Fills a table that is already there with public events and their venues. Run it once.
# Connections: `tickets` is MySQL, and `catalogue` has the table event_catalogue.
name: events-first-load
source:
  connection: tickets
  tables:
    event:
      join: venue
      filter: status = 'public'
      rename: {id: event_id, name: title, venue_name: venue}
      select: [event_id, title, starts_at, venue, city]
targets:
  - connection: catalogue
    into: event_catalogue
    operation: insert
    create: never
