# A table of change records, read over a sliding window. The last record of each key wins, records
# that were seen before are dropped, and the columns that only describe the change are left out.
connections:
  shop: {url: "${SHOP_URL}"}          # PostgreSQL; any engine's change table will do
  reports: {url: "${REPORTS_URL}"}
every: 5m
source:
  connection: shop
  tables:
    orders:
      query: SELECT * FROM order_changes WHERE changed_at > now() - interval '1 hour'
      key: id
      changes:
        order_by: change_number
        deleted_when: operation = 'D'
      drop: [change_number, operation, changed_at]
targets: reports
