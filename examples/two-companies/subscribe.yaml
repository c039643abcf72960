# At the buyer, once for each database: every copy has its own home, key and pace.
name: load-customers
description: The seller's customers and orders
subscribe: {drop: exchange, feed: customers, stale_after: 2d}
targets:
  - connection: reports
